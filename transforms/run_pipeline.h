// Runs passes on a module, as `opt` would.

#ifndef TENURE_TRANSFORMS_RUN_PIPELINE_H_
#define TENURE_TRANSFORMS_RUN_PIPELINE_H_

#include "llvm/Target/TargetMachine.h"

namespace tenure {

// `pipeline` is valid for `opt -passes`, and may name Tenure's passes. Errors go to the module's
// context.
void runPipeline(llvm::Module &module, llvm::TargetMachine &target, llvm::StringRef pipeline);

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_RUN_PIPELINE_H_
