// Cutting a counted loop into strips, so that something can be done between them.

#ifndef TENURE_TRANSFORMS_LOWER_STRIP_MINING_H_
#define TENURE_TRANSFORMS_LOWER_STRIP_MINING_H_

#include <optional>

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/Instructions.h"

namespace tenure {

inline constexpr unsigned kStripLength = 1024;

// A loop whose one latch leaves it when a counter, after its step, equals an invariant.
struct CountedLoop {
  llvm::BasicBlock *header;
  llvm::BranchInst *latch;
  llvm::PHINode *counter;
  int64_t step;
  unsigned endOperand;  // Of the latch's comparison.
};

std::optional<CountedLoop> asCountedLoop(const llvm::Loop &loop, llvm::ScalarEvolution &evolution);

// The loop's body stays as it is. Returns the branch that starts each strip but the first.
llvm::Instruction &stripMine(const CountedLoop &loop);

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_LOWER_STRIP_MINING_H_
