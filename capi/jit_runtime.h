// Gives the process the runtime that a JIT's code needs.

#ifndef TENURE_CAPI_JIT_RUNTIME_H_
#define TENURE_CAPI_JIT_RUNTIME_H_

#include "capi/compiler.h"

namespace tenure::capi {

// Settles the collector of the process, if this is its first JIT, and sets `settings` to that one.
llvm::Error provideRuntime(TenureCompiler &settings);

}  // namespace tenure::capi

#endif  // TENURE_CAPI_JIT_RUNTIME_H_
