// What the driver does with LLVM's diagnostics.

#ifndef TENURE_TOOLS_DRIVER_HANDLER_H_
#define TENURE_TOOLS_DRIVER_HANDLER_H_

#include <memory>
#include <string>

#include "llvm/IR/DiagnosticHandler.h"
#include "tools/driver/options.h"

namespace tenure::driver {

// It gathers errors, and prints warnings and the remarks that were asked for.
std::unique_ptr<llvm::DiagnosticHandler> createHandler(const std::string &path,
                                                       const Options &options, std::string &errors);

}  // namespace tenure::driver

#endif  // TENURE_TOOLS_DRIVER_HANDLER_H_
