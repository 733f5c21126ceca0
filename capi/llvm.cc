#include "capi/tenure_llvm.h"
#include "transforms/compile.h"

LLVMErrorRef tenure_compile_module(LLVMModuleRef module, LLVMTargetMachineRef target,
                                   const char *collector) {
  // LLVM keeps its own `unwrap` for this type in a source file.
  auto &machine = *reinterpret_cast<llvm::TargetMachine *>(target);
  return wrap(tenure::compileModule(*llvm::unwrap(module), machine, collector ? collector : ""));
}
