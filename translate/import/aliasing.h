// Finds whether upstream can take a module's facts about aliasing unchanged.
//
// Upstream makes its nodes anew, and one type or scope in two nodes would be two. So it gets all of
// a module's tags or none, and likewise for the scopes.

#ifndef TENURE_TRANSLATE_IMPORT_ALIASING_H_
#define TENURE_TRANSLATE_IMPORT_ALIASING_H_

#include "llvm/IR/Module.h"

namespace tenure::importing {

// Whether each `!tbaa` is in the form that upstream writes.
bool hasPlainTbaa(const llvm::Module &module);

// The same for each `!alias.scope` and `!noalias`, which must also be where MLIR can hold them.
bool hasPlainScopes(const llvm::Module &module);

}  // namespace tenure::importing

#endif  // TENURE_TRANSLATE_IMPORT_ALIASING_H_
