#include "transforms/ir/constants.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/Analysis/ConstantFolding.h"

namespace tenure {
namespace {

using namespace llvm;

// The innermost member of `constant` that has all of the `size` bytes at `offset`, which it
// adjusts.
Constant *narrow(Constant *constant, uint64_t &offset, uint64_t size, const DataLayout &layout) {
  while (isa<ConstantArray, ConstantDataArray, ConstantStruct>(constant) &&
         offset < layout.getTypeAllocSize(constant->getType())) {
    Type *type = constant->getType();
    APInt rest(64, offset);
    std::optional<APInt> index = layout.getGEPIndexForOffset(type, rest);
    if (!index || rest.getZExtValue() + size > layout.getTypeAllocSize(type)) break;
    constant = constant->getAggregateElement(index->getZExtValue());
    offset = rest.getZExtValue();
  }
  // LLVM does not read the bytes of a long double.
  if (const auto *number = dyn_cast<ConstantFP>(constant);
      number && number->getType()->getScalarSizeInBits() > 64) {
    return ConstantInt::get(number->getContext(), number->getValue().bitcastToAPInt().zext(128));
  }
  return constant;
}

// The `type` that lies `offset` bytes into `original`, or null if a pointer is split.
Constant *partOf(Constant *original, Type *type, uint64_t offset, const DataLayout &layout) {
  uint64_t size = layout.getTypeAllocSize(type);
  if (size != 0) original = narrow(original, offset, size, layout);
  if (size == 0 || original->isNullValue()) return Constant::getNullValue(type);
  if (offset == 0 && original->getType() == type) return original;
  if (!type->isAggregateType()) {
    Constant *value = ConstantFoldLoadFromConst(original, type, APInt(64, offset), layout);
    return isa_and_present<UndefValue>(value) ? Constant::getNullValue(type) : value;
  }
  auto *record = dyn_cast<StructType>(type);
  SmallVector<Constant *> members;
  for (uint64_t index :
       seq<uint64_t>(record ? record->getNumElements() : type->getArrayNumElements())) {
    Type *member = record ? record->getElementType(index) : type->getArrayElementType();
    uint64_t start = record ? layout.getStructLayout(record)->getElementOffset(index)
                            : index * layout.getTypeAllocSize(member);
    members.push_back(partOf(original, member, offset + start, layout));
    if (!members.back()) return nullptr;
  }
  return record ? ConstantStruct::get(record, members)
                : ConstantArray::get(cast<ArrayType>(type), members);
}

}  // namespace

Constant *reinterpret(Constant *original, Type *type, const DataLayout &layout) {
  return partOf(original, type, 0, layout);
}

}  // namespace tenure
