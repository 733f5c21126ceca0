#include "tools/driver/commands.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "absl/strings/str_join.h"
#include "collector/description_reader.h"
#include "collector/managed_names.h"
#include "collector/strategy.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/thread.h"
#include "tools/crash_guard.h"
#include "tools/driver/agreement.h"
#include "tools/driver/attribute_plugin.h"
#include "tools/driver/c_input.h"
#include "tools/driver/errors.h"
#include "tools/driver/heap_report.h"
#include "tools/driver/installation.h"
#include "tools/driver/linker.h"
#include "tools/driver/make_rule.h"
#include "tools/driver/mlir_input.h"
#include "tools/driver/unit.h"

namespace tenure::driver {
namespace {

// The inputs of one program, which must agree on a collector.
class Program {
 public:
  explicit Program(const Options &options) : options_(options) {}

  // Goes on after an input fails, to report the errors of all.
  absl::Status addInputs() {
    std::vector<std::string> errors;
    absl::StatusCode code = absl::StatusCode::kInvalidArgument;
    // LLVM recurses on long chains of types and values.
    auto stackSize = static_cast<unsigned>(std::min<rlim_t>(1U << 30, memoryLimit() / 8));
    llvm::thread(std::optional(stackSize), [&] {
      for (const std::string &path : options_.inputs) {
        CrashGuard guard(path);
        absl::Status status = add(path);
        if (!status.ok()) errors.emplace_back(status.message());
        if (absl::IsInternal(status)) code = status.code();
      }
    }).join();
    return errors.empty() ? absl::OkStatus() : absl::Status(code, absl::StrJoin(errors, "\n"));
  }

  const std::string &onlyOutput() const { return outputs_.front().contents; }

  // For make, if the last input is C or C++.
  const std::string &lastRule() const { return rule_; }

  // The headers, libraries and scripts that were read so far.
  const Words &otherInputs() const { return otherInputs_; }

  absl::StatusOr<std::string> linkAll() {
    if (!hasMain_ && !options_.isShared && options_.linkFlags.empty()) {
      return failureIn(options_.inputs.front(),
                       "no input defines a public function 'main'; add one, or "
                       "use `tenure build --emit=obj`");
    }
    std::vector<std::string> flags = options_.linkFlags;
    // The host's shared one may be older than the headers.
    if (hasCxx_) flags.emplace_back("-lstdc++");
    std::ranges::replace(flags, "-lstdc++", "-l:libstdc++.a");
    // libgcc brings debug information of its own.
    if (!options_.debugInfo && isAllSource_) flags.emplace_back("-Wl,--strip-debug");
    if (!options_.isShared) flags.emplace_back("-pie");
    llvm::append_range(
        flags, runtimeFlags(runtime_.empty() ? defaultRuntime(options_) : runtime_, options_));
    if (options_.isShared) outputs_.push_back({"tenure", agreement_.recordForLibrary()});
    absl::StatusOr<Linked> linked = link(outputs_, flags);
    if (!linked.ok()) return linked.status();
    absl::Status agreed = agreement_.checkLibraries(linked->contents, linked->inputs);
    if (!agreed.ok()) return agreed;
    llvm::append_range(otherInputs_, linked->inputs);
    return std::move(linked->contents);
  }

  static std::string defaultRuntime(const Options &options) {
    return findCollector(options.collector.empty() ? kDefaultCollector.str() : options.collector)
        ->runtime;
  }

 private:
  absl::Status add(const std::string &path) {
    absl::StatusOr<Input> input = readInput(path);
    if (!input.ok()) return input.status();
    isAllSource_ &= input->kind != InputKind::kLlvm && input->kind != InputKind::kObject;
    if (options_.emit == Emit::kMlir) {
      if (input->kind != InputKind::kMlir)
        return failureIn(path, "--emit=mlir takes an MLIR input");
      return addOutput(path, printLoweredMlir(*input, options_));
    }
    hasCxx_ |= input->kind == InputKind::kCxx;
    if (input->kind == InputKind::kC || input->kind == InputKind::kCxx) {
      absl::StatusOr<CompiledSource> compiled = compileToIr(*input, options_);
      if (!compiled.ok()) return compiled.status();
      rule_ = std::move(compiled->rule);
      llvm::append_range(otherInputs_, prerequisitesOf(rule_));
      return addSource(compiled->bitcode);
    }
    return input->kind == InputKind::kObject ? addObject(*input) : addSource(*input);
  }

  absl::Status addObject(const Input &input) {
    if (options_.emit != Emit::kExecutable)
      return failureIn(input.path, "an object can only be linked");
    absl::StatusOr<ObjectFacts> facts = inspectObject(input);
    if (!facts.ok()) return facts.status();
    hasMain_ |= facts->definesMain;
    outputs_.push_back({input.path, input.contents->getBuffer().str()});
    absl::Status status = noteCollector(input.path, facts->collector, facts->runtime, true);
    return status.ok() ? agreement_.addObject(*input.contents) : status;
  }

  absl::Status addSource(const Input &input) {
    Unit unit(input, options_);
    absl::Status status = unit.load();
    if (!status.ok()) return status;
    hasMain_ |= unit.definesMain();
    std::string name = unit.collectorName();
    bool isCompiled = unit.isLowered();
    std::vector<Claim> claims = unit.stateClaims();
    Emit emit = options_.emit == Emit::kExecutable ? Emit::kObject : options_.emit;
    status = options_.command == Command::kCheck ? unit.check()
                                                 : addOutput(input.path, unit.compile(emit));
    if (!status.ok()) return status;
    const Description *collector = findCollector(name);
    status = noteCollector(input.path, name, collector ? collector->runtime : "", isCompiled);
    return status.ok() ? agreement_.add(input.path, std::move(claims)) : status;
  }

  absl::Status addOutput(const std::string &path, absl::StatusOr<std::string> contents) {
    if (!contents.ok()) return contents.status();
    outputs_.push_back({path, *std::move(contents)});
    return absl::OkStatus();
  }

  absl::Status noteCollector(const std::string &path, const std::string &name,
                             const std::string &runtime, bool isCompiled) {
    // --collector leaves alone a collector of the user's own, which is not named as its runtime is.
    bool isBuiltIn = !name.empty() && name == runtime;
    if (isCompiled && isBuiltIn && !options_.collector.empty() && options_.collector != name) {
      return failureIn(path, "this is already compiled for the collector '", name,
                       "'; compile it from its source with --collector=", options_.collector);
    }
    if (name.empty() || name == collector_) return absl::OkStatus();
    if (!collector_.empty()) {
      return failureIn(path, "this uses the collector '", name,
                       "', and a program has one collector\n", collectorPath_,
                       ": note: this uses '", collector_, "'");
    }
    collector_ = name;
    collectorPath_ = path;
    runtime_ = runtime;
    return absl::OkStatus();
  }

  const Options &options_;
  std::vector<Object> outputs_;
  Agreement agreement_;
  std::string rule_;
  Words otherInputs_;
  std::string collector_;
  std::string collectorPath_;
  std::string runtime_;
  bool hasMain_ = false;
  bool hasCxx_ = false;
  bool isAllSource_ = true;
};

absl::Status registerCollectors(const Options &options) {
  for (const std::string &path : options.collectorFiles) {
    if (absl::Status status = registerCollectorFile(path); !status.ok()) return status;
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
  fexecve(program->get(), argumentVector(arguments).data(), environ);
  return failureIn("tenure", "cannot run the program: ", strerror(errno),
                   "; set TMPDIR to a folder that allows execution");
}

std::string compileFlags(const Options &options, const Installation &installation) {
  std::string plugin = installation.passPlugin();
  std::string flags =
      absl::StrCat("-I", installation.includeFolder().string(),
                   " -fplugin=", installation.clangPlugin().string(), " -fpass-plugin=", plugin);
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

absl::Status config(const Options &options) {
  Installation installation;
  std::string answers;
  for (const std::string &query : options.queries) {
    if (query == "--clang-plugin") answers += installation.clangPlugin();
    if (query == "--llvm-bindir") answers += installation.llvmBinFolder();
    if (query == "--pass-plugin") answers += installation.passPlugin();
    if (query == "--cflags") answers += compileFlags(options, installation);
    if (query == "--libs") {
      absl::StrAppend(&answers,
                      absl::StrJoin(runtimeFlags(Program::defaultRuntime(options), options), " "),
                      " -pthread -ldl");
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
