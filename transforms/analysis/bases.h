// The base of each derived pointer in a function: the reference from which it is computed.

#ifndef TENURE_TRANSFORMS_ANALYSIS_BASES_H_
#define TENURE_TRANSFORMS_ANALYSIS_BASES_H_

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Instruction.h"
#include "llvm/IR/ValueHandle.h"

namespace tenure {

// Whether `value` is computed from its first operand, and belongs to the same object.
bool isStep(const llvm::Value &value);

// Whether the references in `value` are some of its operands'.
bool isChoice(const llvm::Value &value);

// Each getelementptr that gives a reference.
llvm::SmallVector<llvm::Instruction *> offsetsIn(llvm::Function &function);

class Bases {
 public:
  // Takes these for derived pointers, with each step and choice that follows from them.
  void add(llvm::ArrayRef<llvm::Instruction *> sources);

  // States the base of a derived pointer that is neither. Such a one otherwise has a null base.
  void set(llvm::Value &derived, llvm::Value &base);

  // In the order in which they were added.
  llvm::ArrayRef<llvm::Value *> derived() const { return derived_.getArrayRef(); }

  // The value itself, unless it is derived. A choice among pointers has the same choice among their
  // bases as its own, so this may add instructions.
  llvm::Value *of(llvm::Value *value);

  // Removes the added choices that have only one outcome. Bases must then be asked for again.
  void simplify();

 private:
  llvm::Value *begin(llvm::Value *value);

  llvm::SmallSetVector<llvm::Value *, 16> derived_;
  llvm::DenseMap<llvm::Value *, llvm::WeakTrackingVH> bases_;
  llvm::SmallVector<llvm::Instruction *> choices_;
  size_t finished_ = 0;  // The later choices still have their originals' operands.
};

// Replaces each of these phis and selects that has one outcome by that, until none is left.
void foldTrivialChoices(llvm::ArrayRef<llvm::Instruction *> choices);

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_ANALYSIS_BASES_H_
