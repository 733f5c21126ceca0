// The instructions with which a thread can wait for another and not stop for a collection.

#ifndef TENURE_TRANSFORMS_ANALYSIS_WAITING_H_
#define TENURE_TRANSFORMS_ANALYSIS_WAITING_H_

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Module.h"

namespace tenure {

class Waiting {
 public:
  explicit Waiting(llvm::Module &module);

  // Whether it is a volatile or atomic read of shared memory, or a call that may make one with no
  // safepoint: of a leaf, or of native code that the optimizer may inline.
  bool mayWait(const llvm::Instruction &instruction) const;

 private:
  llvm::SmallSetVector<const llvm::Function *, 8> waiters_;  // The definitions that have one.
  bool hasPointerToWaiter_ = false;
};

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_ANALYSIS_WAITING_H_
