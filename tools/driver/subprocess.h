// Runs clang and lld, with no shell between.
//
// They write to pipes and not to files, and the kernel kills them when the driver ends. So however
// the driver ends, they leave nothing, and only the driver meets a full disk.

#ifndef TENURE_TOOLS_DRIVER_SUBPROCESS_H_
#define TENURE_TOOLS_DRIVER_SUBPROCESS_H_

#include <string>

#include "absl/status/statusor.h"
#include "tools/driver/system.h"

namespace tenure::driver {

struct Finished {
  bool succeeded = false;
  std::string messages;  // All that it printed.
  std::string product;
  std::string rule;  // For make: the files that it read.
};

// In a command, these stand for the files to which the program is to write those two.
inline constexpr const char *kProduct = "<product>";
inline constexpr const char *kRule = "<rule>";

// An error means that the program could not be run, or crashed.
absl::StatusOr<Finished> runToEnd(Words command);

// The one command that clang would run for `command`. Its warnings are printed.
absl::StatusOr<Words> jobOf(Words command);

}  // namespace tenure::driver

#endif  // TENURE_TOOLS_DRIVER_SUBPROCESS_H_
