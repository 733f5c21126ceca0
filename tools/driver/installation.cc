#include "tools/driver/installation.h"

#include "transforms/target/target.h"

namespace tenure::driver {

namespace fs = std::filesystem;

Installation::Installation() {
  std::error_code ignored;  // A missing file is reported by whatever needs it.
  root_ = fs::canonical("/proc/self/exe", ignored).parent_path().parent_path();
  llvm_ = fs::weakly_canonical(root_ / "lib/tenure/llvm", ignored);
}

std::optional<fs::path> Installation::sysroot() const {
  std::error_code ignored;
  fs::path folder = llvm_ / kSysrootFolder.str();
  return fs::exists(folder, ignored) ? std::optional(folder) : std::nullopt;
}

std::vector<std::string> Installation::clang(const std::string &otherTarget) const {
  std::vector<std::string> command = {llvmBinFolder() / "clang", "--no-default-config"};
  if (!otherTarget.empty()) {
    // The host's headers would be wrong for it.
    command.insert(command.end(), {"--target=" + otherTarget, "-nostdlibinc"});
  } else if (auto root = sysroot()) {
    command.push_back("--sysroot=" + root->string());
  }
  return command;
}

}  // namespace tenure::driver
