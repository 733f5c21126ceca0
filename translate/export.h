// Exports the LLVM dialect as LLVM IR.

#ifndef TENURE_TRANSLATE_EXPORT_H_
#define TENURE_TRANSLATE_EXPORT_H_

#include <memory>

#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/DialectRegistry.h"

namespace tenure {

// What the module's context needs for exportToLlvm.
void registerExportDialects(mlir::DialectRegistry &registry);

// `module` holds only the LLVM dialect. A function's `garbageCollector` becomes its `gc` name.
// Returns valid IR, or null after emitting diagnostics.
std::unique_ptr<llvm::Module> exportToLlvm(mlir::ModuleOp module, llvm::LLVMContext &context);

}  // namespace tenure

#endif  // TENURE_TRANSLATE_EXPORT_H_
