// The pass that places polls. docs/passes/lower.md has its rules.

#ifndef TENURE_TRANSFORMS_INSERT_POLLS_H_
#define TENURE_TRANSFORMS_INSERT_POLLS_H_

#include "transforms/passes.h"

namespace tenure {

// Before the optimizer: the polls that must stop a thread even while there are trace functions.
struct InsertEarlyPollsPass : ManagedModulePass<InsertEarlyPollsPass> {
  static void transform(llvm::Module &module, const Description &collector);
};

// After the optimizer: the rest.
struct InsertPollsPass : ManagedModulePass<InsertPollsPass> {
  static void transform(llvm::Module &module, const Description &collector);
};

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_INSERT_POLLS_H_
