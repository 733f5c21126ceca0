// Builds the lowered value of a variant, for code and for initial values.

#ifndef TENURE_DIALECT_LOWER_VARIANTS_H_
#define TENURE_DIALECT_LOWER_VARIANTS_H_

#include "dialect/types.h"
#include "mlir/IR/Builders.h"

namespace tenure::gc {

// `lowered` is what `type` converts to, and `payload` holds lowered values.
mlir::Value packVariant(mlir::OpBuilder &builder, mlir::Location loc, VariantType type,
                        mlir::Type lowered, const Case &chosen, mlir::ValueRange payload);

}  // namespace tenure::gc

#endif  // TENURE_DIALECT_LOWER_VARIANTS_H_
