// Finds the stack slots that hold references where their type says they do not.
//
// Some front ends declare every slot as bytes, and the optimizer may retype one too. Such a slot
// can hold a reference at one time and a number at another, so the collector may not rewrite it. It
// pins what the slot points into, which is right for both. In a module that uses words, that goes
// for every slot with room for one.

#include "llvm/IR/IntrinsicInst.h"
#include "transforms/analysis/places.h"
#include "transforms/analysis/slot_pointers.h"
#include "transforms/analysis/untyped_slots.h"
#include "transforms/analysis/words.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/operations.h"
#include "transforms/ir/traits.h"
#include "transforms/passes.h"

namespace tenure {

using namespace llvm;

namespace {

// Bytes count only if they are aligned for a word, and are not just a buffer for calls.
bool mayHoldWord(Value &slot) {
  Type *type = declaredTypeOf(slot);
  if (hasRoomForWord(type)) return true;
  const auto *bytes = dyn_cast<AllocaInst>(&slot);
  if (!mayBeUnion(type) || (bytes && bytes->getAlign() < kWordSize)) return false;
  return !bytes || !type->isArrayTy() || any_of(pointersInto(slot), [](const Value *pointer) {
    return any_of(pointer->users(), [](const User *user) {
      return isa<LoadInst, StoreInst>(user)
                 ? hasRoomForWord(getLoadStoreType(user))
                 : isa<MemTransferInst>(user) || isCopy(operationOf(*user));
    });
  });
}

SmallSetVector<Value *, 8> findSlotsToPin(Function &function) {
  SmallSetVector<Value *, 8> slots = findUntypedSlots(function);
  if (!usesWords(*function.getParent()) || none_of(instructions(function), isSafepoint))
    return slots;
  for (Argument &argument : function.args()) {
    if (argument.hasByValAttr() && mayHoldWord(argument)) slots.insert(&argument);
  }
  slots.insert_range(collect<AllocaInst>(function, mayHoldWord));
  return slots;
}

}  // namespace

void PinUntypedSlotsPass::transform(Module &module, const Description & /*collector*/) {
  for (Function *function : managedFunctions(module)) {
    for (Value *slot : findSlotsToPin(*function)) {
      auto *allocation = dyn_cast<AllocaInst>(slot);
      IRBuilder<> builder(allocation ? allocation->getNextNode() : &function->front().front());
      createOperation(builder, Operation::kPinSlot, builder.getVoidTy(), {slot});
    }
  }
}

}  // namespace tenure
