// Finds out whether a module holds references as integers, and gives it the traits for that.

#ifndef TENURE_TRANSFORMS_VERIFY_FIND_WORDS_H_
#define TENURE_TRANSFORMS_VERIFY_FIND_WORDS_H_

#include "collector/description.h"
#include "llvm/IR/Module.h"

namespace tenure {

// Errors go to the module's context.
void findWordTypes(llvm::Module &module, const Description &collector);

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_VERIFY_FIND_WORDS_H_
