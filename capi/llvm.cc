#include "capi/diagnostics.h"
#include "capi/fatal_errors.h"
#include "capi/request.h"
#include "capi/tenure_llvm.h"
#include "collector/description_reader.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "transforms/compile.h"
#include "transforms/ir/diagnostics.h"
#include "transforms/run_pipeline.h"

using namespace tenure;
using namespace tenure::capi;

namespace {

// LLVM keeps its own `unwrap` for this type in a source file.
llvm::TargetMachine &machineOf(LLVMTargetMachineRef target) {
  return *reinterpret_cast<llvm::TargetMachine *>(target);
}

}  // namespace

LLVMErrorRef tenure_register_collector(const char *json) {
  return wrap(registerDescription(json, kDescriptionName).takeError());
}

bool tenure_check_module(LLVMModuleRef module, LLVMTargetMachineRef target, const char *collector,
                         TenureDiagnosticHandler *handler, void *context) {
  const llvm::Module &given = *llvm::unwrap(module);
  llvm::Error outcome = catchFatalErrors(given.getModuleIdentifier(), [&] {
    std::unique_ptr<llvm::Module> copy = llvm::CloneModule(given);
    llvm::Error error = prepareModule(*copy, machineOf(target), collector ? collector : "");
    if (error) return error;
    return gatherErrors(
        *copy, [&] { runPipeline(*copy, machineOf(target), "tenure-normalize,tenure-verify"); });
  });
  TenureError *error = toResult(std::move(outcome), {handler, context});
  bool isClean = !error;
  tenure_destroy_error(error);
  return isClean;
}

LLVMErrorRef tenure_compile_module_inlining(LLVMModuleRef module, LLVMTargetMachineRef target,
                                            const char *collector,
                                            const LLVMMemoryBufferRef *libraries, size_t count) {
  std::vector<llvm::MemoryBufferRef> bitcode;
  for (LLVMMemoryBufferRef each : llvm::ArrayRef(libraries, count))
    bitcode.push_back(*llvm::unwrap(each));
  llvm::Module &given = *llvm::unwrap(module);
  return wrap(catchFatalErrors(given.getModuleIdentifier(), [&] {
    return compileModule(given, machineOf(target), collector ? collector : "", bitcode);
  }));
}

LLVMErrorRef tenure_compile_module(LLVMModuleRef module, LLVMTargetMachineRef target,
                                   const char *collector) {
  return tenure_compile_module_inlining(module, target, collector, nullptr, 0);
}
