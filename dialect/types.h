// The types of the gc dialect, and the questions that operations ask of them.

#ifndef TENURE_DIALECT_TYPES_H_
#define TENURE_DIALECT_TYPES_H_

#include <optional>

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Diagnostics.h"

namespace tenure::gc {

namespace detail {
struct RecordTypeStorage;
}  // namespace detail

using EmitError = llvm::function_ref<mlir::InFlightDiagnostic()>;

struct Field {
  mlir::StringAttr name;
  mlir::Type type;

  bool operator==(const Field &) const = default;
};

}  // namespace tenure::gc

#define GET_TYPEDEF_CLASSES
#include "dialect/types.h.inc"

namespace tenure::gc {

// What a reference or raw pointer addresses. Null for any other type.
mlir::Type referentOf(mlir::Type address);

// An address of the same kind as `address`, to `referent`.
mlir::Type withReferent(mlir::Type address, mlir::Type referent);

// The dynamic array that `type` is or ends in, or null.
ArrayType tailOf(mlir::Type type);

// The array that `gc.element` indexes: `type` itself, or its tail, or null.
ArrayType indexedArrayOf(mlir::Type type);

// Checks that `type` has a layout. Any referent may be named, but only a complete one is used.
mlir::LogicalResult verifyComplete(mlir::Type type, EmitError emitError);

}  // namespace tenure::gc

#endif  // TENURE_DIALECT_TYPES_H_
