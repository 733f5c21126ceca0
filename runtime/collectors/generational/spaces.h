// The parts of the generational heap, side by side in one reservation.

#ifndef TENURE_RUNTIME_COLLECTORS_GENERATIONAL_SPACES_H_
#define TENURE_RUNTIME_COLLECTORS_GENERATIONAL_SPACES_H_

#include "runtime/collectors/generational/large_space.h"
#include "runtime/collectors/generational/nursery.h"
#include "runtime/collectors/generational/region_space.h"
#include "runtime/collectors/generational/remembered_set.h"
#include "runtime/collectors/generational/young_lines.h"
#include "runtime/heap/settings.h"

namespace tenure {

class Spaces {
 public:
  void init(Settings &settings);

  Range old() const { return Range::between(regions.range().start, large.range().end()); }
  Range all() const { return Range::between(nursery.range().start, old().end()); }
  bool isCommitted(Word address) const { return reservation.isCommitted(address); }
  size_t oldFootprint() const {
    return regions.footprint() - youngLines.footprint() + large.footprint();
  }

  // New objects are in the nursery or in young lines, never in both.
  size_t youngBytes() const { return nursery.used() + youngLines.used(); }
  Range mayBeYoung() const { return Range::between(nursery.range().start, regions.range().end()); }

  // Whether an object that `address` points into or one past would be young.
  bool isYoung(Word address) const {
    return nursery.range().contains(address) || youngLines.contains(address - kWordSize);
  }
  Object findYoung(Word address) {
    return nursery.range().contains(address) ? nursery.find(address) : youngLines.find(address);
  }

  // The old object that `address` points into or one past, if any.
  Object findOld(Word address) const {
    return regions.range().contains(address - kWordSize) ? regions.find(address)
                                                         : large.find(address);
  }

  // The old object in which `slot` lies.
  Object holderOf(Word slot) const { return findOld(slot + kWordSize); }

  // Visits each old object that the last marking found, or that came since.
  template <typename Visit>
  void forEachOldObject(Visit &&visit) const {
    regions.forEachObject(visit);
    large.forEachObject(visit);
  }

  bool isMarked(Object object) const {
    return regions.range().contains(object.headerAddress())
               ? regions.tables().isMarked(object)
               : large.isMarked(object.headerAddress());
  }

  // Whether the system has room to promote that many bytes. Only under a limit on the process does
  // this ask in advance.
  bool tryToPrepare(size_t bytes) {
    return !isLimited_ || (regions.tryToPrepare(bytes) && large.tryToPrepare(bytes));
  }

  bool isLimited() const { return isLimited_; }

  // Sweeps about `bytes` of the old generation.
  bool isSwept() const { return regions.isSwept() && large.isSwept(); }
  void sweep(size_t bytes = SIZE_MAX);

  // Must see each object that enters the old generation or moves in it, unless its layout has no
  // flags.
  void noteOld(Object object);

  // Makes the remembered set again from the old objects themselves.
  void rebuildRemembered();

  // Drops the remembered slots whose objects have died or moved.
  void pruneRemembered();

  // The kind that a remembered slot has now. That takes a search only near an object that has other
  // slots than plain references.
  SlotKind kindOfOldSlot(Word slot) const {
    return nearUnusualSlots_[slot] ? holderOf(slot).currentKindOf(slot) : SlotKind::kReference;
  }

  Reservation reservation;
  Nursery nursery;
  RegionSpace regions;
  YoungLines youngLines{regions};
  LargeSpace large;

  // What write_barrier.h logs: the old slots that may point to young objects, and the slots that
  // marking must read again.
  RememberedSet remembered;
  RememberedSet dirty;

  // About how many slots single stores have added to the first since the last minor collection.
  std::atomic<size_t> newlyRemembered = 0;

  // During a marking in slices, and from its end to the next if that is partial.
  bool hasMarks = false;

  // Whether a BackgroundMarker may run until the next pause.
  bool isMarkedBesideProgram = false;

 private:
  SideTable<bool, RegionSpace::kRegionSize> nearUnusualSlots_;
  bool isLimited_ = false;
};

}  // namespace tenure

#endif  // TENURE_RUNTIME_COLLECTORS_GENERATIONAL_SPACES_H_
