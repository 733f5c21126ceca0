// From MLIR's locations to the scopes that DWARF's line tables need.

#ifndef TENURE_TOOLS_DRIVER_LINE_TABLES_H_
#define TENURE_TOOLS_DRIVER_LINE_TABLES_H_

#include "mlir/IR/BuiltinOps.h"

namespace tenure::driver {

// For a module in the LLVM dialect. It leaves alone a function that has a subprogram.
void addLineTables(mlir::ModuleOp module, bool hasVariables);

}  // namespace tenure::driver

#endif  // TENURE_TOOLS_DRIVER_LINE_TABLES_H_
