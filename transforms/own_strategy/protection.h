// Prepares a module for LLVM's optimizer, when a strategy of the compiler's own needs barriers.

#ifndef TENURE_TRANSFORMS_OWN_STRATEGY_PROTECTION_H_
#define TENURE_TRANSFORMS_OWN_STRATEGY_PROTECTION_H_

#include "transforms/analysis/copies.h"

namespace tenure {

// What a bulk operation moves, and what protection does with it.
struct PlannedOperation {
  BulkOperation operation;
  Contents contents;
  Plan plan;
};

// The operations of `function` that are still to be protected.
llvm::SmallVector<PlannedOperation> planOperations(llvm::Function &function,
                                                   const Description &strategy);

// It may run again, to take in the tagged copies that a pass has made since.
void protectForBarriers(llvm::Module &module, const Description &strategy);

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_OWN_STRATEGY_PROTECTION_H_
