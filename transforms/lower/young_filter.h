// The inline part of a generational write barrier.

#ifndef TENURE_TRANSFORMS_LOWER_YOUNG_FILTER_H_
#define TENURE_TRANSFORMS_LOWER_YOUNG_FILTER_H_

#include "collector/description.h"
#include "llvm/IR/IRBuilder.h"

namespace tenure {

// How much of the filter is inline. The rest is in a helper.
enum class InlineTests { kNone, kSlot, kSlotAndValue };

// Chooses that for each store of a function, before any of them has its barrier.
class FilterChoice {
 public:
  FilterChoice(llvm::Function &function, const Description &collector);
  InlineTests of(const llvm::Instruction &store) const {
    return byBlock_.lookup(store.getParent());
  }

 private:
  llvm::DenseMap<const llvm::BasicBlock *, InlineTests> byBlock_;
};

// Adds the inline tests for an old `slot` and a young `value`, which is a reference or a word.
// Returns what to call in the place of the barrier `name`, where it leaves `builder`.
llvm::StringRef filterOldToYoung(llvm::IRBuilderBase &builder, llvm::StringRef name,
                                 llvm::Value *slot, llvm::Value *value, InlineTests tests,
                                 const Description &collector);

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_LOWER_YOUNG_FILTER_H_
