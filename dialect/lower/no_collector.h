// What a module may hold if it is to run without Tenure's passes and runtime.

#ifndef TENURE_DIALECT_LOWER_NO_COLLECTOR_H_
#define TENURE_DIALECT_LOWER_NO_COLLECTOR_H_

#include "mlir/IR/BuiltinOps.h"

namespace tenure::gc {

// Reports each operation that needs them, with what to write instead.
mlir::LogicalResult checkNeedsNoCollector(mlir::ModuleOp module);

}  // namespace tenure::gc

#endif  // TENURE_DIALECT_LOWER_NO_COLLECTOR_H_
