#include "transforms/analysis/new_safepoints.h"

#include "llvm/IR/CFG.h"
#include "transforms/analysis/addresses.h"
#include "transforms/analysis/places.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/operations.h"

namespace tenure {
namespace {

using namespace llvm;

// In instructions.
constexpr int kMaxDistance = 1000;

bool writesSharedMemory(const Instruction &instruction) {
  if (!instruction.mayWriteToMemory() || instruction.isLifetimeStartOrEnd() ||
      instruction.isDroppable() || operationOf(instruction) == Operation::kEscape) {
    return false;
  }
  return !isa<StoreInst>(instruction) || !isa<AllocaInst>(baseOf(instruction.getOperand(1)));
}

}  // namespace

bool mayAddSafepointBefore(Instruction &point, function_ref<bool(const Instruction &)> matters) {
  auto forbids = [&](Instruction &instruction) {
    return takesAddress(instruction) ? !all_of(instruction.uses(), ignoresAddress)
                                     : writesSharedMemory(instruction) && matters(instruction);
  };
  SmallPtrSet<BasicBlock *, 8> seen;
  SmallVector<Instruction *> pending = {&point};
  for (int distance = 0; !pending.empty(); ++distance) {
    Instruction *next = pending.pop_back_val();
    if (distance != 0 && isSafepoint(*next)) continue;
    if (distance == kMaxDistance || (distance != 0 && forbids(*next))) return false;
    if (Instruction *previous = next->getPrevNode()) {
      pending.push_back(previous);
      continue;
    }
    for (BasicBlock *from : predecessors(next->getParent())) {
      if (seen.insert(from).second) pending.push_back(from->getTerminator());
    }
  }
  return true;
}

}  // namespace tenure
