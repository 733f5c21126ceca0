// A program is a shared object, so that linking it needs no file of libc's, and so that the runtime
// can be one that has sanitizers.

#include "fuzz/programs/execution.h"

#include <filesystem>
#include <fstream>

#include "absl/strings/str_split.h"
#include "fuzz/support/harness.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"

namespace tenure::fuzz {
namespace {

namespace fs = std::filesystem;

fs::path toolNamed(const std::string &name) { return toolFolder() / name; }

struct Result {
  std::string output;
  std::string failure;
};

Result run(const std::vector<std::string> &command, std::vector<std::string> environment,
           const fs::path &log) {
  using llvm::StringRef;
  if (const char *profile = getenv("LLVM_PROFILE_FILE")) {
    environment.push_back(absl::StrCat("LLVM_PROFILE_FILE=", profile));
  }
  std::string error;
  int status = llvm::sys::ExecuteAndWait(command[0], llvm::to_vector_of<StringRef>(command),
                                         llvm::to_vector_of<StringRef>(environment),
                                         {StringRef(), log.native(), log.native()}, 0, 0, &error);
  auto printed = llvm::MemoryBuffer::getFile(log.native());
  return {printed ? (*printed)->getBuffer().str() : "",
          status == 0 ? "" : absl::StrCat(command[0], " ended with status ", status, " ", error)};
}

}  // namespace

fs::path toolFolder() { return fs::canonical("/proc/self/exe").parent_path() / "tools"; }

std::string execute(const std::vector<std::string> &objects, const std::string &heap,
                    const std::vector<std::string> &settings) {
  llvm::SmallString<64> name;
  require(!llvm::sys::fs::createUniqueDirectory("tenure-fuzz", name), "no temporary folder");
  fs::path folder(name.c_str());
  std::vector<std::string> link = {
      fs::exists(toolNamed("ld.lld")) ? toolNamed("ld.lld").string() : TENURE_LINKER,
      "--threads=1",
      "-shared",
      "--eh-frame-hdr",
      "--gc-sections",
      "-o",
      folder / "program.so"};
  for (const std::string &object : objects) {
    link.push_back(folder / absl::StrCat(link.size(), ".o"));
    std::ofstream(link.back(), std::ios::binary) << object;
  }
  if (heap != "plain") link.emplace_back("--wrap=longjmp");
  Result result = run(link, {}, folder / "link.log");
  if (result.failure.empty()) {
    std::vector<std::string> command = {toolNamed("run-")};
    if (const char *emulated = getenv("TENURE_FUZZ_RUNNER"))
      command = absl::StrSplit(emulated, ' ');
    command.back() += heap;
    command.push_back(folder / "program.so");
    result = run(command, settings, folder / "run.log");
  }
  fs::remove_all(folder);
  if (result.failure.empty()) return result.output;
  show("what it printed", result.output);
  fail(result.failure);
}

}  // namespace tenure::fuzz
