// A write has several witnesses: the type that it stores, its `elementtype` tags, and on each side
// the declared type of the memory and the types through which it is addressed. All must put the
// references at the same offsets. An address through a plain type is no witness, since front ends
// step through objects as bytes or words.

#include "transforms/optimize/moved_types.h"

#include "transforms/analysis/words.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/marks.h"
#include "transforms/ir/traits.h"

namespace tenure {
namespace {

using namespace llvm;
using Offsets = SmallVector<uint64_t>;

bool hasPointer(Type *type, function_ref<bool(Type *)> wanted, SmallPtrSetImpl<Type *> &seen) {
  if (type->isPointerTy()) return wanted(type);
  return seen.insert(type).second &&
         any_of(type->subtypes(), [&](Type *part) { return hasPointer(part, wanted, seen); });
}

bool hasPointer(Type *type, function_ref<bool(Type *)> wanted) {
  SmallPtrSet<Type *, 8> seen;
  return hasPointer(type, wanted, seen);
}

SmallVector<Value *, 2> sidesOf(const StridedWrite &write) {
  if (std::optional<BulkOperation> bulk = BulkOperation::of(*write.writer)) return bulk->sides();
  SmallVector<Value *, 2> sides = {getLoadStorePointerOperand(write.writer)};
  if (write.reader) sides.push_back(getLoadStorePointerOperand(write.reader));
  return sides;
}

SmallVector<Type *, 2> statedTypesOf(const StridedWrite &write) {
  std::optional<BulkOperation> bulk = BulkOperation::of(*write.writer);
  return bulk ? bulk->tags() : SmallVector<Type *, 2>{write.type};
}

void addWitnesses(Value *side, uint64_t bytes, const DataLayout &layout,
                  SmallVectorImpl<Place> &witnesses) {
  std::optional<Place> declared = declaredPlace(side, layout);
  if (declared && holdsReferences(declared->type)) witnesses.push_back(*declared);
  std::optional<Place> addressed = addressedPlace(side, layout);
  if (addressed && describes(*addressed, bytes, layout)) witnesses.push_back(*addressed);
  // A pointer that the loop advances shows its type in that step.
  for (User *user : side->users()) {
    auto *step = dyn_cast<GetElementPtrInst>(user);
    if (!step || !holdsReferences(step->getSourceElementType())) continue;
    Place place = {step->getSourceElementType(), 0, true};
    if (!place.type->isScalableTy() && describes(place, bytes, layout)) witnesses.push_back(place);
  }
}

// Where references start in the `bytes` at `place`. None if either end cuts through one.
std::optional<Offsets> referencesIn(const Place &place, uint64_t bytes, const DataLayout &layout) {
  for (uint64_t before = 1; before < kWordSize && before <= place.offset; ++before) {
    if (place.kindAt(-before, layout) != SlotKind::kData) return std::nullopt;
  }
  Offsets offsets;
  for (uint64_t distance : seq(bytes)) {
    if (place.kindAt(distance, layout) != SlotKind::kData) offsets.push_back(distance);
  }
  if (!offsets.empty() && offsets.back() + kWordSize > bytes) return std::nullopt;
  return offsets;
}

Type *bytesType(LLVMContext &context, uint64_t bytes) {
  return ArrayType::get(Type::getInt8Ty(context), bytes);
}

Type *typeWithReferences(LLVMContext &context, ArrayRef<uint64_t> offsets, uint64_t bytes) {
  if (offsets.empty()) return bytesType(context, bytes);
  SmallVector<Type *> parts;
  uint64_t end = 0;
  for (uint64_t offset : offsets) {
    if (offset != end) parts.push_back(bytesType(context, offset - end));
    parts.push_back(referenceType(context));
    end = offset + kWordSize;
  }
  if (end != bytes) parts.push_back(bytesType(context, bytes - end));
  return StructType::get(context, parts, true);
}

}  // namespace

MovedTypes::MovedTypes(Function &function, ScalarEvolution &evolution)
    : context_(function.getContext()),
      layout_(function.getDataLayout()),
      evolution_(evolution),
      strategy_(getGCStrategy(function.getGC())),
      contents_(function) {}

bool MovedTypes::mayHoldReferences(Type *type) const {
  return hasPointer(
      type, [&](Type *pointer) { return strategy_->isGCManagedPointer(pointer).value_or(true); });
}

// Only then can the analyses of addresses be asked: they know one kind of reference.
bool MovedTypes::hasUsualReferences(const StridedWrite &write, ArrayRef<Type *> stated) const {
  SmallVector<Type *> types = {PointerType::getUnqual(context_), referenceType(context_)};
  append_range(types, stated);
  for (Value *side : sidesOf(write)) {
    types.push_back(side->getType());
    if (Type *declared = declaredTypeOf(*baseOf(side))) types.push_back(declared);
  }
  auto isUnusual = [&](Type *pointer) {
    return mayHoldReferences(pointer) != isReference(pointer);
  };
  return layout_.getPointerSize(kReferenceAddressSpace) == kWordSize &&
         none_of(types, [&](Type *type) { return hasPointer(type, isUnusual); });
}

Type *MovedTypes::byStatedTypes(const StridedWrite &write, ArrayRef<Type *> stated) const {
  if (stated.empty() || !all_equal(stated)) return nullptr;
  Type *type = stated.front();
  uint64_t size = layout_.getTypeAllocSize(type);
  if (size == 0 || evolution_.getConstantMultiple(write.size).urem(size) != 0) return nullptr;
  const auto *bytes = dyn_cast<SCEVConstant>(write.size);
  uint64_t count = bytes ? bytes->getAPInt().getZExtValue() / size : 1;
  return count == 1 ? type : ArrayType::get(type, count);
}

Type *MovedTypes::byAllTypes(const StridedWrite &write, ArrayRef<Type *> stated, uint64_t bytes) {
  SmallVector<Place> witnesses;
  for (Type *type : stated) witnesses.push_back({type, 0, true});
  for (Value *side : sidesOf(write)) addWitnesses(side, bytes, layout_, witnesses);

  std::optional<Offsets> agreed;
  for (const Place &witness : witnesses) {
    std::optional<Offsets> offsets = referencesIn(witness, bytes, layout_);
    if (!offsets || (agreed && agreed != offsets)) return nullptr;
    agreed = std::move(offsets);
  }
  Offsets offsets = agreed.value_or(Offsets());
  if (stated.empty() && offsets.empty()) {
    std::optional<BulkOperation> operation = BulkOperation::of(*write.writer);
    if (!operation || contents_.of(*operation).kind != Contents::kPlain) return nullptr;
  }
  for (const Place &witness : witnesses) {
    if (layout_.getTypeAllocSize(witness.type) == bytes && witness.offset % bytes == 0)
      return witness.type;
  }
  return typeWithReferences(context_, offsets, bytes);
}

Type *MovedTypes::of(const StridedWrite &write) {
  SmallVector<Type *, 2> stated = statedTypesOf(write);
  if (any_of(stated, [](Type *type) { return !type->isSized() || type->isScalableTy(); }))
    return nullptr;
  // A tag would say that such a word is plain data.
  if (write.type && write.from && usesWords(*write.writer->getModule()) &&
      hasRoomForWord(write.type) && !holdsWords(write.type)) {
    return nullptr;
  }
  const auto *size = dyn_cast<SCEVConstant>(write.size);
  uint64_t bytes = size ? size->getAPInt().getLimitedValue() : 0;
  return bytes != 0 && bytes <= kMaxInspectedSize && hasUsualReferences(write, stated)
             ? byAllTypes(write, stated, bytes)
             : byStatedTypes(write, stated);
}

Type *MovedTypes::of(const WriteGroup &group) {
  SmallVector<Type *> parts;
  for (const StridedWrite &write : group.writes) parts.push_back(of(write));
  if (is_contained(parts, nullptr)) return nullptr;
  if (parts.size() == 1) return parts.front();
  auto *record = StructType::get(context_, parts);
  bool isPadded = cast<SCEVConstant>(group.size)->getAPInt() != layout_.getTypeAllocSize(record);
  return isPadded ? StructType::get(context_, parts, true) : record;
}

}  // namespace tenure
