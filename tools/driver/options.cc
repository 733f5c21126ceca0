#include "tools/driver/options.h"

#include <algorithm>
#include <optional>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Regex.h"
#include "llvm/TargetParser/Triple.h"
#include "tools/driver/system.h"

namespace tenure::driver {

const char *const kUsage =
    R"(Tenure compiles managed code, and links it with a moving garbage collector.

Usage:
  tenure run    [OPTION...] FILE... [-- ARGUMENT...]   build a program and run it
  tenure build  [OPTION...] FILE... -o OUTPUT          build a program
  tenure check  [OPTION...] FILE...                    only report errors
  tenure plugin [OPTION...] FILE... -o OUTPUT          build an attribute plugin from C++
  tenure heap   SNAPSHOT [--type=NAME]                 show what is alive, and why a NAME is
  tenure migrate [--write] compile_commands.json       move a C program from Boehm's collector
  tenure config QUERY...                               print paths and flags
  tenure --help | --version

A FILE is C (.c), C++ (.cc, .cpp), MLIR (.mlir, .mlirbc), LLVM IR (.ll, .bc) or an object (.o).

Options:
  -O0 -O1 -O2 -O3        optimization level; the default is -O2. From -O1, managed inputs are
                         optimized together
  -g                     debug information for C and MLIR; LLVM IR keeps its own
  --emit=KIND            exe (the default), obj, asm, llvm, mlir, or bc for a library to inline from
  --inline-from=FILE     inline the short functions of such a library, which is linked as well
  -o OUTPUT              where to write; text goes to standard output without it
  -shared                build a shared library, or with --emit a part of one
  -rdynamic              let libraries that the program opens use its runtime and its symbols
  --collector=NAME       use NAME for all that names "tenure": tenure, tenure-checked,
                         tenure-boehm, or yours
  --target=TRIPLE        aarch64-linux-gnu, which `run` emulates; or others, with tenure-boehm
                         and --emit
  --collector-file=FILE  register the collector that FILE describes
  -L FOLDER, -l LIBRARY  passed to the linker, as is -Wl,FLAG
  -I FOLDER, -D MACRO    passed to clang for C and C++, as are -isystem, -U, -W, -std=,
                         -march=, -pthread, -fwrapv, -fno-strict-aliasing and a few more
  --clang-flag=FLAG      any other flag for clang's front end, unchecked
  --depfile=FILE         list the headers of the one C or C++ input, as a rule for make
  -Rpass=REGEX           say what the matching passes optimized
  -Rpass-missed=REGEX    say what they did not, and why

Queries:
  --llvm-bindir          the folder of the clang and opt that the plugin fits
  --pass-plugin          the LLVM pass plugin
  --clang-plugin         the plugin for that clang's -fplugin
  --emulator             with --target, the command that runs a program for it
  --gdb-commands         the script that gives gdb its commands for the heap
  --cflags               flags with which it compiles managed C, C++ and IR
  --libs                 flags that link the runtime; takes --collector, -shared and -rdynamic
  -flto, -flto=thin      with those two: add what link-time optimization in lld needs; takes -O0 to -O3

Environment of a built program:
  TENURE_HEAP=128M       the heap's limit, nursery included; the default is the memory available
  TENURE_PAUSE=5ms       the goal for each pause, or off for batch work; the default is 1ms
  TENURE_WORKERS=N       the threads that may mark; with 1 the collector starts none
  TENURE_STRESS=N        collect at every Nth allocation
  TENURE_VERIFY=1        check each marking and the remembered set
  TENURE_STATS=1         print statistics at exit
  TENURE_STATS_FILE=FILE write them as JSON
  TENURE_TRACE=FILE      write each pause, as a trace that Perfetto opens
  TENURE_SNAPSHOT=FILE   write a snapshot if the heap fills up

Exit status: 1 for bad input or a lack of space, 2 for bad usage, and 70 for a crash of Tenure,
LLVM, clang or lld. Once the program has started, `run` gives the program's own.
)";

namespace {

template <typename T>
using Names = std::initializer_list<std::pair<std::string_view, T>>;

template <typename T>
std::optional<T> lookUp(std::string_view name, Names<T> names) {
  auto found = std::ranges::find(names, name, [](const auto &entry) { return entry.first; });
  return found == names.end() ? std::nullopt : std::optional(found->second);
}

template <typename... Parts>
absl::Status usageError(const Parts &...parts) {
  return absl::InvalidArgumentError(absl::StrCat(parts...));
}

// Those that choose a dialect of C or a processor. Others could undo what managed code relies on.
bool isForClang(llvm::StringRef flag) {
  if (flag.consume_front("-fno-") || flag.consume_front("-f")) {
    return llvm::is_contained({"builtin", "common", "exceptions", "rtti", "signed-char",
                               "strict-aliasing", "unsigned-char", "wrapv"},
                              flag);
  }
  return flag.starts_with("-std=") || flag.starts_with("-march=") || flag == "-pthread" ||
         flag == "-w" || (flag.starts_with("-W") && !flag.contains(','));
}

class Parser {
 public:
  explicit Parser(std::span<const std::string> arguments) : rest_(arguments) {}

  absl::StatusOr<Options> parse() {
    auto dashes = std::ranges::find(rest_, "--");
    if (std::any_of(rest_.begin(), dashes,
                    [](auto &word) { return word == "--help" || word == "-h"; })) {
      return options_;
    }
    if (rest_.empty()) return usageError("no command was given");
    std::string_view name = next();
    std::optional<Command> command = lookUp<Command>(name, {{"run", Command::kRun},
                                                            {"build", Command::kBuild},
                                                            {"check", Command::kCheck},
                                                            {"plugin", Command::kPlugin},
                                                            {"heap", Command::kHeap},
                                                            {"migrate", Command::kMigrate},
                                                            {"config", Command::kConfig},
                                                            {"help", Command::kHelp},
                                                            {"--version", Command::kVersion}});
    if (!command)
      return usageError(
          "'", name, "' is not a command; use run, build, check, plugin, heap, migrate or config");
    options_.command = *command;
    while (!rest_.empty() && status_.ok()) parseArgument(next());
    if (status_.ok()) status_ = checkCombination();
    if (!status_.ok()) return status_;
    return options_;
  }

 private:
  std::string_view next() {
    std::string_view argument = rest_.front();
    rest_ = rest_.subspan(1);
    return argument;
  }

  // Matches "-oVALUE", "--flag=VALUE" or the flag followed by its value, and sets `value_`.
  bool matches(std::string_view argument, std::string_view flag) {
    if (!absl::ConsumePrefix(&argument, flag)) return false;
    if (argument.empty()) {
      argument = rest_.empty() ? "" : next();
    } else if (flag.size() > 2 && !absl::ConsumePrefix(&argument, "=")) {
      return false;
    }
    if (argument.empty()) status_ = usageError(flag, " needs a value");
    value_ = argument;
    return true;
  }

  void parseArgument(std::string_view argument) {
    if (options_.command == Command::kMigrate && argument.starts_with("-")) {
      options_.writes = true;
      if (argument != "--write")
        status_ = usageError("`migrate` takes only --write, not '", argument, "'");
    } else if (argument == "--") {
      if (options_.command != Command::kRun)
        status_ = usageError("only `run` takes arguments after --");
      while (!rest_.empty()) options_.programArguments.emplace_back(next());
    } else if (auto level =
                   lookUp<int>(argument, {{"-O0", 0}, {"-O1", 1}, {"-O2", 2}, {"-O3", 3}})) {
      options_.optimizationLevel = *level;
    } else if (argument == "-g") {
      options_.debugInfo = true;
    } else if (argument == "-shared") {
      options_.isShared = true;
    } else if (argument == "-rdynamic") {
      options_.exportsRuntime = true;
    } else if (options_.command == Command::kHeap && matches(argument, "--type")) {
      options_.typeName = value_;
    } else if (matches(argument, "-o")) {
      options_.output = value_;
    } else if (matches(argument, "--emit")) {
      parseEmit();
    } else if (matches(argument, "--inline-from")) {
      options_.inlinedLibraries.push_back(value_);
    } else if (llvm::is_contained({"-flto", "-flto=full", "-flto=thin"}, argument)) {
      options_.linkTimeFlag = argument;
      if (options_.command != Command::kConfig)
        status_ =
            usageError("leave out '", argument, "': from -O1 the inputs are optimized together");
    } else if (matches(argument, "--collector-file")) {
      options_.collectorFiles.push_back(value_);
    } else if (matches(argument, "--collector")) {
      options_.collector = value_;
    } else if (matches(argument, "--target")) {
      options_.target = llvm::Triple::normalize(value_);
    } else if (matches(argument, "-L") || matches(argument, "-l")) {
      options_.linkFlags.push_back(absl::StrCat(argument.substr(0, 2), value_));
    } else if (argument.starts_with("-Wl,")) {
      options_.linkFlags.emplace_back(argument);
    } else if (matches(argument, "-I")) {
      options_.compileFlags.push_back("-I" + asPathArgument(value_));
    } else if (matches(argument, "-D") || matches(argument, "-U")) {
      // clang would read a response file.
      if (value_.starts_with('@')) status_ = usageError("'", value_, "' is not a macro's name");
      options_.compileFlags.push_back(absl::StrCat(argument.substr(0, 2), value_));
    } else if (matches(argument, "-isystem")) {
      options_.compileFlags.push_back("-isystem" + asPathArgument(value_));
    } else if (matches(argument, "--clang-flag")) {
      options_.compileFlags.push_back(value_);
    } else if (matches(argument, "--depfile")) {
      options_.dependencyFile = value_;
    } else if (isForClang(argument)) {
      options_.compileFlags.emplace_back(argument);
    } else if (matches(argument, "-Rpass-missed")) {
      options_.missedRemarks = checkedPattern();
    } else if (matches(argument, "-Rpass")) {
      options_.passedRemarks = checkedPattern();
    } else if (options_.command == Command::kConfig) {
      parseQuery(argument);
    } else if (!argument.starts_with("-")) {
      options_.inputs.emplace_back(argument);
    } else if (llvm::sys::fs::exists(argument)) {
      status_ = usageError("unknown option '", argument, "'; for the file, write ./", argument);
    } else {
      status_ =
          usageError("unknown option '", argument, "'",
                     argument.starts_with("--")
                         ? ""
                         : "; for clang's other flags, run clang with `tenure config --cflags`");
    }
  }

  void parseEmit() {
    std::optional<Emit> emit = lookUp<Emit>(value_, {{"mlir", Emit::kMlir},
                                                     {"bc", Emit::kBitcode},
                                                     {"llvm", Emit::kLlvm},
                                                     {"asm", Emit::kAssembly},
                                                     {"obj", Emit::kObject},
                                                     {"exe", Emit::kExecutable}});
    if (!emit)
      status_ = usageError("--emit takes mlir, bc, llvm, asm, obj or exe, not '", value_, "'");
    options_.emit = emit.value_or(Emit::kExecutable);
  }

  void parseQuery(std::string_view query) {
    constexpr std::string_view kQueries[] = {"--llvm-bindir", "--pass-plugin", "--clang-plugin",
                                             "--cflags",      "--libs",        "--gdb-commands",
                                             "--emulator"};
    if (std::ranges::count(kQueries, query) == 0)
      status_ = usageError("unknown query '", query, "'");
    options_.queries.emplace_back(query);
  }

  std::string checkedPattern() {
    std::string error;
    if (status_.ok() && !llvm::Regex(value_).isValid(error)) {
      status_ = usageError("'", value_, "' is not a regular expression: ", error);
    }
    return value_;
  }

  absl::Status checkPlugin() const {
    if (options_.emit != Emit::kExecutable || !options_.target.empty() ||
        !options_.collector.empty() || !options_.collectorFiles.empty() ||
        !options_.dependencyFile.empty() || options_.exportsRuntime) {
      return usageError("`plugin` takes only -o, -O, -g, and the flags for clang and the linker");
    }
    if (options_.inputs.empty()) return usageError("no input file was given");
    if (options_.output.empty() || options_.output == "-") {
      return usageError("`plugin` needs an output file: -o OUTPUT");
    }
    return {};
  }

  absl::Status checkCombination() {
    if (options_.command == Command::kHelp || options_.command == Command::kVersion) return {};
    if (options_.command == Command::kPlugin) return checkPlugin();
    bool isLinked = options_.emit == Emit::kExecutable;
    if (options_.command != Command::kBuild && (!options_.output.empty() || !isLinked)) {
      return usageError("only `build` takes -o and --emit");
    }
    if (options_.command == Command::kConfig) {
      return options_.queries.empty() ? usageError("`config` needs a query") : absl::OkStatus();
    }
    if (options_.inputs.empty()) return usageError("no input file was given");
    if (options_.command == Command::kHeap && options_.inputs.size() > 1) {
      return usageError("`heap` takes one snapshot");
    }
    if (options_.command == Command::kMigrate && options_.inputs.size() > 1) {
      return usageError("`migrate` takes one compile_commands.json");
    }
    if (options_.command == Command::kRun && options_.isShared) {
      return usageError("a shared library cannot be run; use `build`");
    }
    if (!options_.dependencyFile.empty() &&
        (options_.inputs.size() > 1 || options_.output.empty())) {
      return usageError("--depfile takes one input, and -o");
    }
    if (options_.command != Command::kBuild) return {};
    if (options_.emit == Emit::kMlir && options_.inputs.size() > 1) {
      return usageError("--emit=mlir takes one input");
    }
    bool isText = !isLinked && options_.emit != Emit::kObject && options_.emit != Emit::kBitcode;
    if (isText && options_.output.empty()) options_.output = "-";
    if (options_.output.empty() || (isLinked && options_.output == "-")) {
      return usageError("`build` needs an output file: -o OUTPUT");
    }
    return {};
  }

  std::span<const std::string> rest_;
  std::string value_;
  Options options_;
  absl::Status status_;
};

}  // namespace

absl::StatusOr<Options> parseOptions(std::span<const std::string> arguments) {
  return Parser(arguments).parse();
}

}  // namespace tenure::driver
