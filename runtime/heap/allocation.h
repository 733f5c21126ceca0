// Allocation by the runtime's functions, and what happens when the heap is full.

#ifndef TENURE_RUNTIME_HEAP_ALLOCATION_H_
#define TENURE_RUNTIME_HEAP_ALLOCATION_H_

#include "runtime/heap/collector.h"

namespace tenure {

// `frame` is that of the function which managed code has called. This may collect, call the
// program's handler, or end the program.
Object allocate(const void *frame, const TenureLayout &layout, uint64_t count,
                Placement placement = Placement::kMovable);

// A root for an argument of that function. Its caller has none.
class HeldReference {
 public:
  HeldReference(const void *frame, void *value)
      : index_(currentMutator.held.size()), onStack_(value) {
    KeepErrno keepErrno;
    currentMutator.held.push({addressOf(frame), addressOf(value)});
  }
  HeldReference(const HeldReference &) = delete;
  ~HeldReference() { currentMutator.held.truncate(&currentMutator.held[index_]); }

  Word get() const { return currentMutator.held[index_].value; }

 private:
  size_t index_;
  [[maybe_unused]] void *volatile onStack_;  // The root, for a collector that scans stacks.
};

}  // namespace tenure

#endif  // TENURE_RUNTIME_HEAP_ALLOCATION_H_
