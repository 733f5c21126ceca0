// Where old objects of up to 8 KiB live.
//
// The space is made of regions, and regions of lines, after Blackburn and McKinley's Immix. Marking
// notes which lines hold live objects; allocation then bumps through the runs of free lines.
// Objects stay where they are, except in regions that were sparse at the last collection: marking
// moves their objects out, which frees them whole.

#ifndef TENURE_RUNTIME_COLLECTORS_GENERATIONAL_REGION_SPACE_H_
#define TENURE_RUNTIME_COLLECTORS_GENERATIONAL_REGION_SPACE_H_

#include "runtime/base/assertions.h"
#include "runtime/base/vector.h"
#include "runtime/collectors/generational/region_tables.h"

namespace tenure {

class RegionSpace {
 public:
  static constexpr size_t kRegionSize = RegionTables::kRegionSize;
  static constexpr size_t kLineSize = RegionTables::kLineSize;
  static constexpr size_t kMaxCellSize = 8 * kKiB;
  // An object that was born in young lines may be larger.
  static constexpr size_t kMaxYoungCellSize = 16 * kKiB;

  void init(Range range);

  const Range &range() const { return range_; }

  // The size of the regions that are in use.
  size_t footprint() const {
    return (regionCount_ - freeRegions_.size() - retiredRegions_) * kRegionSize;
  }

  // Gives memory that is not zeroed. It needs the world's lock.
  Word allocate(size_t size) {
    TENURE_ASSERT(size <= kMaxYoungCellSize && size % kWordSize == 0);
    if (size > hole_.limit - hole_.cursor) [[unlikely]] {
      return allocateSlowly(size);
    }
    return std::exchange(hole_.cursor, hole_.cursor + size);
  }

  // Makes a new object known to find.
  void add(Object object) {
    TENURE_ASSERT(!marking_ && !headers_.test(object.headerAddress()));
    headers_.set(object.headerAddress());
  }

  bool has(Object object) const { return headers_.test(object.headerAddress()); }

  // For YoungLines: a run of free lines, or else a whole region. What it does not use comes back.
  Range takeHole(bool mayBePartial);
  void giveBack(Range lines) { regionOf(lines.start).liveBytes -= lines.size; }

  // Makes an object in such a hole old, and marks its lines. Returns its size.
  size_t adopt(Object object) {
    add(object);
    Range cell = object.cell();
    std::fill(&lineOf(cell.start), &lineOf(cell.end() - 1) + 1, 1);
    return cell.size;
  }
  bool isLineInUse(Word address) const { return lineOf(address); }

  // No other object ever gets the lines of this one. A region that has only such lines left goes
  // back to the system.
  void retire(Object object);

  // The object that `address` points into or one past, if any.
  Object find(Word address) const;

  // Visits each object, live or not yet swept.
  template <typename Visit>
  void forEachObject(Visit &&visit) const {
    for (Word group = range_.start; group != usedRange().end(); group += Bitmap::kGroupSize) {
      for (Word bits = headers_.groupOf(group); bits != 0; bits &= bits - 1) {
        visit(Object(group + (std::countr_zero(bits) + 1) * kWordSize));
      }
    }
  }

  // Regions are evacuated if they are less than `occupancy` full, the sparsest first, for as long
  // as their objects fit in `headroom` bytes.
  void beginMarking(double occupancy, size_t headroom);

  // Valid until the next sweep.
  const RegionTables &tables() const { return tables_; }

  // Frees what was not retained, and returns the size of what was.
  size_t sweep();

  // Returns free regions to the system, all but the lowest `size` bytes of them.
  void trim(size_t size);

 private:
  using Region = RegionTables::Region;

  struct Hole {
    Word cursor = 0;
    Word limit = 0;
  };

  Region &regionOf(Word address) const { return tables_.regions[address]; }
  uint8_t &lineOf(Word address) const { return tables_.lines[address]; }
  Range usedRange() const { return {range_.start, regionCount_ * kRegionSize}; }

  size_t markedLines(Word region) const;
  void keepRetiredLines(Word region);
  Word allocateSlowly(size_t size);
  Hole nextHole();
  Hole takeFreeRegion();

  Hole hole_;
  Hole overflow_;     // For objects that are too long for the current hole.
  Range unsearched_;  // The rest of the region that `hole_` is in.
  Range range_;
  size_t regionCount_ = 0;  // Later regions have never been used.
  size_t retiredRegions_ = 0;
  bool marking_ = false;
  bool hasRetiredLines_ = false;
  SideTable<bool, kLineSize> retiredLines_;
  RegionTables tables_;
  Bitmap headers_;
  Vector<Word> freeRegions_;  // Both with the lowest address last.
  Vector<Word> regionsWithHoles_;
};

}  // namespace tenure

#endif  // TENURE_RUNTIME_COLLECTORS_GENERATIONAL_REGION_SPACE_H_
