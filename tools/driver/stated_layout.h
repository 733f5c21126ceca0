// A module's data layout gives way to the target's. Its front end may have worked out sizes and
// offsets by the first, so the two must agree on each type that lies in memory.

#ifndef TENURE_TOOLS_DRIVER_STATED_LAYOUT_H_
#define TENURE_TOOLS_DRIVER_STATED_LAYOUT_H_

#include "absl/status/status.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace tenure::driver {

// `module` has the target's layout. Its reader found `stated` in `file`.
absl::Status checkStatedLayout(const llvm::Module &module, llvm::StringRef stated,
                               llvm::MemoryBufferRef file);

}  // namespace tenure::driver

#endif  // TENURE_TOOLS_DRIVER_STATED_LAYOUT_H_
