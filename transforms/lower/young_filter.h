// The inline part of a generational write barrier.

#ifndef TENURE_TRANSFORMS_LOWER_YOUNG_FILTER_H_
#define TENURE_TRANSFORMS_LOWER_YOUNG_FILTER_H_

#include "collector/description.h"
#include "llvm/IR/IRBuilder.h"

namespace tenure {

// Leaves `builder` where `slot` may be old, and returns what to call there in the place of the
// barrier `name`. That gets `value`, a reference or a word, only if it may be young.
llvm::StringRef filterOldToYoung(llvm::IRBuilderBase &builder, llvm::StringRef name,
                                 llvm::Value *slot, llvm::Value *value, bool isInLoop,
                                 const Description &collector);

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_LOWER_YOUNG_FILTER_H_
