// Exports the LLVM dialect as LLVM IR.

#ifndef TENURE_TRANSLATE_EXPORT_H_
#define TENURE_TRANSLATE_EXPORT_H_

#include <memory>

#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "mlir/IR/BuiltinOps.h"

namespace tenure {

// `module` holds only the LLVM dialect. A function's `garbageCollector` becomes its `gc` name, and
// what importFromLlvm kept in attributes is put back. Returns valid IR, or null after emitting
// diagnostics. It may rewrite `module` to one of the same meaning. Print the result with printLlvm,
// which escapes `gc` names.
std::unique_ptr<llvm::Module> exportToLlvm(mlir::ModuleOp module, llvm::LLVMContext &context);

}  // namespace tenure

#endif  // TENURE_TRANSLATE_EXPORT_H_
