// Escape analysis: how long new objects can do without the heap.

#ifndef TENURE_TRANSFORMS_OPTIMIZE_ESCAPES_H_
#define TENURE_TRANSFORMS_OPTIMIZE_ESCAPES_H_

#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"
#include "transforms/analysis/allocations.h"

namespace tenure {

// A use of an object, or of a pointer that is computed from it.
struct ObjectUse {
  enum Kind {
    kAccess,    // The address of a load or a store.
    kHeader,    // tenure.layout, tenure.word or tenure.length.
    kNullTest,  // A comparison with null.
    kMerge,     // An input of another member of its web.
    kEscape,
  } kind;
  llvm::Use *use;
  std::optional<int64_t> offset;      // From the object's start, if it is constant.
  llvm::Instruction *point;           // The user, or the end of the block that a phi takes it from.
  llvm::BasicBlock *after = nullptr;  // The one of its member's `exits` that comes before it.
};

// An allocation, or a phi or a select of members and null.
struct Member {
  llvm::Instruction *value;
  llvm::SmallVector<ObjectUse> uses = {};
  llvm::SmallVector<llvm::BasicBlock *, 1> exits = {};  // At whose starts it goes to the heap.
};

// Objects of one layout and length that meet in phis and selects.
struct Web {
  llvm::CallBase *first;  // One of its allocations.
  Cell cell;
  llvm::SmallVector<Member, 1> members;
  bool hasNull = false;
};

// Whether an allocation is of a kind that could do without the heap, if its uses allow.
bool isElidable(const llvm::CallBase &call);

// Each of the allocations is in one of the results.
llvm::SmallVector<Web> findWebs(llvm::ArrayRef<llvm::CallBase *> allocations);
Web webOfOne(llvm::CallBase &allocation);

// Finds the uses and the exits of the members. Returns why they must stay as they are, or null.
const char *plan(Web &web, const llvm::DominatorTree &dominators);

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_OPTIMIZE_ESCAPES_H_
