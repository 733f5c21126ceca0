// Linking objects and a runtime into an executable.

#ifndef TENURE_TOOLS_DRIVER_LINKER_H_
#define TENURE_TOOLS_DRIVER_LINKER_H_

#include <string>
#include <vector>

#include "tools/driver/files.h"

namespace tenure::driver {

// Sends longjmp through the runtime.
inline constexpr const char *kWrapJumpsFlag =
    "-Wl,--wrap=longjmp,--wrap=_longjmp,--wrap=siglongjmp,--wrap=__longjmp_chk";

struct ObjectFacts {
  std::string collector;  // Empty if it has no managed code.
  std::string runtime;
  bool definesMain = false;
};

absl::StatusOr<ObjectFacts> inspectObject(const Input &input);

struct Object {
  std::string name;  // For messages.
  std::string contents;
};

// The result is position-independent, and needs only the libraries that it uses.
absl::StatusOr<TemporaryFile> link(const std::vector<Object> &objects, const std::string &runtime,
                                   const std::vector<std::string> &flags);

}  // namespace tenure::driver

#endif  // TENURE_TOOLS_DRIVER_LINKER_H_
