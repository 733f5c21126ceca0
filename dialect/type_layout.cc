// The sizes and alignments of the dialect's types, which are those of what they lower to.
//
// Members take their preferred alignment, up to their size. That is the ABI's, whereas MLIR's
// default ABI alignment, for a module with no data layout, puts an i64 on any multiple of four.

#include <algorithm>

#include "collector/description.h"
#include "dialect/types.h"
#include "dialect/variant_layout.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/MathExtras.h"
#include "mlir/Dialect/LLVMIR/LLVMTypes.h"

using namespace mlir;

namespace tenure::gc {
namespace {

// Leaves room to count in bits, and to round up.
constexpr uint64_t kMaxSize = uint64_t{1} << 60;
constexpr uint64_t kMaxScalarAlignment = 16;
constexpr uint64_t kIntegerSize = 8;

struct Extent {
  uint64_t size;
  uint64_t alignment;
};

Extent pointerExtent(Type type, const DataLayout &layout) {
  // The LLVM dialect answers for its pointers. Loading it here could race with other passes.
  if (!type.getContext()->getLoadedDialect("llvm")) return {kIntegerSize, kIntegerSize};
  auto pointer = LLVM::LLVMPointerType::get(type.getContext(),
                                            holdsReferences(type) ? kReferenceAddressSpace : 0);
  return {layout.getTypeSize(pointer), layout.getTypeABIAlignment(pointer)};
}

// The size includes the padding up to the next member of the same type.
Extent memberExtent(Type type, const DataLayout &layout) {
  if (isa<FunctionType>(type)) return pointerExtent(type, layout);
  if (isa<NoneType>(type)) return {0, 1};
  // Two pointers, an offset, and a size and a stride for each dimension.
  if (auto buffer = dyn_cast<MemRefType>(type))
    return {(3 + 2 * buffer.getRank()) * kIntegerSize, kIntegerSize};
  if (auto vector = dyn_cast<VectorType>(type)) {
    uint64_t bits = vector.getNumElements() * layout.getTypeSizeInBits(vector.getElementType());
    uint64_t size = llvm::PowerOf2Ceil(llvm::divideCeil(bits, 8));
    return {size, size};
  }
  uint64_t alignment = layout.getTypePreferredAlignment(type);
  if (type.isIntOrIndexOrFloat()) {
    uint64_t size = llvm::PowerOf2Ceil(std::max<uint64_t>(layout.getTypeSize(type), 1));
    alignment = std::min({alignment, size, kMaxScalarAlignment});
  }
  return {llvm::alignTo(layout.getTypeSize(type), alignment), alignment};
}

Extent structExtent(ArrayRef<Extent> members) {
  Extent whole = {0, 1};
  for (Extent member : members) {
    whole.size = std::min(llvm::alignTo(whole.size, member.alignment) + member.size, kMaxSize);
    whole.alignment = std::max(whole.alignment, member.alignment);
  }
  return {llvm::alignTo(whole.size, whole.alignment), whole.alignment};
}

Extent extentOf(Type type, const DataLayout &layout) {
  if (auto array = dyn_cast<ArrayType>(type)) {
    Extent element = memberExtent(array.getElementType(), layout);
    uint64_t length = std::max<int64_t>(array.getLength(), 0);
    return {std::min(llvm::SaturatingMultiply(element.size, length), kMaxSize), element.alignment};
  }
  if (auto record = dyn_cast<RecordType>(type)) {
    return structExtent(llvm::map_to_vector(
        record.getFields(), [&](const Field &field) { return memberExtent(field.type, layout); }));
  }
  Extent pointer = pointerExtent(type, layout);
  if (auto variant = dyn_cast<VariantType>(type)) {
    if (!variant.hasBody()) return {0, 1};
    SmallVector<Extent> fields(variant.getLayout().slots(), pointer);
    for (unsigned bits : variant.getLayout().integerWidths())
      fields.push_back({bits / 8, bits / 8});
    return structExtent(fields);
  }
  auto box = dyn_cast<BoxType>(type);
  if (!box) return pointer;
  return {llvm::alignTo(pointer.size, kIntegerSize) + box.getNumIntegers() * kIntegerSize,
          kIntegerSize};
}

}  // namespace

uint64_t sizeInMemory(Type type, const DataLayout &layout) {
  return memberExtent(type, layout).size;
}

uint64_t alignmentInMemory(Type type, const DataLayout &layout) {
  return memberExtent(type, layout).alignment;
}

llvm::TypeSize detail::sizeInBits(Type type, const DataLayout &layout) {
  return llvm::TypeSize::getFixed(8 * extentOf(type, layout).size);
}

uint64_t detail::alignment(Type type, const DataLayout &layout) {
  return extentOf(type, layout).alignment;
}

}  // namespace tenure::gc
