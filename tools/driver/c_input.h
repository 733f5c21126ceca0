// Compiles C or C++ as far as LLVM IR, with clang and Tenure's plugin.

#ifndef TENURE_TOOLS_DRIVER_C_INPUT_H_
#define TENURE_TOOLS_DRIVER_C_INPUT_H_

#include "tools/driver/files.h"
#include "tools/driver/options.h"
#include "tools/driver/subprocess.h"

namespace tenure::driver {

struct CompiledSource {
  Input bitcode;     // No pass has run on it. It always has line tables, for the verifier's errors.
  std::string rule;  // For make: the source and its headers.
};

// clang's own warnings are printed.
absl::StatusOr<CompiledSource> compileToIr(const Input &source, const Options &options);

// Completes a clang command so that it compiles the file at `path`, and runs it. Warnings are
// printed.
absl::StatusOr<Finished> compileWithClang(Words command, const std::string &path);

// The host's other headers, after those of the pinned libc.
Words hostHeaderFlags();

}  // namespace tenure::driver

#endif  // TENURE_TOOLS_DRIVER_C_INPUT_H_
