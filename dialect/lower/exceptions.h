// Lowers gc.try to invokes and landing pads, in two steps: the calls that must become invokes exist
// only after the conversion to the LLVM dialect.

#ifndef TENURE_DIALECT_LOWER_EXCEPTIONS_H_
#define TENURE_DIALECT_LOWER_EXCEPTIONS_H_

#include "dialect/lower/managed_symbols.h"

namespace tenure::gc {

// The number of the gc.try that an operation is in. A gc.pin passes it on to its slot.
inline constexpr llvm::StringLiteral kTryAttribute = "gc.try";

// Before the conversion. It also makes each gc.throw a call.
mlir::LogicalResult expandTries(mlir::ModuleOp module, ManagedSymbols &symbols);

// After it.
mlir::LogicalResult addLandingPads(mlir::ModuleOp module, ManagedSymbols &symbols);

}  // namespace tenure::gc

#endif  // TENURE_DIALECT_LOWER_EXCEPTIONS_H_
