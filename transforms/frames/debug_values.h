// In optimized code a debugger finds a variable in a register, or in a spill slot of the code
// generator's. The collector updates neither.

#ifndef TENURE_TRANSFORMS_FRAMES_DEBUG_VALUES_H_
#define TENURE_TRANSFORMS_FRAMES_DEBUG_VALUES_H_

#include "llvm/IR/Function.h"

namespace tenure {

// Makes each such reference unavailable, but for the rest of the block that makes it, up to the
// next call that may collect.
void hideStaleVariables(llvm::Function &function);

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_FRAMES_DEBUG_VALUES_H_
