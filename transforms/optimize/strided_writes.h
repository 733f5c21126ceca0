// The writes of a loop that together cover one unbroken range of memory.

#ifndef TENURE_TRANSFORMS_OPTIMIZE_STRIDED_WRITES_H_
#define TENURE_TRANSFORMS_OPTIMIZE_STRIDED_WRITES_H_

#include "llvm/Analysis/LoopAnalysisManager.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"

namespace tenure {

// A store, memcpy or memset that runs once in each iteration, at evenly spaced addresses.
struct StridedWrite {
  llvm::Instruction *writer;
  llvm::Instruction *reader;  // The load or the memcpy itself. Null for a fill.
  const llvm::SCEVAddRecExpr *to;
  const llvm::SCEVAddRecExpr *from;
  llvm::Value *byte;  // For a fill.
  const llvm::SCEV *size;
  llvm::Type *type;  // What is stored. Null for an intrinsic.
  llvm::Align toAlignment;
  llvm::Align fromAlignment;
  bool isAtomic;
  bool isVolatile;
};

// Writes that lie side by side, in order of address, and fill the loop's stride exactly: one store,
// or one for each field of a record. All copy from the same distance, or all fill with the same
// byte.
struct WriteGroup {
  llvm::SmallVector<StridedWrite, 1> writes;
  const llvm::SCEV *size;  // The bytes in one iteration.
  bool isBackwards;

  const StridedWrite &first() const { return writes.front(); }
};

llvm::SmallVector<WriteGroup, 1> findWriteGroups(llvm::Loop &loop,
                                                 llvm::LoopStandardAnalysisResults &results);

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_OPTIMIZE_STRIDED_WRITES_H_
