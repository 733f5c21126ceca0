// What `tenure run`, `build`, `check`, `heap` and `config` do.

#ifndef TENURE_TOOLS_DRIVER_COMMANDS_H_
#define TENURE_TOOLS_DRIVER_COMMANDS_H_

#include "absl/status/status.h"
#include "tools/driver/options.h"

namespace tenure::driver {

// A successful `run` does not return: the process becomes the program.
absl::Status execute(const Options &options);

}  // namespace tenure::driver

#endif  // TENURE_TOOLS_DRIVER_COMMANDS_H_
