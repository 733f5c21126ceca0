// Turns the casts between words and references, which tenure-protect-words hid, into LLVM's own.

#include "transforms/ir/managed_ir.h"
#include "transforms/ir/operations.h"
#include "transforms/passes.h"

namespace tenure {
using namespace llvm;

void LowerWordCastsPass::transform(Module &module, const Description & /*collector*/) {
  for (Function &operation : make_early_inc_range(module)) {
    if (operationNamed(operation.getName()) != Operation::kWordCast) continue;
    for (User *user : make_early_inc_range(operation.users())) {
      auto *call = cast<CallInst>(user);
      call->replaceAllUsesWith(
          IRBuilder<>(call).CreateBitOrPointerCast(call->getArgOperand(0), call->getType()));
      call->eraseFromParent();
    }
    operation.eraseFromParent();
  }
}

}  // namespace tenure
