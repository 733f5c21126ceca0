// Finding the object that holds a slot, for a collector whose barriers take it.

#ifndef TENURE_TRANSFORMS_LOWER_HOLDERS_H_
#define TENURE_TRANSFORMS_LOWER_HOLDERS_H_

#include "collector/description.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"
#include "transforms/ir/diagnostics.h"

namespace tenure {

class Holders {
 public:
  // It refuses each pointer into an object that leaves the function.
  Holders(llvm::Function &function, const Description &collector, Reporter &reporter);

  // The start of the object that `slot` is in, with no tag. Null if `slot` comes from a number or
  // from native code.
  llvm::Value *of(llvm::IRBuilderBase &builder, llvm::Value *slot);

 private:
  void addAll(llvm::ArrayRef<llvm::Instruction *> sources);  // With what is computed from them.
  llvm::Value *startOf(llvm::Value *pointer);

  const Description &collector_;
  llvm::SmallSetVector<llvm::Value *, 16> offset_;  // All that may not be an object's start.
  llvm::DenseMap<llvm::Value *, llvm::Value *> starts_;
  llvm::SmallVector<llvm::Instruction *> unfinished_;
};

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_LOWER_HOLDERS_H_
