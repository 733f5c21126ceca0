// Makes an elided frame a stack slot like any other.
//
// LLVM puts such a frame in an array of bytes in the caller. With the frame's own type, that is a
// root for as long as the caller runs, however the coroutine ends, and SROA can take it apart.

#ifndef TENURE_TRANSFORMS_COROUTINES_ELIDED_FRAMES_H_
#define TENURE_TRANSFORMS_COROUTINES_ELIDED_FRAMES_H_

#include "llvm/IR/PassManager.h"

namespace tenure {

// Returns whether there were any.
bool typeElidedFrames(llvm::Function &function);

struct TypeElidedFramesPass : llvm::PassInfoMixin<TypeElidedFramesPass> {
  llvm::PreservedAnalyses run(llvm::Function &function, llvm::FunctionAnalysisManager &analyses);
  static bool isRequired() { return true; }
};

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_COROUTINES_ELIDED_FRAMES_H_
