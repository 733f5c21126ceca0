// A coroutine that LLVM has yet to split, and what lives across its suspensions.

#ifndef TENURE_TRANSFORMS_COROUTINES_COROUTINE_H_
#define TENURE_TRANSFORMS_COROUTINES_COROUTINE_H_

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Coroutines/CoroInstr.h"

namespace tenure {

struct Crossing {
  llvm::SmallSetVector<llvm::AnyCoroSuspendInst *, 4> suspends;  // Those that it is live across.
  llvm::SmallVector<llvm::Use *> uses;                           // All that may follow one.
  llvm::SmallPtrSet<const llvm::BasicBlock *, 8> liveIn;
};

class Coroutine {
 public:
  // Ends a basic block after each suspension and each end.
  explicit Coroutine(llvm::CoroBeginInst &begin);

  Crossing crossingOf(llvm::Value &value) const;

  // Whether the block is in a function that resumes it. What follows llvm.coro.end is not.
  bool mayBeResumed(const llvm::BasicBlock *block) const { return resumed_.contains(block); }

  // Whether a suspension may come after `start`, and before any instruction that `ends`.
  bool suspendsAfter(const llvm::Instruction &start,
                     llvm::function_ref<bool(const llvm::Instruction &)> ends) const;

  llvm::BasicBlock::iterator pointAfterDefinition(llvm::Value &value) const;

  // Has the verifier report this at `place`.
  void refuse(const llvm::Instruction &place, llvm::StringRef message) const;

  llvm::Function &function;
  llvm::CoroBeginInst &begin;
  llvm::CallBase *object = nullptr;  // Its call of tenure.alloc_frame, if its frame is collected.
  llvm::SmallVector<llvm::AnyCoroSuspendInst *> suspends;
  llvm::SmallVector<llvm::Instruction *> ends;

 private:
  llvm::DenseMap<const llvm::BasicBlock *, llvm::AnyCoroSuspendInst *> suspendIn_;
  llvm::SmallPtrSet<const llvm::BasicBlock *, 16> resumed_;
};

// Gives each use the value that `make` computes just before it.
void replaceEach(llvm::ArrayRef<llvm::Use *> uses,
                 llvm::function_ref<llvm::Value *(llvm::IRBuilderBase &)> make);

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_COROUTINES_COROUTINE_H_
