// The parts of the generational heap, side by side in one reservation.

#ifndef TENURE_RUNTIME_COLLECTORS_GENERATIONAL_SPACES_H_
#define TENURE_RUNTIME_COLLECTORS_GENERATIONAL_SPACES_H_

#include "runtime/collectors/generational/large_space.h"
#include "runtime/collectors/generational/nursery.h"
#include "runtime/collectors/generational/region_space.h"
#include "runtime/collectors/generational/remembered_set.h"
#include "runtime/heap/settings.h"

namespace tenure {

class Spaces {
 public:
  void init(Settings &settings);

  Range old() const { return Range::between(regions.range().start, large.range().end()); }
  Range all() const { return Range::between(nursery.range().start, old().end()); }
  size_t oldFootprint() const { return regions.footprint() + large.footprint(); }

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

  // The kind of an old object's reference slot. That takes a search only near an object that has
  // interior slots.
  SlotKind kindOfOldSlot(Word slot) const {
    bool isInterior = nearInteriorSlots(slot) && holderOf(slot).kindOf(slot) == SlotKind::kInterior;
    return isInterior ? SlotKind::kInterior : SlotKind::kReference;
  }

  Nursery nursery;
  RegionSpace regions;
  LargeSpace large;
  RememberedSet remembered;

 private:
  bool &nearInteriorSlots(Word address) const {
    return nearInteriorSlots_[(address - old().start) / RegionSpace::kRegionSize];
  }

  bool *nearInteriorSlots_ = nullptr;
};

}  // namespace tenure

#endif  // TENURE_RUNTIME_COLLECTORS_GENERATIONAL_SPACES_H_
