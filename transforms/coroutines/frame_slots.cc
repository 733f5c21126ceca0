#include "transforms/coroutines/frame_slots.h"

#include "llvm/Analysis/CaptureTracking.h"
#include "transforms/analysis/slot_pointers.h"
#include "transforms/analysis/untyped_slots.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/operations.h"
#include "transforms/ir/runtime_calls.h"
#include "transforms/ir/traits.h"

namespace tenure {
namespace {

using namespace llvm;

bool isPinOrUnpin(const User *user) {
  return is_contained({Operation::kPin, Operation::kUnpin}, operationOf(*user));
}

// LLVM would copy them to the frame as plain bytes.
void copyArguments(const Coroutine &coroutine) {
  for (Argument &argument : coroutine.function.args()) {
    Type *type = argument.getParamByValType();
    if (!type || !holdsReferences(type)) continue;
    AllocaInst *copy = createSlot(coroutine.function, type, argument.getName());
    copy->setAlignment(std::max(copy->getAlign(), argument.getParamAlign().valueOrOne()));
    argument.replaceAllUsesWith(copy);
    IRBuilder<> builder(&*coroutine.pointAfterDefinition(argument));
    createOperation(
        builder, Operation::kCopy, builder.getVoidTy(),
        {copy, &argument, builder.getInt64(copy->getDataLayout().getTypeAllocSize(type))});
  }
}

bool livesAcrossSuspension(AllocaInst &slot, const Coroutine &coroutine) {
  auto *id = dyn_cast<CoroIdInst>(coroutine.begin.getId());
  if (id && id->getPromise() == &slot) return true;
  bool isPin = any_of(slot.users(), isPinOrUnpin);
  auto marks = [&](const User *user, Intrinsic::ID lifetime, Operation pin) {
    const auto *call = dyn_cast<CallBase>(user);
    return call && is_contained(call->args(), &slot) &&
           (operationOf(*call) == pin || call->getIntrinsicID() == lifetime);
  };
  SmallVector<User *> starts = filter_to_vector(to_vector(slot.users()), [&](const User *user) {
    return marks(user, Intrinsic::lifetime_start, Operation::kPin) && isPin == isPinOrUnpin(user);
  });
  if (!starts.empty()) {
    return any_of(starts, [&](User *start) {
      return coroutine.suspendsAfter(*cast<Instruction>(start), [&](const Instruction &each) {
        return marks(&each, Intrinsic::lifetime_end, Operation::kUnpin);
      });
    });
  }
  return PointerMayBeCaptured(&slot, true) || any_of(pointersInto(slot), [&](Value *pointer) {
           return any_of(pointer->users(), [&](User *user) {
             return coroutine.mayBeResumed(cast<Instruction>(user)->getParent());
           });
         });
}

// A word of an untyped frame pins, as one of a stack frame would.
void pinInFrame(AllocaInst &slot) {
  for (User *user : filter_to_vector(to_vector(slot.users()), isPinOrUnpin)) {
    auto *call = cast<CallBase>(user);
    IRBuilder<> builder(call);
    bool isPin = operationOf(*call) == Operation::kPin;
    builder.CreateStore(isPin ? call->getArgOperand(1) : Constant::getNullValue(builder.getPtrTy()),
                        &slot, true);
    if (isPin) call->replaceAllUsesWith(builder.CreateLoad(call->getType(), &slot, true));
    call->eraseFromParent();
  }
}

const Instruction &placeOf(const AllocaInst &slot) {
  const Instruction *place = &slot;
  for (const User *user : slot.users()) {
    if (cast<Instruction>(user)->getDebugLoc()) place = cast<Instruction>(user);
  }
  return *place;
}

void keepOnStack(AllocaInst &slot) {
  slot.setMetadata(LLVMContext::MD_coro_outside_frame, MDNode::get(slot.getContext(), {}));
}

// LLVM would end the process.
void refuseDynamicSlot(AllocaInst &slot, const Coroutine &coroutine) {
  coroutine.refuse(placeOf(slot),
                   "a stack slot of no constant size cannot last across a suspension; allocate an "
                   "object, or move the slot and its uses to a function of their own");
  slot.setOperand(0, ConstantInt::get(slot.getArraySize()->getType(), 1));
}

}  // namespace

FrameSlots chooseFrameSlots(const Coroutine &coroutine) {
  Function &function = coroutine.function;
  copyArguments(coroutine);
  SmallSetVector<Value *, 8> untyped = findUntypedSlots(function);
  bool hasWords = usesWords(*function.getParent());
  FrameSlots slots;
  for (AllocaInst *slot : collect<AllocaInst>(function)) {
    Type *type = slot->getAllocatedType();
    bool isUntyped = untyped.contains(slot) || any_of(slot->users(), isPinOrUnpin) ||
                     (hasWords && mayBeUnion(type));
    if (!isa<Constant>(slot->getArraySize())) {
      livesAcrossSuspension(*slot, coroutine) ? refuseDynamicSlot(*slot, coroutine)
                                              : keepOnStack(*slot);
      continue;
    }
    if (!isUntyped && !holdsReferences(type)) continue;
    if (!livesAcrossSuspension(*slot, coroutine)) {
      keepOnStack(*slot);
      continue;
    }
    if (coroutine.object) {
      coroutine.refuse(placeOf(*slot),
                       "a collected frame cannot keep this stack slot or pin across a suspension, "
                       "since a store through its address has no barrier; keep the references in "
                       "an object, or move the slot and its uses to a function of their own");
      continue;
    }
    // Wherever it is, LLVM gives it one place in the frame.
    slot->moveBefore(function.front().begin());
    pinInFrame(*slot);
    // With these, LLVM would let slots of different types share memory.
    for (User *marker : filter_to_vector(to_vector(slot->users()), IsaPred<LifetimeIntrinsic>))
      cast<Instruction>(marker)->eraseFromParent();
    slot->setMetadata(LLVMContext::MD_coro_outside_frame, nullptr);
    slot->setAlignment(std::max(slot->getAlign(), Align(kWordSize)));
    slots.all.push_back(slot);
    slots.areTyped &= !isUntyped;
  }
  return slots;
}

}  // namespace tenure
