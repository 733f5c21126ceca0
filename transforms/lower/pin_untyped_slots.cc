// Finds the stack slots that hold references where their type says they do not.
//
// Some front ends declare every slot as bytes, and the optimizer may retype one too. Such a slot
// can hold a reference at one time and a number at another, so the collector may not rewrite it. It
// pins what the slot points into, which is right for both.

#include "transforms/analysis/untyped_slots.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/operations.h"
#include "transforms/passes.h"

namespace tenure {

using namespace llvm;

void PinUntypedSlotsPass::transform(Module &module, const Description & /*collector*/) {
  for (Function *function : managedFunctions(module)) {
    for (Value *slot : findUntypedSlots(*function)) {
      auto *allocation = dyn_cast<AllocaInst>(slot);
      IRBuilder<> builder(allocation ? allocation->getNextNode() : &function->front().front());
      createOperation(builder, Operation::kPinSlot, builder.getVoidTy(), {slot});
    }
  }
}

}  // namespace tenure
