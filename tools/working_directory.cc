// Children of `bazel run` inherit its variable, and may have chosen a folder of their own. So the
// variable counts only while the current folder is still among the runfiles.

#include "tools/working_directory.h"

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <system_error>

namespace tenure {

void enterUserWorkingDirectory() {
  const char *folder = std::getenv("BUILD_WORKING_DIRECTORY");
  if (folder == nullptr) return;
  std::error_code error;
  for (const std::filesystem::path &part : std::filesystem::current_path(error)) {
    if (!part.native().ends_with(".runfiles")) continue;
    std::filesystem::current_path(folder, error);
    if (error)
      std::fprintf(stderr, "warning: cannot enter %s: %s\n", folder, error.message().c_str());
    return;
  }
}

}  // namespace tenure
