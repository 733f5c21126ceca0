// The loops that need a poll which the optimizer has seen, because they may never end.

#ifndef TENURE_TRANSFORMS_ANALYSIS_ENDLESS_LOOPS_H_
#define TENURE_TRANSFORMS_ANALYSIS_ENDLESS_LOOPS_H_

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/CycleInfo.h"
#include "llvm/IR/Function.h"

namespace tenure {

// A call of tenure.safepoint that Tenure has added before the optimizer, and may take out again.
bool isOptionalPoll(const llvm::Instruction &instruction);

// Whether the cycle has no way out but to end the program, and its language does not promise that
// it takes one.
bool mayNeverReturn(const llvm::Cycle &cycle);

// Whether such a poll is worth its cost there: the cycle may never return, or it has a safepoint on
// some path that hinders the optimizer as much.
bool deservesOptionalPoll(const llvm::Cycle &cycle);

// The basic blocks that lie on some cycle that has none of `avoided`.
llvm::DenseSet<const llvm::BasicBlock *> findCyclesAvoiding(
    const llvm::Function &function, const llvm::SmallPtrSetImpl<const llvm::BasicBlock *> &avoided);

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_ANALYSIS_ENDLESS_LOOPS_H_
