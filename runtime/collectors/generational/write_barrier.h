// The slow path of the write barrier, which runs after the store.
//
// It keeps two invariants, each of which holds at every safepoint:
// - A slot of an old object that points to a young one is in `remembered`.
// - While there are marks, a scanned object's slot is in `dirty` unless its target is marked or on
//   the work list. If the target is evacuating, the slot is in `dirty` or has been recorded. This
//   is an incremental-update barrier. Every other place that holds a reference is a root, and
//   marking ends only in a pause that has read all roots and all dirty slots.
//
// So overwriting a reference, or reading a weak one, needs no barrier. The mark of a live object
// changes only while the world is stopped, so reading it here needs no fence.

#ifndef TENURE_RUNTIME_COLLECTORS_GENERATIONAL_WRITE_BARRIER_H_
#define TENURE_RUNTIME_COLLECTORS_GENERATIONAL_WRITE_BARRIER_H_

#include "runtime/collectors/generational/spaces.h"

namespace tenure {

// Whether marking may have read `slot`. That need not be in an object, as for a masked store.
inline bool mayBeScanned(const Spaces &spaces, Word slot) {
  if (spaces.regions.extent().isCommitted(slot))
    return spaces.regions.tables().regions[slot].markedBytes != 0;
  return spaces.large.isInRun(slot) && spaces.large.isMarked(slot);
}

// True only if `target` is the start of an object that is marked, and will stay where it is.
inline bool isSettled(const Spaces &spaces, Word target) {
  Object object(target);
  const RegionTables &tables = spaces.regions.tables();
  return spaces.regions.extent().isCommitted(object.headerAddress()) &&
         tables.marks.testShared(object.headerAddress()) && !tables.isEvacuating(object);
}

// `target` is any address in the heap. isSlot() says whether the layout allows a reference there.
template <typename IsSlot>
[[gnu::always_inline]] inline void logStore(Spaces &spaces, Word slot, Word target,
                                            IsSlot &&isSlot) {
  if (spaces.youngLines.contains(slot)) return;
  bool isYoung = spaces.isYoung(target);
  bool isDirty =
      spaces.hasMarks && mayBeScanned(spaces, slot) && (isYoung || !isSettled(spaces, target));
  if ((!isYoung && !isDirty) || !isSlot()) return;
  if (isYoung) spaces.remembered.add(slot);
  if (isDirty) spaces.dirty.add(slot);
}

inline void logStore(Spaces &spaces, Word slot, Word target) {
  logStore(spaces, slot, target, [] { return true; });
}

}  // namespace tenure

#endif  // TENURE_RUNTIME_COLLECTORS_GENERATIONAL_WRITE_BARRIER_H_
