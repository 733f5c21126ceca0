// The values of a function that may point into one of its stack slots.

#ifndef TENURE_TRANSFORMS_ANALYSIS_SLOT_POINTERS_H_
#define TENURE_TRANSFORMS_ANALYSIS_SLOT_POINTERS_H_

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Value.h"

namespace tenure {

// `slot` itself, and all that carries its address: offsets, casts, choices, aggregates, and the
// loads of the local variables that any of those is stored in.
llvm::SmallSetVector<llvm::Value *, 16> pointersInto(llvm::Value &slot);

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_ANALYSIS_SLOT_POINTERS_H_
