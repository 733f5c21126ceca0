// What Tenure adds to MLIR's own dialects. docs/mlir-tools.md describes it.

#ifndef TENURE_DIALECT_UPSTREAM_EXTENSIONS_H_
#define TENURE_DIALECT_UPSTREAM_EXTENSIONS_H_

#include <memory>

namespace mlir {
class DialectRegistry;
class Pass;
}  // namespace mlir

namespace tenure::gc {

// Adds folds for the LLVM dialect, and inliners for it and for func that heed collectors.
//
// MLIR's own inliner extensions may be in the same registry, before or after this call. If they
// reach a context from an earlier registry, loading either dialect is a fatal error.
void registerUpstreamExtensions(mlir::DialectRegistry &registry);

// MLIR's `inline`, with its name and options, and with limits that keep its time and its output
// linear in the module. Of the two, the pass that is registered first gets the name.
std::unique_ptr<mlir::Pass> createBoundedInlinerPass();

}  // namespace tenure::gc

#endif  // TENURE_DIALECT_UPSTREAM_EXTENSIONS_H_
