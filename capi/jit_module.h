// What the C API's JIT must know of a module after ORC has taken it.

#ifndef TENURE_CAPI_JIT_MODULE_H_
#define TENURE_CAPI_JIT_MODULE_H_

#include <string>

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/Module.h"

namespace tenure::capi {

struct Definition {
  std::string type;        // As TenureSymbol has it.
  std::string whyManaged;  // Why native code cannot call it, or "".
  bool isLayout = false;
};

struct Symbols {
  explicit Symbols(const llvm::Module &module);

  llvm::StringMap<Definition> defined;
  llvm::StringSet<> imported;
};

// Replaces the module's list of constructors by one function `name` that calls them in order.
// Returns false if there are none. ORC would run those of all modules at once, and drop all if one
// fails.
bool gatherConstructors(llvm::Module &module, const std::string &name);

}  // namespace tenure::capi

#endif  // TENURE_CAPI_JIT_MODULE_H_
