// The C library's copies and fills, as the intrinsics that the later passes know.

#ifndef TENURE_TRANSFORMS_VERIFY_MEMORY_INTRINSICS_H_
#define TENURE_TRANSFORMS_VERIFY_MEMORY_INTRINSICS_H_

#include "llvm/IR/Function.h"

namespace tenure {

// Replaces calls of memcpy, memmove, memset and their variants.
void useMemoryIntrinsics(llvm::Function &function);

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_VERIFY_MEMORY_INTRINSICS_H_
