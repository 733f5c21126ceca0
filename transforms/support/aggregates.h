// The references inside an aggregate value.

#ifndef TENURE_TRANSFORMS_SUPPORT_AGGREGATES_H_
#define TENURE_TRANSFORMS_SUPPORT_AGGREGATES_H_

#include "llvm/ADT/SmallVector.h"
#include "llvm/IR/Type.h"

namespace tenure {

// The indices of an extractvalue.
using Path = llvm::SmallVector<unsigned, 2>;

// Splitting an aggregate takes code for each of its references at each use.
inline constexpr uint64_t kMaxReferencesInValue = 256;

// The path to each reference, or vector of references, in a value of `type`. It stops after one
// more than kMaxReferencesInValue.
llvm::SmallVector<Path> referencePaths(llvm::Type *type);

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_SUPPORT_AGGREGATES_H_
