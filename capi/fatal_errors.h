// LLVM refuses some input by ending the process. This makes that an error.

#ifndef TENURE_CAPI_FATAL_ERRORS_H_
#define TENURE_CAPI_FATAL_ERRORS_H_

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace tenure::capi {

// Runs `work` on a thread with a deep stack, and waits. A fatal error is reported at `location`.
llvm::Error catchFatalErrors(const std::string &location, llvm::function_ref<llvm::Error()> work);

}  // namespace tenure::capi

#endif  // TENURE_CAPI_FATAL_ERRORS_H_
