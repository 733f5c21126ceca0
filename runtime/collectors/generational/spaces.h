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
  bool needsRemembering(Word slot, Word target) const {
    return !youngLines.contains(slot) && isYoung(target);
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

  // Must see each object that enters the old generation or moves in it, unless its layout has no
  // flags.
  void noteOld(Object object);

  // Makes the remembered set again from the old objects themselves.
  void rebuildRemembered();

  // The kind that a remembered slot has now. That takes a search only near an object that has other
  // slots than plain references.
  SlotKind kindOfOldSlot(Word slot) const {
    return nearUnusualSlots(slot) ? holderOf(slot).currentKindOf(slot) : SlotKind::kReference;
  }

  Nursery nursery;
  RegionSpace regions;
  YoungLines youngLines{regions};
  LargeSpace large;
  RememberedSet remembered;

 private:
  bool &nearUnusualSlots(Word address) const {
    return nearUnusualSlots_[(address - old().start) / RegionSpace::kRegionSize];
  }

  bool *nearUnusualSlots_ = nullptr;
};

}  // namespace tenure

#endif  // TENURE_RUNTIME_COLLECTORS_GENERATIONAL_SPACES_H_
