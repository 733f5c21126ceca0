// The `ni:1` of the data layout. clang refuses a module whose layout differs from the target's, so
// the pipeline adds it at its start and takes it out at its end.

#ifndef TENURE_TRANSFORMS_IR_NON_INTEGRAL_H_
#define TENURE_TRANSFORMS_IR_NON_INTEGRAL_H_

#include "llvm/IR/Module.h"

namespace tenure {

void makeReferencesNonIntegral(llvm::Module &module);

// Does nothing if the front end wrote the `ni:1` itself.
void restoreDataLayout(llvm::Module &module);

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_IR_NON_INTEGRAL_H_
