// What the plugin says of unions, variants and boxed words, which clang's types do not show.

#ifndef TENURE_TRANSFORMS_C_WORDS_H_
#define TENURE_TRANSFORMS_C_WORDS_H_

#include "llvm/IR/Module.h"

namespace tenure {

// If `text` is about those, gives the module its trait and returns true.
bool takeWordsAnnotation(llvm::GlobalValue &subject, llvm::StringRef text);

// Removes the calls that clang makes for each use of a member that has TENURE_WHEN.
void dropMemberAnnotations(llvm::Module &module);

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_C_WORDS_H_
