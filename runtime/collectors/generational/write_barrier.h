// The slow path of the write barrier, which runs after the store.
//
// It keeps two invariants, each of which holds in every pause:
// - A slot of an old object that points to a young one is in `remembered`.
// - While there are marks, a scanned object's slot is in `dirty` unless its target is marked or on
//   the work list. If the target is evacuating, the slot is in `dirty` or has been recorded. This
//   is an incremental-update barrier. Every other place that holds a reference is a root, and
//   marking ends only in a pause that has read all roots and all dirty slots.
//
// So overwriting a reference, or reading a weak one, needs no barrier.
//
// It needs no fence either, even while a BackgroundMarker runs. A mark is never taken back, so a
// stale one only has a slot logged in vain. But a holder that looks unscanned may not be, so the
// slots of the regions are then all taken to be scanned. That thread scans a large object only once
// a pause has shown its mark to every thread.

#ifndef TENURE_RUNTIME_COLLECTORS_GENERATIONAL_WRITE_BARRIER_H_
#define TENURE_RUNTIME_COLLECTORS_GENERATIONAL_WRITE_BARRIER_H_

#include "runtime/collectors/generational/spaces.h"

namespace tenure {

// Whether marking may have read `slot`. That need not be in an object, as for a masked store.
inline bool mayBeScanned(const Spaces &spaces, Word slot) {
  if (spaces.regions.extent().isCommitted(slot))
    return spaces.isMarkedBesideProgram || spaces.regions.tables().regions[slot].markedBytes != 0;
  return spaces.large.isInRun(slot) && spaces.large.isMarked(slot);
}

// True only if `target` is the start of an object that is marked, and will stay where it is.
inline bool isSettled(const Spaces &spaces, Word target) {
  Object object(target);
  const RegionTables &tables = spaces.regions.tables();
  return spaces.regions.extent().isCommitted(object.headerAddress()) &&
         tables.marks.testShared(object.headerAddress()) && !tables.isEvacuating(object);
}

struct StoreEffect {
  bool isYoung;
  bool isDirty;
};

// `target` is any address in the heap. `isScanned` is mayBeScanned, while there are marks.
[[gnu::always_inline]] inline StoreEffect effectOf(const Spaces &spaces, bool isScanned,
                                                   Word target) {
  bool isYoung = spaces.isYoung(target);
  return {isYoung, isScanned && (isYoung || !isSettled(spaces, target))};
}

// isSlot() says whether the layout allows a reference there. Returns whether the remembered set has
// grown.
template <typename IsSlot>
[[gnu::always_inline]] inline bool logStore(Spaces &spaces, Word slot, Word target,
                                            IsSlot &&isSlot) {
  if (spaces.youngLines.contains(slot)) return false;
  auto [isYoung, isDirty] = effectOf(spaces, spaces.hasMarks && mayBeScanned(spaces, slot), target);
  if ((!isYoung && !isDirty) || !isSlot()) return false;
  if (isDirty) spaces.dirty.add(slot);
  return isYoung && spaces.remembered.add(slot);
}

inline void prefetchForStore(const Spaces &spaces, Word slot, Word target) {
  if (spaces.nursery.range().contains(target)) {
    spaces.remembered.prefetch(slot);
  } else if (spaces.hasMarks) {
    __builtin_prefetch(&spaces.regions.tables().marks.groupOf(target));
  }
  if (spaces.hasMarks) spaces.dirty.prefetch(slot);
}

inline bool logStore(Spaces &spaces, Word slot, Word target) {
  return logStore(spaces, slot, target, [] { return true; });
}

}  // namespace tenure

#endif  // TENURE_RUNTIME_COLLECTORS_GENERATIONAL_WRITE_BARRIER_H_
