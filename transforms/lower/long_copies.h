// Lets a thread stop in the middle of a long copy or fill.

#ifndef TENURE_TRANSFORMS_LOWER_LONG_COPIES_H_
#define TENURE_TRANSFORMS_LOWER_LONG_COPIES_H_

#include "llvm/IR/Function.h"

namespace tenure {

// Gives each such operation on the heap a branch for when it is long, which calls the runtime.
void pollInLongCopies(llvm::Function &function);

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_LOWER_LONG_COPIES_H_
