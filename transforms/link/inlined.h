// Makes sure that the functions which a module has inlined from libraries are those that its calls
// would have reached.
//
// Only the linker and the loader know: an earlier archive, another image or --wrap may supply
// another definition. So the module still refers to each function, and refers only weakly to what
// is the library's own. The link then takes the same files as without inlining. A constructor
// compares each function with the library's own name for it, and stops the program if they differ.

#ifndef TENURE_TRANSFORMS_LINK_INLINED_H_
#define TENURE_TRANSFORMS_LINK_INLINED_H_

#include "llvm/IR/Module.h"

namespace tenure {

// The name under which the library with this hash exports something of its own.
std::string ownName(llvm::StringRef name, llvm::StringRef hash);
bool isLibrarysOwn(const llvm::GlobalValue &value);

struct Inlined {
  llvm::Function *function;
  std::string hash;
};

void checkInlinedOnLoad(llvm::Module &module, llvm::ArrayRef<Inlined> all);

// For after the optimizer, which would have to allow for null.
void weakenLibrarySymbols(llvm::Module &module);

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_LINK_INLINED_H_
