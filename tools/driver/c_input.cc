#include "tools/driver/c_input.h"

#include "absl/strings/escaping.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"
#include "tools/driver/errors.h"
#include "tools/driver/installation.h"
#include "tools/driver/llvm_input.h"
#include "tools/driver/threads.h"
#include "transforms/target/target.h"

namespace tenure::driver {

namespace {

// clang reads the text from a file with no name, and is told the name that the caller gave it.
absl::StatusOr<Finished> compileText(Words command, const Input &source) {
  llvm::StringRef text = source.contents->getBuffer();
  text.consume_front("\xEF\xBB\xBF");
  absl::StatusOr<Descriptor> file = createTemporaryFile(
      absl::StrCat("#line 1 \"", absl::CEscape(source.path), "\"\n", text.str()));
  if (!file.ok()) return file.status();
  std::string folder = llvm::sys::path::parent_path(source.path).str();
  llvm::append_values(command, "-iquote", folder.empty() ? "." : folder,
                      source.kind == InputKind::kCxx ? "-xc++" : "-xc");
  return compileWithClang(std::move(command), file->path());
}

}  // namespace

absl::StatusOr<Finished> compileWithClang(Words command, const std::string &path) {
  llvm::append_values(command, "-c", "-fno-crash-diagnostics", "-fintegrated-cc1", "-MD", "-MT",
                      "output", "-MF", kRule, "-o", kProduct);
  command.push_back(asPathArgument(path));
  // clang gives its front end the file's name without the folder, which is then a response file's.
  if (llvm::sys::path::filename(path).starts_with("@")) {
    absl::StatusOr<Words> job = jobOf(command);
    if (!job.ok()) return job.status();
    command = *std::move(job);
    auto name = std::ranges::find(command, "-main-file-name");
    if (name != command.end()) name[1] = asPathArgument(name[1]);
  }

  absl::StatusOr<Finished> clang = runToEnd(command);
  if (!clang.ok()) return clang.status();
  if (!clang->succeeded) return failure(clang->messages);
  warnings() << clang->messages;
  return clang;
}

Words hostHeaderFlags() {
  return {"-idirafter", "/usr/local/include",
          "-idirafter", "/usr/include",
          "-idirafter", "/usr/include/" + hostPlatform().multiarchFolder.str()};
}

absl::StatusOr<CompiledSource> compileToIr(const Input &source, const Options &options) {
  Installation installation(options.target);
  bool hasHeaders = options.target.empty() || isSupportedTarget(llvm::Triple(options.target));
  if (!hasHeaders) {
    if (auto target = chooseTarget(source.path, "", options); !target.ok()) return target.status();
  }
  std::vector<std::string> command = installation.clang(hasHeaders ? "" : options.target);
  llvm::append_values(command, "-fplugin=" + installation.clangPlugin().string(), "-I",
                      installation.includeFolder().string(), options.isShared ? "-fPIC" : "-fPIE",
                      "-emit-llvm", "-Xclang", "-disable-llvm-passes",
                      "-O" + std::to_string(options.optimizationLevel),
                      options.debugInfo ? "-g" : "-gline-tables-only");
  if (!options.missedRemarks.empty()) command.push_back("-Rpass-missed=" + options.missedRemarks);
  bool isCxx = source.kind == InputKind::kCxx;
  if (isCxx) command.emplace_back("-std=gnu++23");
  for (llvm::StringRef flag : options.compileFlags) {
    if (!flag.starts_with("-std=") || flag.contains("++") == isCxx) command.emplace_back(flag);
  }
  // libstdc++ would find features of the host's libc among them.
  if (!isCxx && hasHeaders && !installation.isCross())
    llvm::append_range(command, hostHeaderFlags());
  absl::StatusOr<Finished> clang = source.isFile ? compileWithClang(std::move(command), source.path)
                                                 : compileText(std::move(command), source);
  if (!clang.ok()) return clang.status();
  return CompiledSource{
      {source.path, source.kind, llvm::MemoryBuffer::getMemBufferCopy(clang->product, source.path),
       source.isFile},
      std::move(clang->rule)};
}

}  // namespace tenure::driver
