// The marks that a front end gives through the C API, where its IR builder has no way to write
// them.

#ifndef TENURE_TOOLS_DRIVER_MARKS_H_
#define TENURE_TOOLS_DRIVER_MARKS_H_

#include "absl/status/status.h"
#include "capi/request.h"
#include "llvm/IR/Module.h"

namespace tenure::driver {

absl::Status applyMarks(llvm::ArrayRef<capi::Mark> marks, llvm::Module &module);

}  // namespace tenure::driver

#endif  // TENURE_TOOLS_DRIVER_MARKS_H_
