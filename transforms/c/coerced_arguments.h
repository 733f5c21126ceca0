// Once the six integer registers are used up, clang passes a struct of one word as an i64, even if
// that word is a reference. It would go stale at the next poll, and its call might count as native.

#ifndef TENURE_TRANSFORMS_C_COERCED_ARGUMENTS_H_
#define TENURE_TRANSFORMS_C_COERCED_ARGUMENTS_H_

#include "llvm/IR/Module.h"

namespace tenure {

// Gives each such argument and parameter the type of a reference, which is passed in the same way.
// `module` is as clang emitted it.
void retypeCoercedArguments(llvm::Module &module);

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_C_COERCED_ARGUMENTS_H_
