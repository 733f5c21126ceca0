// Managed code in an ORC JIT. docs/jit.md is the guide.

#ifndef TENURE_JIT_JIT_H_
#define TENURE_JIT_JIT_H_

#include "llvm/ExecutionEngine/Orc/LLJIT.h"

namespace tenure {

struct JitOptions {
  llvm::CodeGenOptLevel optimizationLevel = llvm::CodeGenOptLevel::Default;

  // Libraries to inline from, each the bitcode that `tenure build --emit=bc` writes. The JIT keeps
  // a copy. The process must export the code of that same bitcode.
  std::vector<llvm::MemoryBufferRef> libraries = {};
};

// Makes `jit` compile the managed IR that is added to it. The collector sees a module's stack
// tables and global roots from before its code can run until its ResourceTracker is removed.
//
// Call it once, before adding a module. It takes the place of any transform of the
// IRTransformLayer. The JIT must run code in this process and link it with JITLink, as it does by
// default.
llvm::Error enableManagedCode(llvm::orc::LLJIT &jit, const JitOptions &options = {});

// A lazy stub would run the compiler inside a managed call, where no collection can stop it.
llvm::Error enableManagedCode(llvm::orc::LLLazyJIT &jit, const JitOptions &options = {}) = delete;

}  // namespace tenure

#endif  // TENURE_JIT_JIT_H_
