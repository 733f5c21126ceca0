// Turns each scoped pin into a store to a word of its function's frame, which pins what it holds.
//
// So a pin ends with its frame, however that is left: by a return, an exception, a longjmp or the
// end of its thread. A longjmp within the frame ends the pins that began after the setjmp.

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IntrinsicInst.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/operations.h"
#include "transforms/ir/runtime_calls.h"
#include "transforms/passes.h"

namespace tenure {
namespace {

using namespace llvm;

using Slots = SmallSetVector<Value *, 4>;

bool isPinOrUnpin(const Instruction &instruction) {
  std::optional<Operation> operation = operationOf(instruction);
  return operation == Operation::kPin || operation == Operation::kUnpin;
}

// Puts all the slots in one array, so that one fill ends every pin.
AllocaInst *gatherSlots(Function &function, ArrayRef<CallInst *> calls) {
  Slots slots;
  for (CallInst *call : calls) slots.insert(call->getArgOperand(0));
  hoistStaticSlots(function);
  IRBuilder<> builder(&*function.front().getFirstNonPHIOrDbgOrAlloca());
  AllocaInst *all =
      createSlot(function, ArrayType::get(builder.getInt64Ty(), slots.size()), "pins");
  for (auto [index, slot] : enumerate(slots)) {
    slot->replaceUsesWithIf(builder.CreateConstGEP1_64(builder.getInt64Ty(), all, index),
                            [](Use &use) { return !isa<LifetimeIntrinsic>(use.getUser()); });
  }
  markLeaf(*createOperation(builder, Operation::kPinSlot, builder.getVoidTy(), {all}));
  return all;
}

// Adds the slot of `pin` to each setjmp that may run before the pin ends.
void addToSetjmpsUnder(CallInst &pin, MapVector<CallBase *, Slots> &setjmps) {
  Value *slot = pin.getArgOperand(0);
  SmallPtrSet<BasicBlock *, 8> seen;
  for (SmallVector<Instruction *> pending = {pin.getNextNode()}; !pending.empty();) {
    Instruction *next = pending.pop_back_val();
    if (isPinOrUnpin(*next) && next->getOperand(0) == slot) continue;
    if (isSetjmp(*next)) setjmps[cast<CallBase>(next)].insert(slot);
    if (!next->isTerminator()) {
      pending.push_back(next->getNextNode());
      continue;
    }
    for (BasicBlock *block : successors(next)) {
      if (seen.insert(block).second) pending.push_back(&block->front());
    }
  }
}

void restoreAfter(CallBase &setjmp, const Slots &held, AllocaInst &all) {
  IRBuilder<> before(&setjmp), after(&*pointAfter(setjmp));
  Type *word = before.getInt64Ty();
  uint64_t size = all.getDataLayout().getTypeAllocSize(all.getAllocatedType());
  after.CreateMemSet(&all, after.getInt8(0), size, all.getAlign(), true);
  for (Value *slot : held) {
    Value *saved = createSlot(*setjmp.getFunction(), word, "pin.saved");
    before.CreateStore(before.CreateLoad(word, slot, true), saved, true);
    after.CreateStore(after.CreateLoad(word, saved, true), slot, true);
  }
}

void lowerPins(Function &function) {
  SmallVector<CallInst *> calls = collect<CallInst>(function, isPinOrUnpin);
  if (calls.empty()) return;
  AllocaInst *all = gatherSlots(function, calls);
  MapVector<CallBase *, Slots> setjmps;
  for (CallBase *setjmp : collect<CallBase>(function, isSetjmp)) setjmps[setjmp];
  for (CallInst *call : calls) {
    if (!setjmps.empty() && operationOf(*call) == Operation::kPin)
      addToSetjmpsUnder(*call, setjmps);
  }
  for (auto &[setjmp, held] : setjmps) restoreAfter(*setjmp, held, *all);

  for (CallInst *call : calls) {
    IRBuilder<> builder(call);
    Value *address = Constant::getNullValue(builder.getPtrTy());
    if (operationOf(*call) == Operation::kPin) {
      address = builder.CreateAddrSpaceCast(call->getArgOperand(1), call->getType());
      call->replaceAllUsesWith(address);
    }
    builder.CreateStore(address, call->getArgOperand(0), true);
    call->eraseFromParent();
  }
}

}  // namespace

void LowerPinsPass::transform(Module &module, const Description & /*collector*/) {
  for (Function *function : managedFunctions(module)) lowerPins(*function);
  eraseUnusedOperations(module);
}

}  // namespace tenure
