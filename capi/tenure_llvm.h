// Tenure's pipeline, for a front end that uses LLVM's C API. docs/c-api.md is the guide.

#ifndef TENURE_LLVM_H_
#define TENURE_LLVM_H_

#include <llvm-c/Error.h>
#include <llvm-c/TargetMachine.h>

#include "tenure_error.h"

#ifdef __cplusplus
extern "C" {
#endif

// Makes the collector that `json` describes known to the functions below, for the rest of the
// process. Call it before any thread compiles. Returns null, or an error.
LLVMErrorRef tenure_register_collector(const char *json);

// Checks a module of managed IR, and leaves it as it is. Returns whether it is free of errors. Each
// error and note goes to `handler`, unless that is null. `target` and `collector` are as below.
bool tenure_check_module(LLVMModuleRef module, LLVMTargetMachineRef target, const char *collector,
                         TenureDiagnosticHandler *handler, void *context);

// Checks, optimizes and lowers a module of managed IR, at `target`'s optimization level. That same
// target machine then emits it, through LLVMTargetMachineEmitToFile or its like.
//
// Unless `collector` is null, all that names "tenure" gets that collector instead. Returns null, or
// an error with the location and the remedy of each fault; the module is useless after one.
LLVMErrorRef tenure_compile_module(LLVMModuleRef module, LLVMTargetMachineRef target,
                                   const char *collector);

// The same, but it inlines from `count` libraries, each the bitcode that `tenure build --emit=bc`
// writes. The program must also link the code of that same bitcode. The buffers stay the caller's.
LLVMErrorRef tenure_compile_module_inlining(LLVMModuleRef module, LLVMTargetMachineRef target,
                                            const char *collector,
                                            const LLVMMemoryBufferRef *libraries, size_t count);

#ifdef __cplusplus
}  // extern "C"
#endif

#endif  // TENURE_LLVM_H_
