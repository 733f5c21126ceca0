#include "capi/tenure_llvm.h"
#include "llvm/Support/MemoryBuffer.h"
#include "transforms/compile.h"

LLVMErrorRef tenure_compile_module_inlining(LLVMModuleRef module, LLVMTargetMachineRef target,
                                            const char *collector,
                                            const LLVMMemoryBufferRef *libraries, size_t count) {
  // LLVM keeps its own `unwrap` for this type in a source file.
  auto &machine = *reinterpret_cast<llvm::TargetMachine *>(target);
  std::vector<llvm::MemoryBufferRef> bitcode;
  for (LLVMMemoryBufferRef each : llvm::ArrayRef(libraries, count))
    bitcode.push_back(*llvm::unwrap(each));
  return wrap(
      tenure::compileModule(*llvm::unwrap(module), machine, collector ? collector : "", bitcode));
}

LLVMErrorRef tenure_compile_module(LLVMModuleRef module, LLVMTargetMachineRef target,
                                   const char *collector) {
  return tenure_compile_module_inlining(module, target, collector, nullptr, 0);
}
