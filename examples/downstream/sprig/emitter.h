// Turns Sprig's trees into functions of the gc dialect.

#ifndef SPRIG_EMITTER_H_
#define SPRIG_EMITTER_H_

#include <set>

#include "sprig/reader.h"
#include "sprig/values.h"

namespace sprig {

using Names = std::set<std::string>;

// The globals that the top-level `forms` define.
Names namesDefinedBy(llvm::ArrayRef<Node> forms);

struct Emitted {
  bool isValid = true;  // If not, the errors have gone to the MLIR context.
  bool makesClosures = false;
};

// Adds the function `entry`, which evaluates the top-level `forms` and gives the last one's value.
Emitted emitEntry(ValueBuilder &to, llvm::StringRef entry, llvm::ArrayRef<Node> forms,
                  const Names &globals);

}  // namespace sprig

#endif  // SPRIG_EMITTER_H_
