#include "transforms/support/places.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"
#include "transforms/support/managed_ir.h"
#include "transforms/support/operations.h"

namespace tenure {
namespace {

using namespace llvm;

// Keeps the work for one pointer constant. It also ends a cycle in unreachable code.
constexpr int kMaxSteps = 64;

const Value *operandBehind(const Value *pointer) {
  if (isa<GEPOperator, AddrSpaceCastOperator>(pointer)) return cast<User>(pointer)->getOperand(0);
  const auto *call = dyn_cast<IntrinsicInst>(pointer);
  bool isThreadLocal = call && call->getIntrinsicID() == Intrinsic::threadlocal_address;
  return isThreadLocal ? call->getArgOperand(0) : nullptr;
}

// Adds the constant part of the step to `offset`, and gives the strides of its variable parts.
bool addStep(const Value *step, int64_t &offset, SmallVectorImpl<uint64_t> &strides,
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
  for (const auto &[index, stride] : variables) strides.push_back(stride.abs().getZExtValue());
  return !AddOverflow(offset, constant.getSExtValue(), offset);
}

// Whether a step of `stride` from `offset` leads to the same place in another element of an array.
bool stepsByElements(Type *type, uint64_t offset, uint64_t stride, const DataLayout &layout) {
  while (type->isAggregateType() && type->getNumContainedTypes() != 0) {
    if (auto *record = dyn_cast<StructType>(type)) {
      const StructLayout *fields = layout.getStructLayout(record);
      unsigned index = record->getNumElements() - 1;
      if (offset < fields->getSizeInBytes()) index = fields->getElementContainingOffset(offset);
      offset -= fields->getElementOffset(index);
      type = record->getElementType(index);
      continue;
    }
    type = type->getArrayElementType();
    uint64_t size = layout.getTypeAllocSize(type);
    if (size == 0) return false;
    if (stride % size == 0) return true;
    offset %= size;
  }
  return false;
}

std::optional<Place> makePlace(Place place, int64_t offset, ArrayRef<uint64_t> strides,
                               const DataLayout &layout) {
  if (!place.type || !place.type->isSized() || place.type->isScalableTy() || offset < 0) {
    return std::nullopt;
  }
  place.offset = offset;
  Type *whole = place.repeats ? ArrayType::get(place.type, 0) : place.type;
  if (holdsReferences(whole) && !all_of(strides, [&](uint64_t stride) {
        return stepsByElements(whole, offset, stride, layout);
      })) {
    return std::nullopt;
  }
  return place;
}

// The type that `use`, of a pointer, shows to be in the memory; or null.
Type *accessedType(const Use &use) {
  const User *user = use.getUser();
  if (isa<LoadInst>(user)) return user->getType();
  if (const auto *store = dyn_cast<StoreInst>(user)) {
    return use.getOperandNo() == 1 ? store->getValueOperand()->getType() : nullptr;
  }
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(user)) {
    return use.getOperandNo() == 0 ? user->getOperand(1)->getType() : nullptr;
  }
  const auto *call = dyn_cast<CallBase>(user);
  if (!call || !call->isArgOperand(&use)) return nullptr;
  if (call->getIntrinsicID() == Intrinsic::masked_load) return call->getType();
  if (call->getIntrinsicID() == Intrinsic::masked_store) return call->getArgOperand(0)->getType();
  if (Type *type = call->getParamByValType(use.getOperandNo())) return type;
  if (Type *type = call->getParamElementType(use.getOperandNo())) return type;
  return call->getParamStructRetType(use.getOperandNo());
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
    bool isCredible = !global->isDeclaration() || holdsReferences(global->getValueType());
    return isCredible ? global->getValueType() : nullptr;
  }
  if (operationOf(base) != Operation::kAlloc) return nullptr;
  return objectTypeOfLayout(*cast<CallBase>(base).getArgOperand(0));
}

std::optional<Place> declaredPlace(const Value *pointer, const DataLayout &layout) {
  const Value *base = baseOf(pointer);
  int64_t offset = 0;
  SmallVector<uint64_t> strides;
  for (; pointer != base; pointer = operandBehind(pointer)) {
    if (!addStep(pointer, offset, strides, layout)) return std::nullopt;
  }
  const auto *slot = dyn_cast<AllocaInst>(base);
  return makePlace({declaredTypeOf(*base), 0, slot && slot->isArrayAllocation()}, offset, strides,
                   layout);
}

std::optional<Place> addressedPlace(const Value *pointer, const DataLayout &layout) {
  int64_t offset = 0;
  SmallVector<uint64_t> strides;
  const Value *base = baseOf(pointer);
  for (; pointer != base; pointer = operandBehind(pointer)) {
    if (!addStep(pointer, offset, strides, layout)) break;
    const auto *address = dyn_cast<GEPOperator>(pointer);
    if (address && holdsReferences(address->getSourceElementType())) {
      return makePlace({address->getSourceElementType(), 0, true}, offset, strides, layout);
    }
  }
  return std::nullopt;
}

bool storesReferenceAsData(Type *type, const Place &place, const DataLayout &layout) {
  if (type->isScalableTy()) return false;
  return any_of(runsOf(type, layout), [&](const Run &run) {
    return any_of(seq(std::min<uint64_t>(run.count, kMaxSteps)), [&](uint64_t i) {
      return place.kindAt(run.offset + i * run.stride, layout) == SlotKind::kData;
    });
  });
}

bool isByteBuffer(const Type *type) {
  if (!type->isAggregateType()) return type->isIntegerTy(8);
  return type->getNumContainedTypes() == 1 && isByteBuffer(type->getContainedType(0));
}

bool hidesReferences(const Value &slot, const DataLayout &layout) {
  Type *declared = declaredTypeOf(slot);
  bool isPlain = !holdsReferences(declared);
  SmallSetVector<const Value *, 16> pointers;
  pointers.insert(&slot);
  for (size_t i = 0; i < pointers.size(); ++i) {
    for (const Use &use : pointers[i]->uses()) {
      const User *user = use.getUser();
      if (isa<GetElementPtrInst, AddrSpaceCastInst, PHINode, SelectInst>(user)) {
        pointers.insert(user);
        continue;
      }
      // A copy stays abstract only if the types on both sides leave open what it moves.
      if (isByteBuffer(declared) && isCopy(operationOf(*user))) return true;
      Type *type = accessedType(use);
      if (!type || !holdsReferences(type)) continue;
      std::optional<Place> place = declaredPlace(use, layout);
      if (place ? storesReferenceAsData(type, *place, layout) : isPlain) return true;
    }
  }
  return false;
}

}  // namespace tenure
