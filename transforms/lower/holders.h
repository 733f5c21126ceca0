// Finding the object that holds a slot, for a collector whose barriers take it.

#ifndef TENURE_TRANSFORMS_LOWER_HOLDERS_H_
#define TENURE_TRANSFORMS_LOWER_HOLDERS_H_

#include "collector/description.h"
#include "llvm/IR/IRBuilder.h"
#include "transforms/analysis/bases.h"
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
  const Description &collector_;
  Bases bases_;
};

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_LOWER_HOLDERS_H_
