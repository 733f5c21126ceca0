// The gc dialect, for a front end that uses MLIR's C API. docs/c-api.md is the guide.

#ifndef TENURE_MLIR_H_
#define TENURE_MLIR_H_

#include <llvm-c/Types.h>
#include <mlir-c/IR.h>

#ifdef __cplusplus
extern "C" {
#endif

// Adds the gc dialect, and every dialect that a program may mix with it.
void tenure_register_dialects(MlirDialectRegistry registry);

// Lowers `module` in place, and returns it as managed IR in `context`. The caller owns that. After
// an error, which goes to the MLIR context's handlers, it returns null.
LLVMModuleRef tenure_translate_module(MlirModule module, LLVMContextRef context, bool optimize);

#ifdef __cplusplus
}  // extern "C"
#endif

#endif  // TENURE_MLIR_H_
