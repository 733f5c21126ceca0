#include "transforms/analysis/untyped_slots.h"

#include "transforms/analysis/copies.h"
#include "transforms/analysis/places.h"
#include "transforms/analysis/slot_pointers.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/marks.h"

namespace tenure {
namespace {

using namespace llvm;

// It takes no space, and no front end has a use for it.
Type *markType(LLVMContext &context) { return ArrayType::get(Type::getIntNTy(context, 7), 0); }

bool isMarked(Type *type) {
  while (type->isArrayTy()) type = type->getArrayElementType();
  return type->isStructTy() && is_contained(type->subtypes(), markType(type->getContext()));
}

bool holdsUnion(Type *type, SmallPtrSetImpl<Type *> &seen) {
  auto *record = dyn_cast<StructType>(type);
  if (record && record->hasName() && record->getName().starts_with("union.")) return true;
  return type->isAggregateType() && seen.insert(type).second &&
         any_of(type->subtypes(), [&](Type *part) { return holdsUnion(part, seen); });
}

bool holdsPayload(Type *type, SmallPtrSetImpl<Type *> &seen) {
  if (type->isArrayTy() && type->getArrayElementType()->isIntegerTy(64)) return true;
  return type->isAggregateType() && seen.insert(type).second &&
         any_of(type->subtypes(), [&](Type *part) { return holdsPayload(part, seen); });
}

bool isSlot(const Value &value) {
  const auto *argument = dyn_cast<Argument>(&value);
  return argument ? argument->hasByValAttr() : isa<AllocaInst>(value);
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

bool isAllReferences(Type *type, const DataLayout &layout) {
  uint64_t slots = 0;
  for (const Run &run : runsOf(type, layout)) slots += run.count;
  return slots * kWordSize == layout.getTypeAllocSize(type).getKnownMinValue();
}

class Finder {
 public:
  explicit Finder(Function &function) : layout_(function.getDataLayout()) {
    SmallVector<Value *> slots(make_pointer_range(function.args()));
    append_range(slots, collect<AllocaInst>(function));
    for (Value *slot : slots) {
      if (isSlot(*slot) && (isMarked(declaredTypeOf(*slot)) || showsReferences(*slot)))
        untyped.insert(slot);
    }
    for (size_t done = 0; done < untyped.size();)
      untyped.insert_range(partners_.lookup(untyped[done++]));
  }

  SmallSetVector<Value *, 8> untyped;

 private:
  bool showsReferences(Value &slot) {
    for (Value *pointer : pointersInto(slot)) {
      if (!pointer->getType()->isPointerTy()) continue;
      for (Use &use : pointer->uses()) {
        std::optional<BulkOperation> copy = BulkOperation::of(*cast<Instruction>(use.getUser()));
        bool becomesReference = isa<AddrSpaceCastInst>(use.getUser()) &&
                                isReference(use.getUser()->getType()) &&
                                isRawStorage(declaredTypeOf(slot));
        if (becomesReference || isUndeclared(slot, use, accessedType(use)) ||
            (copy && copy->from && isUndeclaredCopy(slot, use, *copy))) {
          return true;
        }
      }
    }
    return false;
  }

  // Where the offset is unknown, only a slot of nothing but references is certain to have one
  // there.
  bool isUndeclared(const Value &slot, const Value *pointer, Type *accessed) const {
    if (!accessed || !holdsReferences(accessed)) return false;
    std::optional<Place> place = declaredPlace(pointer, layout_);
    return place ? storesReferenceAsData(accessed, *place, layout_)
                 : !isAllReferences(declaredTypeOf(slot), layout_);
  }

  bool isUndeclaredCopy(Value &slot, const Use &use, const BulkOperation &copy) {
    const auto *size = dyn_cast<ConstantInt>(copy.size);
    if (copy.call->getParamElementType(use.getOperandNo()) ||
        (size && size->getValue().ult(kWordSize)))
      return false;
    const Value *other = use.getOperandNo() == 0 ? copy.from : copy.to;
    if (isSlot(*baseOf(other))) partners_[baseOf(other)].push_back(&slot);
    std::optional<Place> there = declaredPlace(other, layout_);
    if (!there) return isRawStorage(declaredTypeOf(slot));
    std::optional<Place> here = declaredPlace(use, layout_);
    return coversReferences(*there, copy.size, layout_) &&
           !(here && coversReferences(*here, copy.size, layout_));
  }

  const DataLayout &layout_;
  // The slots that each is copied to or from.
  DenseMap<const Value *, SmallVector<Value *>> partners_;
};

}  // namespace

bool isRawStorage(Type *type) {
  SmallPtrSet<Type *, 8> seen;
  if (holdsUnion(type, seen)) return true;
  bool isArray = false;
  for (; type->isAggregateType() && type->getNumContainedTypes() == 1;
       type = type->getContainedType(0)) {
    isArray |= type->isArrayTy();
  }
  return isArray ? type->isIntegerTy() : type->isIntegerTy(8);
}

bool mayBeUnion(Type *type) {
  SmallPtrSet<Type *, 8> seen;
  return isRawStorage(type) || holdsWords(type) || holdsPayload(type, seen);
}

SmallSetVector<Value *, 8> findUntypedSlots(Function &function) { return Finder(function).untyped; }

void markUntyped(AllocaInst &slot) {
  Type *type = slot.getAllocatedType();
  if (!isMarked(type)) slot.setAllocatedType(StructType::get(markType(slot.getContext()), type));
}

}  // namespace tenure
