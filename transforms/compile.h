// Compiles a module of managed IR in one call, for a front end that has no pipeline of its own.
//
// An error's text is ready to print: "location: error: message". Warnings and remarks go to the
// context's handler, which stays, but without RespectFilters. The module is useless after an error.

#ifndef TENURE_TRANSFORMS_COMPILE_H_
#define TENURE_TRANSFORMS_COMPILE_H_

#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"
#include "llvm/Target/TargetMachine.h"

namespace tenure {

// Checks that the module is valid IR that suits `target`, and gives it that triple and data layout.
// Unless `collector` is empty, all that names "tenure" gets that collector instead.
llvm::Error prepareModule(llvm::Module &module, const llvm::TargetMachine &target,
                          llvm::StringRef collector = "");

// Optimizes and lowers a prepared module at `target`'s level. The result is ready for that target's
// code generator, which this sets to use .init_array and the system's thread-locals.
//
// From level 1 it inlines from `libraries`, each the bitcode that `tenure build --emit=bc` writes.
// The program must also link the code of that same bitcode.
llvm::Error compilePreparedModule(llvm::Module &module, llvm::TargetMachine &target,
                                  llvm::ArrayRef<llvm::MemoryBufferRef> libraries = {});

// The step of that which reads `libraries`.
llvm::Error importLibraries(llvm::Module &module, llvm::TargetMachine &target,
                            llvm::ArrayRef<llvm::MemoryBufferRef> libraries);

// Prepares and compiles it.
llvm::Error compileModule(llvm::Module &module, llvm::TargetMachine &target,
                          llvm::StringRef collector = "",
                          llvm::ArrayRef<llvm::MemoryBufferRef> libraries = {});

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_COMPILE_H_
