// States the bodies of the records that a module's public symbols lead to, for the link to compare
// with those of other files.

#ifndef TENURE_DIALECT_LOWER_RECORD_CLAIMS_H_
#define TENURE_DIALECT_LOWER_RECORD_CLAIMS_H_

#include "dialect/lower/managed_symbols.h"

namespace tenure::gc {

// Call this before the module's types are converted.
void stateRecordClaims(mlir::ModuleOp module, ManagedSymbols &symbols);

}  // namespace tenure::gc

#endif  // TENURE_DIALECT_LOWER_RECORD_CLAIMS_H_
