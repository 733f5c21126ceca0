#include "transforms/analysis/places.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/marks.h"
#include "transforms/ir/operations.h"
#include "transforms/ir/traits.h"

namespace tenure {
namespace {

using namespace llvm;

// Keeps the work for one pointer constant. It also ends a cycle in unreachable code.
constexpr int kMaxSteps = 64;

const Value *operandBehind(const Value *pointer) {
  const auto *call = dyn_cast<IntrinsicInst>(pointer);
  bool keepsAddress =
      call ? is_contained({Intrinsic::threadlocal_address, Intrinsic::launder_invariant_group,
                           Intrinsic::strip_invariant_group, Intrinsic::ptr_annotation},
                          call->getIntrinsicID())
           : isa<AddrSpaceCastOperator, FreezeInst>(pointer) ||
                 (isa<BitCastOperator>(pointer) &&
                  cast<User>(pointer)->getOperand(0)->getType() == pointer->getType());
  return keepsAddress || isa<GEPOperator>(pointer) ? cast<User>(pointer)->getOperand(0) : nullptr;
}

// Adds the constant part of the step to `offset`, and notes the types that its variable indices
// step over.
bool addStep(const Value *step, int64_t &offset, SmallVectorImpl<Type *> &stepped,
             const DataLayout &layout) {
  const auto *address = dyn_cast<GEPOperator>(step);
  if (!address) return true;
  unsigned width = layout.getIndexTypeSizeInBits(address->getType());
  SmallMapVector<Value *, APInt, 4> variables;
  APInt constant(width, 0);
  if (address->getType()->isVectorTy() ||
      !address->collectOffset(layout, width, variables, constant)) {
    return false;
  }
  for (auto index = gep_type_begin(address); index != gep_type_end(address); ++index) {
    if (!isa<ConstantInt>(index.getOperand())) stepped.push_back(index.getIndexedType());
  }
  return !AddOverflow(offset, constant.getSExtValue(), offset);
}

// Whether stepping from `offset` by any number of `stepped` leads to the same place in another
// element of an array. In a record, `offset` may lie in the field before the array that is meant,
// as it does for `stack[top - 1]`. So there only an array of that very type counts, and only if it
// holds references.
bool stepsByElements(Type *type, uint64_t offset, Type *stepped, const DataLayout &layout) {
  bool isInRecord = false;
  while (type->isAggregateType() && type->getNumContainedTypes() != 0) {
    if (auto *record = dyn_cast<StructType>(type)) {
      const StructLayout *fields = layout.getStructLayout(record);
      unsigned index = record->getNumElements() - 1;
      if (offset < fields->getSizeInBytes()) index = fields->getElementContainingOffset(offset);
      offset -= fields->getElementOffset(index);
      type = record->getElementType(index);
      isInRecord |= record->getNumElements() > 1;
      continue;
    }
    type = type->getArrayElementType();
    uint64_t size = layout.getTypeAllocSize(type);
    if (size == 0) return false;
    if (isInRecord ? type == stepped && holdsReferences(type)
                   : layout.getTypeAllocSize(stepped) % size == 0)
      return true;
    offset %= size;
  }
  return false;
}

std::optional<Place> makePlace(Place place, int64_t offset, ArrayRef<Type *> stepped,
                               const DataLayout &layout) {
  if (!place.type || !place.type->isSized() || place.type->isScalableTy() || offset < 0) {
    return std::nullopt;
  }
  place.offset = offset;
  Type *whole = place.repeats ? ArrayType::get(place.type, 0) : place.type;
  if (holdsReferences(whole) &&
      !all_of(stepped, [&](Type *type) { return stepsByElements(whole, offset, type, layout); })) {
    return std::nullopt;
  }
  return place;
}

}  // namespace

SlotKind Place::kindAt(uint64_t distance, const DataLayout &layout) const {
  return tenure::kindAt(repeats ? ArrayType::get(type, 0) : type, offset + distance, layout);
}

const Value *baseOf(const Value *pointer) {
  for (int steps = 0; steps < kMaxSteps && operandBehind(pointer); ++steps) {
    pointer = operandBehind(pointer);
  }
  return pointer;
}

Type *declaredTypeOf(const Value &base) {
  if (const auto *slot = dyn_cast<AllocaInst>(&base)) return slot->getAllocatedType();
  if (const auto *argument = dyn_cast<Argument>(&base)) {
    return argument->getPointeeInMemoryValueType();
  }
  if (const auto *global = dyn_cast<GlobalVariable>(&base)) {
    // A front end may declare another module's global with any type.
    // clang's type for it does not show its words.
    Type *type = global->getValueType();
    bool isCredible = !global->isDeclaration() ||
                      (usesWords(*global->getParent()) ? holdsWords(type) : holdsReferences(type));
    return isCredible ? type : nullptr;
  }
  if (!isAllocation(operationOf(base))) return nullptr;
  return objectTypeOfLayout(*cast<CallBase>(base).getArgOperand(0));
}

std::optional<Place> declaredPlace(const Value *pointer, const DataLayout &layout) {
  const Value *base = baseOf(pointer);
  int64_t offset = 0;
  SmallVector<Type *> stepped;
  for (; pointer != base; pointer = operandBehind(pointer)) {
    if (!addStep(pointer, offset, stepped, layout)) return std::nullopt;
  }
  const auto *slot = dyn_cast<AllocaInst>(base);
  return makePlace({declaredTypeOf(*base), 0, slot && slot->isArrayAllocation()}, offset, stepped,
                   layout);
}

std::optional<Place> addressedPlace(const Value *pointer, const DataLayout &layout) {
  int64_t offset = 0;
  SmallVector<Type *> stepped;
  const Value *base = baseOf(pointer);
  for (; pointer != base; pointer = operandBehind(pointer)) {
    if (!addStep(pointer, offset, stepped, layout)) break;
    const auto *address = dyn_cast<GEPOperator>(pointer);
    if (address && holdsReferences(address->getSourceElementType())) {
      return makePlace({address->getSourceElementType(), 0, true}, offset, stepped, layout);
    }
  }
  return std::nullopt;
}

bool describes(const Place &addressed, uint64_t bytes, const DataLayout &layout) {
  uint64_t size = layout.getTypeAllocSize(addressed.type);
  return size != 0 && bytes <= size - addressed.offset % size;
}

bool storesReferenceAsData(Type *type, const Place &place, const DataLayout &layout) {
  if (type->isScalableTy()) return false;
  return any_of(runsOf(type, layout), [&](const Run &run) {
    return any_of(seq(std::min<uint64_t>(run.count, kMaxSteps)), [&](uint64_t i) {
      return place.kindAt(run.offset + i * run.stride, layout) == SlotKind::kData;
    });
  });
}

bool coversReferences(const Place &place, const Value *size, const DataLayout &layout) {
  if (!holdsReferences(place.type)) return false;
  const auto *bytes = dyn_cast<ConstantInt>(size);
  if (!bytes || bytes->getValue().ugt(kMaxInspectedSize)) return true;
  for (uint64_t distance = -place.offset % kWordSize; distance < bytes->getZExtValue();
       distance += kWordSize) {
    if (place.kindAt(distance, layout) != SlotKind::kData) return true;
  }
  return false;
}

}  // namespace tenure
