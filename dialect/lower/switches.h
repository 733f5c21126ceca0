// Turns gc.switch into branches of the cf dialect.

#ifndef TENURE_DIALECT_LOWER_SWITCHES_H_
#define TENURE_DIALECT_LOWER_SWITCHES_H_

#include <memory>

#include "mlir/IR/PatternMatch.h"
#include "mlir/Pass/Pass.h"

namespace tenure::gc {

// For a conversion that also lowers the cf dialect.
void addSwitchPatterns(mlir::RewritePatternSet &patterns);

// --gc-expand-switches: does it ahead of the conversion, since mem2reg stops at regions. It must
// run after --convert-scf-to-cf.
std::unique_ptr<mlir::Pass> createExpandSwitchesPass();

}  // namespace tenure::gc

#endif  // TENURE_DIALECT_LOWER_SWITCHES_H_
