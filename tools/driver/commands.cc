#include "tools/driver/commands.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "absl/strings/str_join.h"
#include "collector/abi.h"
#include "collector/description_reader.h"
#include "collector/strategy.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/Path.h"
#include "tools/driver/attribute_plugin.h"
#include "tools/driver/c_input.h"
#include "tools/driver/errors.h"
#include "tools/driver/heap_report.h"
#include "tools/driver/installation.h"
#include "tools/driver/linker.h"
#include "tools/driver/make_rule.h"
#include "tools/driver/program.h"

namespace tenure::driver {
namespace {

absl::Status registerCollectors(const Options &options) {
  for (const std::string &path : options.collectorFiles) {
    if (llvm::Error error = registerCollectorFile(path)) return failure(toString(std::move(error)));
  }
  if (options.collector.empty() || findCollector(options.collector)) return absl::OkStatus();
  auto strategy = getStrategy(options.collector);
  if (!strategy) return failureIn("tenure", llvm::toString(strategy.takeError()));
  return failureIn("tenure", "'", options.collector,
                   "' is one of LLVM's strategies, and has no "
                   "collector; use 'tenure', 'tenure-checked' or 'tenure-boehm'");
}

absl::Status build(const Options &options) {
  Words paths = {options.output};
  if (!options.dependencyFile.empty()) paths.push_back(options.dependencyFile);
  absl::Status status = checkOverwrites(paths, options.inputs);
  status.Update(checkOverwrites(paths, options.collectorFiles));
  status.Update(checkOverwrites(paths, options.inlinedLibraries));
  Program program(options);
  if (status.ok()) status = program.addInputs();
  if (!status.ok()) return status;
  bool isLinked = options.emit == Emit::kExecutable;
  absl::StatusOr<std::string> contents = isLinked ? program.linkAll() : program.onlyOutput();
  if (!contents.ok()) return contents.status();
  if (status = checkOverwrites(paths, program.otherInputs()); !status.ok()) return status;

  std::vector<Output> outputs = {{options.output, *contents, isLinked}};
  std::string rule = withTarget(program.lastRule(), options.output);
  if (!options.dependencyFile.empty() && !program.lastRule().empty()) {
    outputs.push_back({options.dependencyFile, rule});
  }
  return writeOutputs(outputs);
}

// The file has no name, so nothing is left however the program ends.
absl::StatusOr<Descriptor> buildUnnamed(const Options &options) {
  Program program(options);
  if (absl::Status status = program.addInputs(); !status.ok()) return status;
  absl::StatusOr<std::string> contents = program.linkAll();
  if (!contents.ok()) return contents.status();
  absl::StatusOr<Descriptor> file = createTemporaryFile(*contents);
  if (!file.ok()) return file;
  fchmod(file->get(), S_IRWXU);
  // A file that is open for writing cannot be run.
  return Descriptor(open(file->path().c_str(), O_RDONLY | O_CLOEXEC));
}

absl::Status run(const Options &options) {
  absl::StatusOr<Descriptor> program = buildUnnamed(options);
  if (!program.ok()) return program.status();
  Words arguments = {llvm::sys::path::stem(options.inputs.front()).str()};
  llvm::append_range(arguments, options.programArguments);
  setenv("TENURE_ADDR2LINE", (Installation().llvmBinFolder() / "llvm-addr2line").c_str(), 0);
  if (Installation installation(options.target); installation.isCross()) {
    Words command = installation.emulator();
    llvm::append_values(command, "-0", arguments.front(),
                        "/proc/self/fd/" + std::to_string(dup(program->get())));
    llvm::append_range(command, options.programArguments);
    execv(command.front().c_str(), argumentVector(command).data());
    return failureIn(command.front(), strerror(errno));
  }
  fexecve(program->get(), argumentVector(arguments).data(), environ);
  return failureIn("tenure", "cannot run the program: ", strerror(errno),
                   "; set TMPDIR to a folder that allows execution");
}

absl::Status migrate(const Options &options) {
  Installation installation;
  Words command = {installation.migrator(), options.writes ? "write" : "diff",
                   options.inputs.front()};
  llvm::append_range(command, installation.clang());
  llvm::append_values(command, "-isystem", installation.includeFolder().string());
  llvm::append_range(command, hostHeaderFlags());
  execv(command.front().c_str(), argumentVector(command).data());
  return failureIn(command.front(), strerror(errno));
}

std::string compileFlags(const Options &options, const Installation &installation) {
  std::string plugin = installation.passPlugin();
  std::string flags =
      absl::StrCat("-I", installation.includeFolder().string(),
                   " -fplugin=", installation.clangPlugin().string(), " -fpass-plugin=", plugin);
  if (!options.linkTimeFlag.empty()) absl::StrAppend(&flags, " ", options.linkTimeFlag);
  if (options.collector.empty() && options.collectorFiles.empty()) return flags;
  // clang reads -mllvm before it loads pass plugins, and after it loads these. Its assembler,
  // which -save-temps runs, loads none.
  absl::StrAppend(&flags, " -Xclang -load -Xclang ", plugin);
  for (const std::string &file : options.collectorFiles) {
    absl::StrAppend(&flags, " -Xclang -mllvm -Xclang -tenure-collector-file=", file);
  }
  if (!options.collector.empty())
    absl::StrAppend(&flags, " -Xclang -mllvm -Xclang -tenure-collector=", options.collector);
  return flags;
}

// At level 0, ThinLTO would run none of a plugin's passes. lld too reads -mllvm before it loads
// pass plugins.
std::string linkTimeFlags(const Options &options, const Installation &installation) {
  std::string plugin = installation.passPlugin();
  std::string flags =
      absl::StrCat(" ", options.linkTimeFlag, " -fuse-ld=lld -Wl,--load-pass-plugin=", plugin,
                   ",--lto-O", std::max(options.optimizationLevel, 1));
  if (!options.collectorFiles.empty()) absl::StrAppend(&flags, ",-mllvm,-load=", plugin);
  for (const std::string &file : options.collectorFiles)
    absl::StrAppend(&flags, ",-mllvm,-tenure-collector-file=", file);
  return flags;
}

absl::Status config(const Options &options) {
  Installation installation(options.target);
  bool links = llvm::is_contained(options.queries, "--libs");
  if (absl::Status status = installation.checkLinking(links ? defaultRuntime(options) : "");
      !status.ok()) {
    return status;
  }
  std::string answers;
  for (const std::string &query : options.queries) {
    if (query == "--clang-plugin") answers += installation.clangPlugin();
    if (query == "--gdb-commands") answers += installation.gdbCommands();
    if (query == "--llvm-bindir") answers += installation.llvmBinFolder();
    if (query == "--pass-plugin") answers += installation.passPlugin();
    if (query == "--emulator" && installation.isCross())
      answers += absl::StrJoin(installation.emulator(), " ");
    if (query == "--cflags" || query == "--libs") {
      for (const std::string &flag : installation.crossFlags()) answers += flag + " ";
    }
    if (query == "--cflags") answers += compileFlags(options, installation);
    if (query == "--libs") {
      absl::StrAppend(&answers, absl::StrJoin(runtimeFlags(defaultRuntime(options), options), " "),
                      " -pthread -ldl");
      if (!options.linkTimeFlag.empty()) answers += linkTimeFlags(options, installation);
    }
    answers += "\n";
  }
  return print(answers);
}

}  // namespace

absl::Status execute(const Options &options) {
  if (absl::Status status = registerCollectors(options); !status.ok()) return status;
  switch (options.command) {
    case Command::kRun:
      return run(options);
    case Command::kBuild:
      return build(options);
    case Command::kCheck:
      return Program(options).addInputs();
    case Command::kPlugin:
      return buildAttributePlugin(options);
    case Command::kHeap: {
      absl::StatusOr<std::string> report = reportHeap(options.inputs.front(), options.typeName);
      return report.ok() ? print(*report) : report.status();
    }
    case Command::kMigrate:
      return migrate(options);
    case Command::kConfig:
      return config(options);
    case Command::kHelp:
      return print(kUsage);
    case Command::kVersion:
      break;
  }
  return print(absl::StrCat("tenure " TENURE_RELEASE " (ABI ", TENURE_ABI_VERSION,
                            ", LLVM " LLVM_VERSION_STRING ")\n"));
}

}  // namespace tenure::driver
