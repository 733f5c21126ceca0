// Valid LLVM IR on which the code generator would crash or hang, managed or not.

#ifndef TENURE_TOOLS_DRIVER_BACKEND_LIMITS_H_
#define TENURE_TOOLS_DRIVER_BACKEND_LIMITS_H_

#include "llvm/IR/Module.h"

namespace tenure::driver {

// Reports each such construct to the module's context.
void checkBackendLimits(llvm::Module &module);

}  // namespace tenure::driver

#endif  // TENURE_TOOLS_DRIVER_BACKEND_LIMITS_H_
