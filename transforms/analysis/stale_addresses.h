// Where the address of an object is used after the object may have moved.

#ifndef TENURE_TRANSFORMS_ANALYSIS_STALE_ADDRESSES_H_
#define TENURE_TRANSFORMS_ANALYSIS_STALE_ADDRESSES_H_

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "transforms/analysis/addresses.h"

namespace tenure {

// Whether the user of `use` accesses memory through that address, makes a reference of it, or
// passes it on as a raw pointer.
bool isUsedAsAddress(const llvm::Use &use, const Description &collector);

// An address goes stale where a value that carries it is live across a safepoint, and all that is
// computed from that value is stale too. A loop's back edge counts, since a poll may go there.
class StaleAddresses {
 public:
  StaleAddresses(const llvm::Function &function, const AddressFlow &flow);

  // A safepoint, or the branch of a back edge, that makes this use stale.
  const llvm::Instruction *findSafepoint(const llvm::Use &use);

  // The same, if `use` is subtracted from an address that is not stale, or that one from it.
  const llvm::Instruction *findInDifference(const llvm::Use &use);

 private:
  const llvm::Instruction *between(const llvm::Use &use) const;

  const AddressFlow &flow_;
  // The last safepoint before each instruction, in the same block.
  llvm::DenseMap<const llvm::Instruction *, const llvm::Instruction *> lastBefore_;
  llvm::DenseSet<std::pair<const llvm::BasicBlock *, const llvm::BasicBlock *>> backEdges_;
  llvm::SmallPtrSet<const llvm::BasicBlock *, 4>
      pollingBranches_;  // These poll on all their edges.
  llvm::DenseSet<const llvm::Value *> fresh_;
};

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_ANALYSIS_STALE_ADDRESSES_H_
