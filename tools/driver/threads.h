// Running the driver's work on every core.

#ifndef TENURE_TOOLS_DRIVER_THREADS_H_
#define TENURE_TOOLS_DRIVER_THREADS_H_

#include "absl/status/status.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/raw_ostream.h"

namespace tenure::driver {

// Runs each of `count` jobs, on a thread with a deep stack. All run even if one fails, and the
// result has the errors of all. Those and the warnings come in the jobs' order.
absl::Status runJobs(size_t count, llvm::function_ref<absl::Status(size_t)> job);

// For warnings and remarks.
llvm::raw_ostream &warnings();

}  // namespace tenure::driver

#endif  // TENURE_TOOLS_DRIVER_THREADS_H_
