#include "tools/driver/installation.h"

#include "collector/description.h"
#include "tools/driver/errors.h"

namespace tenure::driver {

namespace fs = std::filesystem;

Installation::Installation(const std::string &target)
    : target_(target), platform_(platformOf(target_)) {
  std::error_code ignored;  // A missing file is reported by whatever needs it.
  root_ = fs::canonical("/proc/self/exe", ignored).parent_path().parent_path();
  llvm_ = fs::weakly_canonical(root_ / "lib/tenure/llvm", ignored);
  cross_ = root_ / "lib/tenure" / platform_.multiarchFolder.str();
}

absl::Status Installation::checkLinking(const std::string &runtime) const {
  if (!target_.empty() && (!isSupportedTarget(target_) || target_.isMusl())) {
    return failureIn("tenure", "there is no C library here for '", target_.str(), "'; use ",
                     kPlatformTargets.data());
  }
  if (!isCross() || runtime != boehmDescription().runtime) return absl::OkStatus();
  return failureIn("tenure", "there is no Boehm's collector here for ", platform_.name.data(),
                   "; use another collector, or --emit=obj");
}

// It has one version.
fs::path Installation::gccFolder() const {
  std::error_code ignored;
  fs::path sdk = fs::weakly_canonical(cross_ / "sdk", ignored);
  fs::directory_iterator versions(sdk / "lib/gcc" / platform_.toolchain.str(), ignored);
  return versions == fs::directory_iterator() ? sdk : versions->path();
}

std::vector<std::string> Installation::crossFlags() const {
  if (!isCross()) return {};
  return {"--target=" + platform_.multiarchFolder.str(),
          "--sysroot=" + sysroot().value_or(cross_).string(),
          "--gcc-install-dir=" + gccFolder().string()};
}

std::vector<std::string> Installation::emulator() const {
  std::string name = "qemu-execve-" + llvm::Triple(platform_.triple).getArchName().str();
  const char *others = getenv("LD_LIBRARY_PATH");
  return {cross_ / "qemu/bin" / name, "-L", sysroot().value_or(cross_), "-E",
          "LD_LIBRARY_PATH=" + gccFolder().string() + (others ? std::string(":") + others : "")};
}

std::optional<fs::path> Installation::sysroot() const {
  std::error_code ignored;
  fs::path sdk = isCross() ? fs::weakly_canonical(cross_ / "sdk", ignored) : llvm_;
  fs::path folder = sdk / platform_.toolchain.str() / "sysroot";
  return fs::exists(folder, ignored) ? std::optional(folder) : std::nullopt;
}

std::vector<std::string> Installation::clang(const std::string &otherTarget) const {
  std::vector<std::string> command = {llvmBinFolder() / "clang", "--no-default-config"};
  if (!otherTarget.empty()) {
    // The host's headers would be wrong for it.
    command.insert(command.end(), {"--target=" + otherTarget, "-nostdlibinc"});
  } else if (isCross()) {
    llvm::append_range(command, crossFlags());
  } else if (auto root = sysroot()) {
    command.push_back("--sysroot=" + root->string());
  }
  return command;
}

}  // namespace tenure::driver
