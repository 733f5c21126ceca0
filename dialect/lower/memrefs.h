// The memref operations whose upstream lowering would lose a reference.

#ifndef TENURE_DIALECT_LOWER_MEMREFS_H_
#define TENURE_DIALECT_LOWER_MEMREFS_H_

#include "dialect/lower/managed_symbols.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"

namespace tenure::gc {

// Refuses what the patterns could not make right.
mlir::LogicalResult checkMemRefs(mlir::Operation *op);

// They take precedence over upstream's.
void addMemRefPatterns(mlir::RewritePatternSet &set, const mlir::LLVMTypeConverter &types,
                       ManagedSymbols &symbols);

// Before the conversion: pins each managed buffer whose unranked descriptor a function returns,
// since that passes through memory from malloc.
void pinUnrankedResults(mlir::ModuleOp module, ManagedSymbols &symbols);

}  // namespace tenure::gc

#endif  // TENURE_DIALECT_LOWER_MEMREFS_H_
