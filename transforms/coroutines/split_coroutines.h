// Has LLVM split each managed coroutine, with its references where the collector finds them.

#ifndef TENURE_TRANSFORMS_COROUTINES_SPLIT_COROUTINES_H_
#define TENURE_TRANSFORMS_COROUTINES_SPLIT_COROUTINES_H_

#include "llvm/Passes/PassBuilder.h"

namespace tenure {

// Splits them inside LLVM's optimizer, at the point where it would.
void registerCoroutinePasses(llvm::PassBuilder &builder);

// Splits those that are left, as in a pipeline that does not optimize.
struct SplitCoroutinesPass : llvm::PassInfoMixin<SplitCoroutinesPass> {
  llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &analyses);
  static bool isRequired() { return true; }
};

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_COROUTINES_SPLIT_COROUTINES_H_
