#include "tools/driver/linker.h"

#include "absl/strings/str_replace.h"
#include "collector/abi.h"
#include "collector/description.h"
#include "collector/managed_names.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/ObjectFile.h"
#include "tools/driver/errors.h"
#include "tools/driver/installation.h"
#include "tools/driver/subprocess.h"

namespace tenure::driver {
namespace {

using llvm::StringRef;

std::vector<std::string> linkCommand(const std::vector<TemporaryFile> &objects,
                                     const std::vector<std::string> &flags,
                                     const std::string &output) {
  Installation installation;
  std::vector<std::string> command = installation.clang();
  llvm::append_values(command, "--ld-path=" + (installation.llvmBinFolder() / "ld.lld").string(),
                      "-Wl,--gc-sections,--as-needed,--allow-shlib-undefined", "-o", output);
  for (const TemporaryFile &object : objects) command.push_back(object.path());
  llvm::append_range(command, flags);
  // libc comes first, so that an old libpthread does not supply what libc has too.
  llvm::append_values(command, "-lc", "-lm", "-lpthread", "-ldl");
  if (std::optional<std::filesystem::path> sysroot = installation.sysroot()) {
    command.push_back("-L" + (*sysroot / "usr/lib64").string());
    // The host's other libraries, after the pinned libc.
    llvm::append_values(command, "-L/usr/local/lib", "-L/usr/lib/x86_64-linux-gnu", "-L/usr/lib64",
                        "-L/usr/lib");
  }
  return command;
}

}  // namespace

std::vector<std::string> runtimeFlags(const std::string &runtime, const Options &options) {
  std::string jumps = "-Wl,--wrap=" + llvm::join(llvm::ArrayRef(kLongJumps), ",--wrap=");
  if (options.isShared) return {"-shared", jumps};
  Installation installation;
  std::string library = installation.runtimeLibrary(runtime);
  std::vector<std::string> flags = {library};
  if (options.exportsRuntime) {
    flags = {"-rdynamic", "-Wl,--whole-archive", library, "-Wl,--no-whole-archive"};
  }
  flags.push_back(jumps);
  if (runtime == boehmDescription().runtime) {
    std::filesystem::path boehm = installation.boehmLibrary();
    llvm::append_values(flags, boehm.string(), "-Xlinker",
                        "-rpath=" + boehm.parent_path().string());
  }
  return flags;
}

absl::StatusOr<ObjectFacts> inspectObject(const Input &input) {
  auto object = llvm::object::ObjectFile::createObjectFile(*input.contents);
  if (!object) return errorIn(input.path, llvm::toString(object.takeError()));
  if (!(*object)->isELF() || (*object)->getArch() != llvm::Triple::x86_64) {
    return errorIn(input.path, "this is not an object for x86-64 Linux");
  }
  ObjectFacts facts;
  for (const llvm::object::SymbolRef &symbol : (*object)->symbols()) {
    StringRef name = llvm::expectedToStdOptional(symbol.getName()).value_or("");
    uint32_t flags = llvm::expectedToStdOptional(symbol.getFlags()).value_or(0);
    facts.definesMain |= name == "main" && !(flags & llvm::object::SymbolRef::SF_Undefined);
    if (!name.consume_front(kImageSymbolPrefix)) continue;
    if (!name.consume_front(TENURE_LINK_SYMBOL_PREFIX)) {
      return errorIn(input.path, "this object is for version ",
                     name.drop_until(llvm::isDigit).take_while(llvm::isDigit).str(),
                     " of Tenure's ABI, not ", TENURE_ABI_VERSION, "; compile it again");
    }
    auto [runtime, rest] = name.split('.');
    facts.runtime = absl::StrReplaceAll(runtime, {{"_", "-"}});
    facts.collector = rest.rsplit('.').first;
  }
  return facts;
}

absl::StatusOr<TemporaryFile> link(const std::vector<Object> &objects,
                                   const std::vector<std::string> &flags) {
  std::vector<TemporaryFile> files;
  std::vector<std::pair<std::string, std::string>> names;
  for (const Object &object : objects) {
    absl::StatusOr<TemporaryFile> file = TemporaryFile::create("input.o", object.contents);
    if (!file.ok()) return file.status();
    names.emplace_back(file->path(), object.name);
    files.push_back(*std::move(file));
  }
  absl::StatusOr<TemporaryFile> program = TemporaryFile::create("program", "");
  if (!program.ok()) return program;
  absl::StatusOr<Finished> linker = runToEnd(linkCommand(files, flags, program->path()));
  if (!linker.ok()) return linker.status();
  std::string messages = absl::StrReplaceAll(linker->messages, names);
  if (!linker->succeeded) {
    // clang's closing line suggests a flag that the driver does not have.
    messages = messages.substr(0, messages.find("clang: error: linker command failed"));
    if (StringRef(messages).contains("-fPIC") || StringRef(messages).contains("with -shared")) {
      messages +=
          "tenure: note: give -shared to each `tenure build` that makes a part of a library\n";
    }
    return failure(messages + "tenure: error: linking failed");
  }
  llvm::errs() << messages;
  return program;
}

}  // namespace tenure::driver
