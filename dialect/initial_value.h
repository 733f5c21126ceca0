// The initial values of globals and static objects.

#ifndef TENURE_DIALECT_INITIAL_VALUE_H_
#define TENURE_DIALECT_INITIAL_VALUE_H_

#include <cstdint>

#include "dialect/types.h"

namespace tenure::gc {

// Checks a symbol that stands for a value of the given type.
using CheckSymbol = llvm::function_ref<mlir::LogicalResult(mlir::FlatSymbolRefAttr, mlir::Type)>;

// Checks that `value` fits `type`, which is complete.
mlir::LogicalResult verifyInitialValue(mlir::Attribute value, mlir::Type type,
                                       CheckSymbol checkSymbol, EmitError emitError);

// Whether `value` is absent or `unit`. Both mean zero, whatever the type.
bool isZeroValue(mlir::Attribute value);

// The length that a valid `value` gives to the tail of `type`, which has one.
int64_t tailLengthOf(mlir::Attribute value, mlir::Type type);

}  // namespace tenure::gc

#endif  // TENURE_DIALECT_INITIAL_VALUE_H_
