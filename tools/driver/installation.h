// Where the driver's files are. The release archive and the Bazel build have the same tree:
//
//   bin/tenure   include/   lib/libtenure*.a   lib/tenure/*.so   lib/tenure/{attribute,llvm}/
//
// For another platform, lib/tenure/MULTIARCH/ has the runtimes, the folder sdk/ and the emulator.

#ifndef TENURE_TOOLS_DRIVER_INSTALLATION_H_
#define TENURE_TOOLS_DRIVER_INSTALLATION_H_

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "transforms/target/target.h"

namespace tenure::driver {

class Installation {
 public:
  // The one that the running program is part of, as it serves `target`. The default is the host.
  explicit Installation(const std::string &target = "");

  const Platform &platform() const { return platform_; }
  bool isCross() const { return &platform_ != &hostPlatform(); }

  // Whether it can link for that target, with the runtime of a Description.
  absl::Status checkLinking(const std::string &runtime) const;

  // The start of a command that runs a program for another platform.
  std::vector<std::string> emulator() const;

  // Those that point clang at that platform's files.
  std::vector<std::string> crossFlags() const;

  std::filesystem::path includeFolder() const { return root_ / "include"; }
  std::filesystem::path passPlugin() const { return root_ / "lib/tenure/tenure-passes.so"; }
  std::filesystem::path clangPlugin() const { return root_ / "lib/tenure/tenure-clang.so"; }
  std::filesystem::path migrator() const { return root_ / "lib/tenure/tenure-migrate"; }
  std::filesystem::path gdbCommands() const { return root_ / "share/tenure/tenure_gdb.py"; }
  std::filesystem::path llvmBinFolder() const { return llvm_ / "bin"; }

  // What an attribute plugin is built from.
  std::filesystem::path attributeIncludeFolder() const {
    return root_ / "lib/tenure/attribute/include";
  }
  std::filesystem::path attributeLibrary() const {
    return root_ / "lib/tenure/attribute/libattribute.a";
  }
  std::filesystem::path llvmIncludeFolder() const { return llvm_ / "include"; }
  std::filesystem::path llvmLibraryFolder() const { return llvm_ / "lib"; }

  // `runtime` is that of a Description.
  std::filesystem::path runtimeLibrary(const std::string &runtime) const {
    return (isCross() ? cross_ : root_ / "lib") / ("lib" + runtime + ".a");
  }

  std::filesystem::path boehmLibrary() const { return root_ / "lib/tenure/boehm/libgc.so.1"; }

  // The pinned libc. There is none with an LLVM of the user's own, and programs then link against
  // the host's.
  std::optional<std::filesystem::path> sysroot() const;

  // The start of a command that runs clang against that libc, or for a target that is no platform.
  std::vector<std::string> clang(const std::string &otherTarget = "") const;

 private:
  std::filesystem::path gccFolder() const;

  std::filesystem::path root_;
  std::filesystem::path llvm_;
  std::filesystem::path cross_;
  llvm::Triple target_;
  const Platform &platform_;
};

}  // namespace tenure::driver

#endif  // TENURE_TOOLS_DRIVER_INSTALLATION_H_
