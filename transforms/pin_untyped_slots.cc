// Finds the stack slots that hold references where their type says they do not.
//
// Some front ends declare every slot as bytes, and the optimizer may retype one too. Such a slot
// can hold a reference at one time and a number at another, so the collector may not rewrite it. It
// pins what the slot points into, which is right for both.

#include "transforms/passes.h"
#include "transforms/support/managed_ir.h"
#include "transforms/support/operations.h"
#include "transforms/support/places.h"

namespace tenure {

using namespace llvm;

void PinUntypedSlotsPass::transform(Module &module, const Description & /*collector*/) {
  for (Function *function : managedFunctions(module)) {
    auto pinIfNeeded = [&](Value &slot, Instruction &next) {
      if (!hidesReferences(slot, module.getDataLayout())) return;
      IRBuilder<> builder(&next);
      createOperation(builder, Operation::kPinSlot, builder.getVoidTy(), {&slot});
    };
    for (AllocaInst *slot : collect<AllocaInst>(*function))
      pinIfNeeded(*slot, *slot->getNextNode());
    for (Argument &argument : function->args()) {
      if (argument.hasByValAttr()) pinIfNeeded(argument, function->front().front());
    }
  }
}

}  // namespace tenure
