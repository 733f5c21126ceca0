#include "tools/driver/c_input.h"

#include "collector/target.h"
#include "llvm/Support/raw_ostream.h"
#include "tools/driver/errors.h"
#include "tools/driver/installation.h"
#include "tools/driver/llvm_input.h"
#include "tools/driver/subprocess.h"

namespace tenure::driver {

absl::StatusOr<Input> compileToIr(const Input &source, const Options &options) {
  absl::StatusOr<TemporaryFile> output = TemporaryFile::create("input.bc", "");
  if (!output.ok()) return output.status();
  Installation installation;
  bool isForHost = options.target.empty() || isSupportedTarget(llvm::Triple(options.target));
  if (!isForHost) {
    if (auto target = chooseTarget(source.path, "", options); !target.ok()) return target.status();
  }
  std::vector<std::string> command = installation.clang(isForHost ? "" : options.target);
  llvm::append_values(command, "-fplugin=" + installation.clangPlugin().string(), "-I",
                      installation.includeFolder().string(), options.isShared ? "-fPIC" : "-fPIE",
                      "-c", "-emit-llvm", "-Xclang", "-disable-llvm-passes",
                      "-O" + std::to_string(options.optimizationLevel),
                      options.debugInfo ? "-g" : "-gline-tables-only", "-o", output->path());
  bool isCxx = source.kind == InputKind::kCxx;
  if (isCxx) command.emplace_back("-std=gnu++23");
  for (llvm::StringRef flag : options.compileFlags) {
    if (!flag.starts_with("-std=") || flag.contains("++") == isCxx) command.emplace_back(flag);
  }
  if (!options.dependencyFile.empty()) {
    llvm::append_values(command, "-MD", "-MF", options.dependencyFile, "-MQ", options.output);
  }
  // The host's other headers, after those of the pinned libc. libstdc++ would find features of the
  // host's libc among them.
  if (!isCxx && isForHost) {
    llvm::append_values(command, "-idirafter", "/usr/local/include", "-idirafter", "/usr/include",
                        "-idirafter", "/usr/include/x86_64-linux-gnu");
  }
  llvm::append_values(command, "--", source.path);

  absl::StatusOr<Finished> clang = runToEnd(command);
  if (!clang.ok()) return clang.status();
  if (!clang->succeeded) return failure(clang->messages);
  llvm::errs() << clang->messages;
  auto bitcode = llvm::MemoryBuffer::getFile(output->path());
  if (!bitcode) return errorIn(output->path(), bitcode.getError().message());
  return Input{source.path, source.kind, std::move(*bitcode)};
}

}  // namespace tenure::driver
