// What the C API's JIT must know of a module after ORC has taken it, and what it changes before.

#ifndef TENURE_CAPI_JIT_MODULE_H_
#define TENURE_CAPI_JIT_MODULE_H_

#include <string>

#include "llvm/ADT/StringMap.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"

namespace tenure::capi {

struct Definition {
  std::string type;          // As TenureSymbol has it.
  std::string whyNoAddress;  // Why native code cannot use it, with the remedy, or "".
  bool isLayout = false;
};

struct Import {
  std::string type;
  bool isCalledAsManaged = false;
};

struct Symbols {
  explicit Symbols(const llvm::Module &module);

  llvm::StringMap<Definition> defined;
  llvm::StringMap<Import> imported;
};

// Refuses what ORC would drop, or fail on with no word of the cause.
llvm::Error checkForJit(const llvm::Module &module);

// Turns each weak definition that the JIT has already into a declaration, and refuses any other
// second definition. Layouts stay: the JIT gives all those of one name the same address.
llvm::Error yieldToEarlier(llvm::Module &module,
                           llvm::function_ref<bool(llvm::StringRef)> isDefined);

// Replaces the module's list of constructors by one function `name` that calls them in order.
// Returns false if there are none. ORC would run those of all modules at once, and drop all if one
// fails.
bool gatherConstructors(llvm::Module &module, const std::string &name);
using Constructors = void(int count, char **arguments, char **environment);

}  // namespace tenure::capi

#endif  // TENURE_CAPI_JIT_MODULE_H_
