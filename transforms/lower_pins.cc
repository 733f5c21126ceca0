// Turns each scoped pin into a store to a word of its function's frame, which pins what it holds.
//
// So a pin ends with its frame, however that is left: by a return, an exception, a longjmp or the
// end of its thread. A longjmp within the frame ends the pins that began after the setjmp.

#include "transforms/passes.h"
#include "transforms/support/managed_ir.h"
#include "transforms/support/operations.h"
#include "transforms/support/runtime_calls.h"

namespace tenure {
namespace {

using namespace llvm;

void restoreAfter(CallBase &setjmp, Value *slot) {
  IRBuilder<> builder(&setjmp);
  Type *word = builder.getInt64Ty();
  Value *saved = createSlot(*setjmp.getFunction(), word, "pin.saved");
  builder.CreateStore(builder.CreateLoad(word, slot, true), saved, true);
  builder.SetInsertPoint(&*pointAfter(setjmp));
  builder.CreateStore(builder.CreateLoad(word, saved, true), slot, true);
}

void lowerPins(Function &function) {
  SmallSetVector<Value *, 4> slots;
  for (CallInst *call : collect<CallInst>(function)) {
    std::optional<Operation> operation = operationOf(*call);
    if (operation != Operation::kPin && operation != Operation::kUnpin) continue;
    IRBuilder<> builder(call);
    Value *slot = call->getArgOperand(0);
    Value *address = Constant::getNullValue(builder.getPtrTy());
    if (operation == Operation::kPin) {
      address = builder.CreateAddrSpaceCast(call->getArgOperand(1), call->getType());
      call->replaceAllUsesWith(address);
      if (slots.insert(slot)) {
        markLeaf(*createOperation(builder, Operation::kPinSlot, builder.getVoidTy(), {slot}));
      }
    }
    builder.CreateStore(address, slot, true);
    call->eraseFromParent();
  }
  if (slots.empty()) return;
  hoistStaticSlots(function);
  for (CallBase *setjmp : collect<CallBase>(function, isSetjmp)) {
    for (Value *slot : slots) restoreAfter(*setjmp, slot);
  }
}

}  // namespace

void LowerPinsPass::transform(Module &module, const Description & /*collector*/) {
  for (Function *function : managedFunctions(module)) lowerPins(*function);
  eraseUnusedOperations(module);
}

}  // namespace tenure
