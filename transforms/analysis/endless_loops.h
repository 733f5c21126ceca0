// The loops that need a poll which the optimizer has seen, because they may never end.

#ifndef TENURE_TRANSFORMS_ANALYSIS_ENDLESS_LOOPS_H_
#define TENURE_TRANSFORMS_ANALYSIS_ENDLESS_LOOPS_H_

#include "llvm/IR/CycleInfo.h"

namespace tenure {

// A call of tenure.safepoint that Tenure has added before the optimizer, and may take out again.
bool isOptionalPoll(const llvm::Instruction &instruction);

// Whether such a poll is worth its cost there: the cycle has no way out but to end the program, or
// it has a safepoint on some path, which hinders the optimizer as much.
bool deservesOptionalPoll(const llvm::Cycle &cycle);

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_ANALYSIS_ENDLESS_LOOPS_H_
