// Lowers the gc dialect's types, and the operations that appear in functions.

#ifndef TENURE_DIALECT_LOWER_OPS_H_
#define TENURE_DIALECT_LOWER_OPS_H_

#include "dialect/managed_symbols.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"

namespace tenure::gc {

void addTypeConversions(mlir::LLVMTypeConverter &types);

// Adds the symbols that the patterns refer to. Call it before they run.
mlir::LogicalResult declareSymbolsForOps(mlir::ModuleOp module, const mlir::TypeConverter &types,
                                         ManagedSymbols &symbols);

void addOpPatterns(const mlir::TypeConverter &types, ManagedSymbols &symbols,
                   mlir::RewritePatternSet &patterns);

}  // namespace tenure::gc

#endif  // TENURE_DIALECT_LOWER_OPS_H_
