// Generating the code of a large module on every core.

#ifndef TENURE_TOOLS_DRIVER_PARTS_H_
#define TENURE_TOOLS_DRIVER_PARTS_H_

#include "absl/status/statusor.h"
#include "llvm/IR/Module.h"
#include "tools/driver/options.h"

namespace tenure::driver {

// Into how many parts to cut a lowered module. It does not depend on the cores, so that every
// machine makes the same object.
size_t countParts(const llvm::Module &module, const Options &options);

// One object, with the symbols that the whole module would have. The module is useless afterwards.
absl::StatusOr<std::string> emitInParts(llvm::Module &module, size_t count, const Options &options);

}  // namespace tenure::driver

#endif  // TENURE_TOOLS_DRIVER_PARTS_H_
