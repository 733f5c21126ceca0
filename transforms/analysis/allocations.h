// The size of an object, where its allocation shows that.

#ifndef TENURE_TRANSFORMS_ANALYSIS_ALLOCATIONS_H_
#define TENURE_TRANSFORMS_ANALYSIS_ALLOCATIONS_H_

#include <optional>

#include "llvm/IR/InstrTypes.h"

namespace tenure {

// An object with the words before it.
struct Cell {
  uint64_t size;
  uint64_t payloadSize;           // A multiple of the word's.
  std::optional<uint64_t> count;  // If the object has a tail.
};

// That of a call of tenure.alloc with a known layout and count, unless it is over-aligned or has
// 2^31 elements or more.
std::optional<Cell> constantCellOf(const llvm::CallBase &call);

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_ANALYSIS_ALLOCATIONS_H_
