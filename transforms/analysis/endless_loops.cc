#include "transforms/analysis/endless_loops.h"

#include "transforms/ir/managed_ir.h"
#include "transforms/ir/operations.h"

namespace tenure {

using namespace llvm;

bool isOptionalPoll(const Instruction &instruction) {
  return operationOf(instruction) == Operation::kSafepoint &&
         cast<CallBase>(instruction).hasFnAttr(kOptionalAttribute);
}

bool deservesOptionalPoll(const Cycle &cycle) {
  SmallVector<BasicBlock *> exits;
  cycle.getExitBlocks(exits);
  auto endsProgram = [](BasicBlock *exit) { return isa<UnreachableInst>(exit->getTerminator()); };
  return all_of(exits, endsProgram) || any_of(cycle.blocks(), [](const BasicBlock *block) {
           return any_of(*block, [](const Instruction &each) {
             return isSafepoint(each) && !isOptionalPoll(each);
           });
         });
}

}  // namespace tenure
