// The values that may be references in disguise, in a module that uses words (ir/traits.h).

#ifndef TENURE_TRANSFORMS_ANALYSIS_WORDS_H_
#define TENURE_TRANSFORMS_ANALYSIS_WORDS_H_

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"

namespace tenure {

// Whether `type` has room for a word that is not of a reference's type.
bool hasRoomForWord(llvm::Type *type);

// After the optimizer, no type says which integer is a union. So a value counts if it may be a copy
// of what was loaded, passed in or cast from a reference, at most with its tag bits changed or an
// offset added, and if it may go on to memory, a call, a return or a reference. A product does not.
llvm::SmallSetVector<llvm::Value *, 16> findWords(llvm::Function &function);

// Calls `visit` with each aligned word of `value` that is not of a reference's type, as an i64.
void forEachWord(llvm::IRBuilderBase &builder, llvm::Value *value,
                 llvm::function_ref<void(uint64_t offset, llvm::Value *word)> visit);

// Whether `address`, a cast of a reference, is only given the high bits of a NaN box.
bool isBoxing(const llvm::Value &address);

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_ANALYSIS_WORDS_H_
