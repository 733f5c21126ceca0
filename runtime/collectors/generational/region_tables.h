// What is known of each region, line and object of the region space, in tables beside it.

#ifndef TENURE_RUNTIME_COLLECTORS_GENERATIONAL_REGION_TABLES_H_
#define TENURE_RUNTIME_COLLECTORS_GENERATIONAL_REGION_TABLES_H_

#include "runtime/base/assertions.h"
#include "runtime/heap/bitmap.h"
#include "runtime/object/object.h"

namespace tenure {

// Copies share the tables. The marking loop has one, since a store to a table cannot change that.
struct RegionTables {
  static constexpr size_t kRegionSize = 32 * kKiB;
  static constexpr size_t kLineSize = 256;

  struct Region {
    uint32_t liveBytes;  // As of the last marking, plus what was offered for allocation since.
    bool evacuating;
    bool hasRetiredLines;
    bool resident;  // Whether it takes memory while it is free.
  };

  void cover(Range range) {
    regions.cover(range);
    lines.cover(range);
    marks.cover(range);
  }

  bool isMarked(Object object) const { return marks.test(object.headerAddress()); }
  void mark(Object object) const { marks.set(object.headerAddress()); }
  bool isEvacuating(Object object) const { return regions[object.headerAddress()].evacuating; }

  // Keeps the memory of a marked object.
  void retain(Range cell) const {
    TENURE_ASSERT(cell.start / kRegionSize == (cell.end() - 1) / kRegionSize);
    regions[cell.start].liveBytes += cell.size;
    uint8_t *first = &lines[cell.start], *last = &lines[cell.end() - 1];
    *first = *last = 1;
    if (cell.size > kLineSize) [[unlikely]] {
      memset(first, 1, last - first);
    }
  }

  SideTable<Region, kRegionSize> regions;
  SideTable<uint8_t, kLineSize> lines;  // Whether a live object lies there.
  Bitmap marks;
};

}  // namespace tenure

#endif  // TENURE_RUNTIME_COLLECTORS_GENERATIONAL_REGION_TABLES_H_
