// The settings behind a TenureCompiler, and running the driver with them.

#ifndef TENURE_CAPI_COMPILER_H_
#define TENURE_CAPI_COMPILER_H_

#include <string>
#include <vector>

#include "capi/diagnostics.h"
#include "capi/request.h"

struct TenureCompiler {
  std::string driver;
  std::vector<std::string> flags;
  std::string collector;    // Empty: as the sources say.
  std::string description;  // Empty for one that is built in.
  tenure::capi::Handler handler;
};

namespace tenure::capi {

// Adds the settings and the sources to `request`, and returns the driver's standard output. If it
// succeeds, its warnings go to the handler.
llvm::Expected<std::string> runDriver(const TenureCompiler &compiler, Request request,
                                      llvm::ArrayRef<TenureSource> sources);

}  // namespace tenure::capi

#endif  // TENURE_CAPI_COMPILER_H_
