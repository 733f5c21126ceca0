#include "capi/tenure_mlir.h"
#include "dialect/lowering.h"
#include "mlir/CAPI/IR.h"
#include "mlir/IR/Verifier.h"
#include "translate/export.h"

void tenure_register_dialects(MlirDialectRegistry registry) {
  tenure::gc::registerDialects(*unwrap(registry));
}

LLVMModuleRef tenure_translate_module(MlirModule module, LLVMContextRef context, bool optimize) {
  mlir::ModuleOp source = unwrap(module);
  if (failed(verify(source)) || failed(tenure::gc::lowerToLlvm(source, {.optimize = optimize}))) {
    return nullptr;
  }
  return llvm::wrap(tenure::exportToLlvm(source, *llvm::unwrap(context)).release());
}
