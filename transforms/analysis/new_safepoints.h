// Where a pass may put a safepoint that the program did not have.

#ifndef TENURE_TRANSFORMS_ANALYSIS_NEW_SAFEPOINTS_H_
#define TENURE_TRANSFORMS_ANALYSIS_NEW_SAFEPOINTS_H_

#include "llvm/IR/Instruction.h"

namespace tenure {

// Whether a collection just before `point` would break nothing that the function has done since its
// last safepoint: it has taken no object's address, and made no write for which `matters` holds.
// Writes to its own stack slots never do. After a long search the answer is no.
bool mayAddSafepointBefore(llvm::Instruction &point,
                           llvm::function_ref<bool(const llvm::Instruction &)> matters);

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_ANALYSIS_NEW_SAFEPOINTS_H_
