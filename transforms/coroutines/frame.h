// Describes a coroutine's frame to the collector. Its shape is known only once LLVM has split it.

#ifndef TENURE_TRANSFORMS_COROUTINES_FRAME_H_
#define TENURE_TRANSFORMS_COROUTINES_FRAME_H_

#include "llvm/IR/ValueHandle.h"
#include "transforms/coroutines/frame_slots.h"
#include "transforms/coroutines/saved_values.h"

namespace tenure {

class Frame {
 public:
  // Just before the split.
  Frame(llvm::CoroBeginInst &begin, const Description &collector);

  // Just after it.
  void finish();

  llvm::Function &function() const { return *function_; }

 private:
  void prepareCollected(const Coroutine &coroutine, const Description &collector);
  void prepareHeld(const Coroutine &coroutine, llvm::ArrayRef<llvm::AllocaInst *> slots);
  void finishCollected(llvm::CallInst &marker);
  std::string finishHeld(llvm::CallInst &marker);

  llvm::Function *function_;
  llvm::WeakVH id_;
  llvm::CallBase *object_ = nullptr;
  llvm::WeakVH marker_;  // After the split, its arguments show what LLVM has decided.
  llvm::SmallVector<llvm::Type *> types_;  // Of the slots or the fields.
  bool isTyped_ = true;
  llvm::GlobalVariable *distance_ = nullptr;  // Stands for that from the first slot to the lowest.
};

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_COROUTINES_FRAME_H_
