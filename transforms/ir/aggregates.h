// The references inside an aggregate value.

#ifndef TENURE_TRANSFORMS_IR_AGGREGATES_H_
#define TENURE_TRANSFORMS_IR_AGGREGATES_H_

#include "llvm/ADT/SmallVector.h"
#include "llvm/IR/IRBuilder.h"

namespace tenure {

// The indices of an extractvalue.
using Path = llvm::SmallVector<unsigned, 2>;

// Splitting an aggregate takes code for each of its references at each use.
inline constexpr uint64_t kMaxReferencesInValue = 256;

// The path to each reference, or vector of references, in a value of `type`. It stops after one
// more than kMaxReferencesInValue.
llvm::SmallVector<Path> referencePaths(llvm::Type *type);

// Each reference in `value`, as a value of its own.
llvm::SmallVector<llvm::Value *> extractReferences(llvm::IRBuilderBase &builder,
                                                   llvm::Value *value);

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_IR_AGGREGATES_H_
