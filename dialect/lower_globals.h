// Lowers gc.global and gc.static.

#ifndef TENURE_DIALECT_LOWER_GLOBALS_H_
#define TENURE_DIALECT_LOWER_GLOBALS_H_

#include "dialect/managed_symbols.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Transforms/DialectConversion.h"

namespace tenure::gc {

// Replaces each with an LLVM global of the same name.
void lowerGlobals(mlir::ModuleOp module, const mlir::TypeConverter &types, ManagedSymbols &symbols);

}  // namespace tenure::gc

#endif  // TENURE_DIALECT_LOWER_GLOBALS_H_
