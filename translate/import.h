// Imports LLVM IR as the LLVM dialect, such that exportToLlvm gives it back.

#ifndef TENURE_TRANSLATE_IMPORT_H_
#define TENURE_TRANSLATE_IMPORT_H_

#include <memory>

#include "llvm/IR/Module.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

namespace tenure {

// `module` is valid, as one from readLlvm is. The result has been verified, or is null after an
// error. If `source` is the module's text, diagnostics give the line of the function that they are
// about.
mlir::OwningOpRef<mlir::ModuleOp> importFromLlvm(std::unique_ptr<llvm::Module> module,
                                                 mlir::MLIRContext &context,
                                                 llvm::StringRef source = {});

// Prints an imported module with its locations, if those hold debug information.
void printImported(mlir::ModuleOp module, llvm::raw_ostream &out);

}  // namespace tenure

#endif  // TENURE_TRANSLATE_IMPORT_H_
