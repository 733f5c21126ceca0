// Makes each generator one of LLVM's coroutines, with a collected frame.

#ifndef TENURE_DIALECT_LOWER_GENERATORS_H_
#define TENURE_DIALECT_LOWER_GENERATORS_H_

#include "dialect/lower/managed_symbols.h"

namespace tenure::gc {

// These leave other operations of the gc dialect in the place of gc.resume, and of gc.produce and
// gc.finish.
mlir::LogicalResult expandResumes(mlir::ModuleOp module, ManagedSymbols &symbols);
mlir::LogicalResult expandGenerators(mlir::ModuleOp module, ManagedSymbols &symbols);

}  // namespace tenure::gc

#endif  // TENURE_DIALECT_LOWER_GENERATORS_H_
