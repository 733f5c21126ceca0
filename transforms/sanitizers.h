// Keeps instrumentation from moving the stack slots that hold roots.

#ifndef TENURE_TRANSFORMS_SANITIZERS_H_
#define TENURE_TRANSFORMS_SANITIZERS_H_

#include "llvm/Passes/PassBuilder.h"

namespace tenure {

// Call it after registering the passes that lower or pack a module.
void registerSanitizerPasses(llvm::PassBuilder &builder);

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_SANITIZERS_H_
