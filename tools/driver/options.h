// The driver's command line.

#ifndef TENURE_TOOLS_DRIVER_OPTIONS_H_
#define TENURE_TOOLS_DRIVER_OPTIONS_H_

#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "capi/request.h"

namespace tenure::driver {

enum class Command { kRun, kBuild, kCheck, kPlugin, kHeap, kMigrate, kConfig, kHelp, kVersion };
enum class Emit { kMlir, kBitcode, kLlvm, kAssembly, kObject, kExecutable };

struct Options {
  Command command = Command::kHelp;
  std::vector<std::string> inputs;
  std::string output;  // "-" is standard output.
  Emit emit = Emit::kExecutable;
  int optimizationLevel = 2;
  bool debugInfo = false;
  bool isShared = false;
  bool exportsRuntime = false;
  std::string target;     // Empty: as the inputs say.
  std::string collector;  // Empty: as the inputs say.
  std::vector<std::string> collectorFiles;
  std::vector<std::string> inlinedLibraries;
  std::vector<std::string> compileFlags;  // For C and C++.
  std::string dependencyFile;
  std::vector<std::string> linkFlags;
  std::string passedRemarks;  // Regular expressions for the names of passes.
  std::string missedRemarks;
  std::string typeName;              // For `heap`. Empty: the type that takes the most bytes.
  bool writes = false;               // For `migrate`.
  std::vector<std::string> queries;  // The flags of `config`.
  std::string linkTimeFlag;          // For `config`: clang's -flto or -flto=thin.
  std::vector<std::string> programArguments;

  // What only the C API gives.
  std::vector<capi::Source> sources;  // One for each input.
  bool isForJit = false;
};

// `arguments` does not include the program's name. An error is one of usage.
absl::StatusOr<Options> parseOptions(std::span<const std::string> arguments);

extern const char *const kUsage;

}  // namespace tenure::driver

#endif  // TENURE_TOOLS_DRIVER_OPTIONS_H_
