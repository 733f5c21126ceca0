// Compares two LLVM modules, as a round trip through MLIR should leave them.

#ifndef TENURE_TRANSLATE_COMPARE_H_
#define TENURE_TRANSLATE_COMPARE_H_

#include <string>
#include <vector>

#include "llvm/IR/Module.h"

namespace tenure {

struct Difference {
  std::string where;  // A symbol, a type or a property of the module.
  // Lines of LLVM IR. One of the two may be empty. If metadata nodes differ, each has the line that
  // leads to its node, and then the node.
  std::vector<std::string> before;
  std::vector<std::string> after;
};

llvm::raw_ostream &operator<<(llvm::raw_ostream &out, const Difference &difference);

// Everything that LLVM prints is compared, except:
//   - the names of values and blocks, and the order of symbols, blocks and phis' entries;
//   - unreachable blocks, and blocks that only lead on to another, with their locations;
//   - whether an operation on constants, a cast to the same type or a phi of one value is folded;
//   - intrinsics' declarations that are unused, and the attributes that their names imply;
//   - the numbers of metadata nodes, and the order of module flags.
// The modules are ones that readLlvm would take, in different contexts, where their structs can
// have the same names.
std::vector<Difference> compareModules(const llvm::Module &before, const llvm::Module &after);

}  // namespace tenure

#endif  // TENURE_TRANSLATE_COMPARE_H_
