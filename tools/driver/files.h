// Reading inputs, and writing outputs so that a failure leaves nothing behind.

#ifndef TENURE_TOOLS_DRIVER_FILES_H_
#define TENURE_TOOLS_DRIVER_FILES_H_

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "capi/request.h"
#include "llvm/Support/MemoryBuffer.h"
#include "tools/driver/system.h"

namespace tenure::driver {

enum class InputKind { kC, kCxx, kLlvm, kMlir, kObject };

struct Input {
  std::string path;
  InputKind kind;
  std::unique_ptr<llvm::MemoryBuffer> contents;  // Text has no byte-order mark.
  bool isFile = true;
  std::vector<capi::Mark> marks = {};
};

absl::StatusOr<Input> readInput(const capi::Source &source);

// A file in the system's temporary folder that has no name, and so goes with its last descriptor.
// Children inherit this one.
absl::StatusOr<Descriptor> createTemporaryFile(std::string_view contents);

struct Output {
  std::string path;  // "-" is standard output.
  std::string_view contents;
  bool isExecutable = false;
};

// Refuses an output that is one of `inputs`, or another output, by whatever name.
absl::Status checkOverwrites(const Words &outputs, const Words &inputs);

// Replaces the files only once all are written. This is the last thing that the process does: from
// the first file on, signals are held back for good, so that an interrupted build has made none.
absl::Status writeOutputs(const std::vector<Output> &outputs);

inline absl::Status print(std::string_view text) { return writeOutputs({{"-", text}}); }

}  // namespace tenure::driver

#endif  // TENURE_TOOLS_DRIVER_FILES_H_
