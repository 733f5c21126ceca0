#include "tools/driver/linker.h"

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_replace.h"
#include "capi/memory_limit.h"
#include "collector/abi.h"
#include "collector/description.h"
#include "collector/managed_names.h"
#include "collector/strategy.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Object/Archive.h"
#include "llvm/Object/ObjectFile.h"
#include "tools/driver/errors.h"
#include "tools/driver/installation.h"
#include "tools/driver/make_rule.h"
#include "tools/driver/subprocess.h"
#include "tools/driver/threads.h"
#include "transforms/target/target.h"

namespace tenure::driver {
namespace {

using llvm::StringRef;

std::vector<std::string> linkCommand(const Words &objects, const Words &flags,
                                     const Options &options) {
  Installation installation(options.target);
  std::vector<std::string> command = installation.clang();
  llvm::append_values(command, "--ld-path=" + (installation.llvmBinFolder() / "ld.lld").string(),
                      "-Wl,--gc-sections,--as-needed,--allow-shlib-undefined", "-o", kProduct,
                      "-Xlinker", "--dependency-file", "-Xlinker", kRule);
  // Each thread takes over 64 MiB of address space.
  if (memoryLimit() != RLIM_INFINITY) command.emplace_back("-Wl,--threads=1");
  llvm::append_range(command, objects);
  llvm::append_range(command, flags);
  // libc comes first, so that an old libpthread does not supply what libc has too.
  llvm::append_values(command, "-lc", "-lm", "-lpthread", "-ldl");
  if (std::optional<std::filesystem::path> sysroot = installation.sysroot()) {
    command.push_back("-L" + (*sysroot / "usr/lib64").string());
    // The system's other libraries, after the pinned libc.
    std::string multiarch = "-L/usr/lib/" + installation.platform().multiarchFolder.str();
    installation.isCross()
        ? command.push_back(multiarch)
        : llvm::append_values(command, "-L/usr/local/lib", multiarch, "-L/usr/lib64", "-L/usr/lib");
  }
  return command;
}

// Runs the command for the objects' paths. Its messages have their names.
absl::StatusOr<Finished> runOn(
    const std::vector<Object> &objects,
    llvm::function_ref<absl::StatusOr<Words>(const Words &)> commandFor) {
  // Each object takes a descriptor. The program that `run` starts gets the limit as it was.
  rlimit limit = {};
  getrlimit(RLIMIT_NOFILE, &limit);
  rlimit raised = {limit.rlim_max, limit.rlim_max};
  setrlimit(RLIMIT_NOFILE, &raised);
  absl::Cleanup restore = [&] { setrlimit(RLIMIT_NOFILE, &limit); };

  std::vector<Descriptor> files;
  Words paths;
  std::vector<std::pair<std::string, std::string>> names;
  for (const Object &object : objects) {
    absl::StatusOr<Descriptor> file = createTemporaryFile(object.contents);
    if (!file.ok()) return file.status();
    names.emplace_back(file->path(), object.name);
    paths.push_back(file->path());
    files.push_back(*std::move(file));
  }
  absl::StatusOr<Words> command = commandFor(paths);
  if (!command.ok()) return command.status();
  absl::StatusOr<Finished> linker = runToEnd(*std::move(command));
  if (linker.ok()) linker->messages = absl::StrReplaceAll(linker->messages, names);
  return linker;
}

absl::StatusOr<Finished> runLinker(const std::vector<Object> &objects, const Words &flags,
                                   const Options &options) {
  // lld is run directly, so that it ends with the driver and a crash shows in its status.
  absl::StatusOr<Finished> linker =
      runOn(objects, [&](const Words &paths) { return jobOf(linkCommand(paths, flags, options)); });
  if (!linker.ok() || linker->succeeded) return linker;
  std::string &messages = linker->messages;
  // The runtime refuses such a link through a section of this name.
  if (StringRef(messages).contains("this program adds finalizers and nothing runs them")) {
    return failureIn("tenure",
                     "this program adds finalizers and nothing runs them, so those objects would "
                     "never be freed; call tenure_run_finalizers from time to time, or "
                     "tenure_start_finalizer_thread once");
  }
  if (StringRef(messages).contains("-fPIC") || StringRef(messages).contains("with -shared")) {
    messages +=
        "tenure: note: give -shared to each `tenure build` that makes a part of a library\n";
  }
  return failure(messages + "tenure: error: linking failed");
}

// Whether a link takes bitcode from this file even if it needs none of its symbols.
bool bringsBitcode(StringRef path, bool takesWholeArchives) {
  auto isBitcode = [](StringRef contents) {
    return llvm::identify_magic(contents) == llvm::file_magic::bitcode;
  };
  auto file = llvm::MemoryBuffer::getFile(path, false, false);
  if (!file || !takesWholeArchives) return file && isBitcode((*file)->getBuffer());
  auto archive = llvm::expectedToOptional(llvm::object::Archive::create(**file));
  if (!archive) return isBitcode((*file)->getBuffer());
  llvm::Error error = llvm::Error::success();
  bool found = false;
  for (const llvm::object::Archive::Child &member : (*archive)->children(error))
    found |= isBitcode(llvm::expectedToOptional(member.getBuffer()).value_or(""));
  llvm::consumeError(std::move(error));
  return found;
}

}  // namespace

std::string defaultRuntime(const Options &options) {
  return findCollector(options.collector.empty() ? kDefaultCollector.str() : options.collector)
      ->runtime;
}

std::vector<std::string> runtimeFlags(const std::string &runtime, const Options &options) {
  std::string jumps = "-Wl,--wrap=" + llvm::join(llvm::ArrayRef(kLongJumps), ",--wrap=");
  if (options.isShared) return {"-shared", jumps};
  Installation installation(options.target);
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

std::vector<std::string> mlirSupportFlags() {
  std::filesystem::path folder = Installation().llvmLibraryFolder();
  Words flags = {"-Xlinker", "-rpath=" + folder.string()};
  for (const char *name : {"async_runtime", "c_runner_utils", "float16_utils", "runner_utils"}) {
    flags.push_back(folder / absl::StrCat("libmlir_", name, ".so.", LLVM_VERSION_MAJOR, ".",
                                          LLVM_VERSION_MINOR));
  }
  return flags;
}

absl::StatusOr<ObjectFacts> inspectObject(const Input &input, const Options &options) {
  const Platform &platform = platformOf(llvm::Triple(options.target));
  auto object = llvm::object::ObjectFile::createObjectFile(*input.contents);
  if (!object) return failureIn(input.path, llvm::toString(object.takeError()));
  if (!(*object)->isELF() || (*object)->getArch() != llvm::Triple(platform.triple).getArch()) {
    llvm::Triple own = (*object)->makeTriple();
    own.setOS(llvm::Triple::Linux);
    const Platform *other = (*object)->isELF() ? findPlatform(own) : nullptr;
    return failureIn(input.path, "this is not an object for ", platform.name.data(),
                     other ? "; to link it, give --target=" + other->multiarchFolder.str() : "");
  }
  ObjectFacts facts;
  for (const llvm::object::SymbolRef &symbol : (*object)->symbols()) {
    StringRef name = llvm::expectedToStdOptional(symbol.getName()).value_or("");
    uint32_t flags = llvm::expectedToStdOptional(symbol.getFlags()).value_or(0);
    facts.definesMain |= name == "main" && !(flags & llvm::object::SymbolRef::SF_Undefined);
    if (!name.consume_front(kImageSymbolPrefix)) continue;
    if (!name.consume_front(TENURE_LINK_SYMBOL_PREFIX)) {
      return failureIn(input.path, "this object is for version ",
                       name.drop_until(llvm::isDigit).take_while(llvm::isDigit).str(),
                       " of Tenure's ABI, not ", TENURE_ABI_VERSION,
                       "; rebuild it from its source");
    }
    auto [runtime, rest] = name.split('.');
    facts.runtime = absl::StrReplaceAll(runtime, {{"_", "-"}});
    facts.collector = rest.rsplit('.').first;
  }
  return facts;
}

absl::StatusOr<Linked> link(const std::vector<Object> &objects,
                            const std::vector<std::string> &flags, const Options &options) {
  // A library may have managed bitcode in it.
  Words all = {"-Xlinker", "--load-pass-plugin=" + Installation().passPlugin().string()};
  llvm::append_range(all, flags);
  absl::StatusOr<Finished> linker = runLinker(objects, all, options);
  if (!linker.ok()) return linker.status();
  warnings() << linker->messages;
  return Linked{std::move(linker->product), prerequisitesOf(linker->rule)};
}

// Modules for ThinLTO, which a library may have, are left for the real link. So are the warnings.
std::string joinBitcode(const std::vector<Object> &objects, Words flags, const Options &options) {
  bool takesWholeArchives = llvm::any_of(
      flags, [](const std::string &flag) { return StringRef(flag).contains("-whole-archive"); });
  flags.emplace_back(
      "-Wl,--plugin-opt=emit-llvm,--lto-newpm-passes=no-op-module,--disable-verify,"
      "--thinlto-single-module=<none>,--trace");
  absl::StatusOr<Finished> linker = runLinker(objects, flags, options);
  if (!linker.ok()) return "";

  // Each line is a file that was read, or `archive(member)`.
  llvm::StringSet<> files;
  for (StringRef line : llvm::split(linker->messages, '\n'))
    files.insert(line.ends_with(")") ? line.rsplit('(').first : line);
  for (const Object &object : objects) files.erase(object.name);
  if (llvm::any_of(files.keys(),
                   [&](StringRef path) { return bringsBitcode(path, takesWholeArchives); }))
    return "";
  return std::move(linker->product);
}

absl::StatusOr<std::string> combine(const std::vector<Object> &objects) {
  absl::StatusOr<Finished> linker = runOn(objects, [](const Words &paths) {
    Words command = {Installation().llvmBinFolder() / "ld.lld", "-r", "--threads=1", "-o",
                     kProduct};
    llvm::append_range(command, paths);
    return command;
  });
  if (!linker.ok()) return linker.status();
  if (!linker->succeeded) return failure(linker->messages);
  return std::move(linker->product);
}

}  // namespace tenure::driver
