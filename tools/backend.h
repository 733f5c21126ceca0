// The steps of LLVM's own that take a module to machine code. Errors go to the module's context.

#ifndef TENURE_TOOLS_BACKEND_H_
#define TENURE_TOOLS_BACKEND_H_

#include <memory>

#include "llvm/Target/TargetMachine.h"

namespace tenure {

// For the host, unless `triple` is another that some collector serves. It is null if
// this LLVM was built without that processor.
std::unique_ptr<llvm::TargetMachine> createTarget(int optimizationLevel, llvm::Triple triple = {});

void emitCode(llvm::Module &module, llvm::TargetMachine &target, llvm::CodeGenFileType type,
              llvm::raw_pwrite_stream &out);

}  // namespace tenure

#endif  // TENURE_TOOLS_BACKEND_H_
