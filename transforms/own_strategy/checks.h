// Refuses the modules in which the short pipeline would miss a barrier.

#ifndef TENURE_TRANSFORMS_OWN_STRATEGY_CHECKS_H_
#define TENURE_TRANSFORMS_OWN_STRATEGY_CHECKS_H_

#include "collector/description.h"
#include "transforms/ir/diagnostics.h"

namespace tenure {

// The one strategy of the compiler's own whose functions are still to get their barriers, or null.
const Description *findPendingStrategy(llvm::Module &module, Reporter &reporter);

void checkForBarriers(llvm::Module &module, const Description &strategy, Reporter &reporter);

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_OWN_STRATEGY_CHECKS_H_
