// Linking objects and a runtime into an executable or a shared library.

#ifndef TENURE_TOOLS_DRIVER_LINKER_H_
#define TENURE_TOOLS_DRIVER_LINKER_H_

#include <string>
#include <vector>

#include "tools/driver/files.h"
#include "tools/driver/options.h"

namespace tenure::driver {

// That of the collector which the options name.
std::string defaultRuntime(const Options &options);

// What a link needs for the runtime of that name. A shared library uses its program's.
std::vector<std::string> runtimeFlags(const std::string &runtime, const Options &options);

// The same for MLIR's libraries that print, copy memrefs and run async tasks.
std::vector<std::string> mlirSupportFlags();

struct ObjectFacts {
  std::string collector;  // Empty if it has no managed code.
  std::string runtime;
  bool definesMain = false;
};

absl::StatusOr<ObjectFacts> inspectObject(const Input &input, const Options &options);

struct Object {
  std::string name;  // For messages.
  std::string contents;
};

struct Linked {
  std::string contents;  // Position-independent, and needing only the libraries that it uses.
  Words inputs;          // All that the linker read: libraries and scripts too.
};

absl::StatusOr<Linked> link(const std::vector<Object> &objects,
                            const std::vector<std::string> &flags, const Options &options);

// The one module that such a link would optimize, if some of the objects are bitcode. The linker
// has chosen among their definitions, and made local each that nothing else can reach.
// It is empty if that link fails, or if the flags bring bitcode that it would take a second time.
std::string joinBitcode(const std::vector<Object> &objects, Words flags, const Options &options);

// One object that has all that these do.
absl::StatusOr<std::string> combine(const std::vector<Object> &objects);

}  // namespace tenure::driver

#endif  // TENURE_TOOLS_DRIVER_LINKER_H_
