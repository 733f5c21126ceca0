// Questions about types and values that the dialect's verifiers, folds and passes share.

#ifndef TENURE_DIALECT_OP_SUPPORT_H_
#define TENURE_DIALECT_OP_SUPPORT_H_

#include <optional>

#include "dialect/dialect.h"

namespace tenure::gc {

inline auto errorAt(mlir::Operation *op) {
  return [op] { return op->emitOpError(); };
}

// For type inference, which must be silent when it has no location.
inline auto errorAt(std::optional<mlir::Location> loc) {
  return [loc] { return loc ? mlir::emitError(*loc) : mlir::InFlightDiagnostic(); };
}

// The type of the value that is loaded or stored through any kind of address. Null after an error.
mlir::Type accessedType(mlir::Type address, EmitError emitError);

// The referent of `address`, which must have a layout. Null after an error.
mlir::Type completeReferent(mlir::Type address, EmitError emitError);

// The LLVM address space of a gc address or an !llvm.ptr.
std::optional<unsigned> addressSpaceOf(mlir::Type type);

std::optional<int64_t> constantOf(mlir::Value value);

// The value that new memory holds, by whichever operation is the usual one for `type`.
mlir::Value createZero(mlir::OpBuilder &builder, mlir::Location loc, mlir::Type type);

// Whether every bit of `value` is known to be zero.
bool isZero(mlir::Value value);

// The address or box that `value` was computed from in one step, or null.
mlir::Value sourceOf(mlir::Value value);

// The first address of such a chain.
mlir::Value rootOf(mlir::Value value);

// What `op` folds to. In unreachable code that may be its own result, and then it must not fold.
inline mlir::Value unlessCyclic(mlir::Value folded, mlir::Operation *op) {
  return folded.getDefiningOp() == op ? mlir::Value() : folded;
}

mlir::Value stripCasts(mlir::Value address);

// Checks that control leaves a region of a gc.pin, a gc.switch or a gc.try only with that
// operation's results.
mlir::LogicalResult verifyYields(mlir::Region &region);

// Whether `op` runs exactly one of its regions, once, unless that region is empty.
bool runsOneRegionOnce(mlir::Operation *op);

// The block at whose start a stack slot for `op` is made once, however often `op` runs.
mlir::Block *frameEntryOf(mlir::Operation *op);

}  // namespace tenure::gc

#endif  // TENURE_DIALECT_OP_SUPPORT_H_
