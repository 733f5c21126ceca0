// What is known of each region and object of the region space, in tables beside it.

#ifndef TENURE_RUNTIME_COLLECTORS_GENERATIONAL_REGION_TABLES_H_
#define TENURE_RUNTIME_COLLECTORS_GENERATIONAL_REGION_TABLES_H_

#include "runtime/heap/bitmap.h"
#include "runtime/object/object.h"

namespace tenure {

// Copies share the tables. The marking loop has one, since a store to a table cannot change that.
struct RegionTables {
  static constexpr size_t kRegionSize = 32 * kKiB;
  static constexpr size_t kLineSize = 256;

  struct Region {
    uint32_t markedBytes;  // Of the objects that have been scanned. The sweep takes this over.
    uint32_t liveBytes;    // As of the last sweep, or all of it once it has been allocated from.
    uint16_t incoming;     // While it is evacuating: the slots that are known to point into it.
    bool isInUse;
    bool isEvacuating;
    bool hasRetiredLines;
    bool sweepParity;  // It changes when the region is swept.
  };

  void cover(const Extent &extent) {
    regions.cover(extent);
    retiredLines.cover(extent);
    headers.cover(extent);
    marks.cover(extent);
  }

  bool isMarked(Object object) const { return marks.test(object.headerAddress()); }
  // A marker may meanwhile make it false.
  bool isEvacuating(Object object) const {
    return std::atomic_ref(regions[object.headerAddress()].isEvacuating)
        .load(std::memory_order_relaxed);
  }

  // Calls visit(Object) for each object in some whole regions.
  template <typename Visit>
  [[gnu::always_inline]] void forEachObject(Range range, Visit &&visit) const {
    headers.forEachSet(range, [&](Word header) { visit(Object(header + kWordSize)); });
  }

  SideTable<Region, kRegionSize> regions;
  SideTable<bool, kLineSize> retiredLines;
  Bitmap headers;  // Of the objects that the last marking found, and of those that came since.
  Bitmap marks;
};

}  // namespace tenure

#endif  // TENURE_RUNTIME_COLLECTORS_GENERATIONAL_REGION_TABLES_H_
