// An unsplit coroutine returns at its first suspension and then goes on, but LLVM takes a return
// for the end. So it believes that an object which escapes only on the way out, as the result does,
// is private across suspensions, and drops or moves accesses that the caller would see.

#ifndef TENURE_TRANSFORMS_COROUTINES_SHARED_OBJECTS_H_
#define TENURE_TRANSFORMS_COROUTINES_SHARED_OBJECTS_H_

#include "llvm/IR/PassManager.h"

namespace tenure {

// Makes each new object of an unsplit coroutine escape at once. Its result escapes too, which
// covers an allocation that is inlined later until this pass runs again.
struct ShareObjectsPass : llvm::PassInfoMixin<ShareObjectsPass> {
  static llvm::PreservedAnalyses run(llvm::Function &function, llvm::FunctionAnalysisManager &);
  static bool isRequired() { return true; }
};

// For the split, after which the optimizer can tell what escapes.
void stopSharingObjects(llvm::Function &function);

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_COROUTINES_SHARED_OBJECTS_H_
