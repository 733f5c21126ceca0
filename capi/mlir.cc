#include <mutex>

#include "capi/tenure_mlir.h"
#include "dialect/lowering.h"
#include "dialect/passes.h"
#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Pass.h"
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

void tenure_register_passes() {
  static std::once_flag once;
  std::call_once(once, tenure::gc::registerPasses);
}

MlirPass tenure_create_check_frees_pass() {
  return wrap(tenure::gc::createCheckFreesPass().release());
}

MlirPass tenure_create_forward_stores_pass() {
  return wrap(tenure::gc::createForwardStoresPass().release());
}

MlirPass tenure_create_escape_analysis_pass(bool remarks) {
  return wrap(tenure::gc::createEscapeAnalysisPass(remarks).release());
}

void tenure_add_lowering_passes(MlirOpPassManager passes, bool optimize) {
  tenure::gc::buildLowerToLlvmPipeline(*unwrap(passes), {.optimize = optimize});
}
