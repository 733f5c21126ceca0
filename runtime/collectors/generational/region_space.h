// Where small old objects live.
//
// The space is made of regions, after Blackburn and McKinley's Immix. Allocation bumps through the
// holes between live objects, and then through free regions. Objects stay where they are, unless
// their region is sparse: moving them out frees it whole.

#ifndef TENURE_RUNTIME_COLLECTORS_GENERATIONAL_REGION_SPACE_H_
#define TENURE_RUNTIME_COLLECTORS_GENERATIONAL_REGION_SPACE_H_

#include "runtime/base/assertions.h"
#include "runtime/collectors/generational/free_regions.h"
#include "runtime/collectors/generational/holes.h"

namespace tenure {

class RegionSpace {
 public:
  static constexpr size_t kRegionSize = RegionTables::kRegionSize;
  static constexpr size_t kLineSize = RegionTables::kLineSize;
  // A region of larger objects could waste more than the large space does.
  static constexpr size_t kMaxCellSize = kRegionSize / 7;
  // Young lines have room for an object of this size, or more if it fits in its thread's buffer.
  static constexpr size_t kMaxYoungCellSize = 16 * kKiB;

  void init(Reservation &reservation, size_t size);

  const Extent &extent() const { return extent_; }
  const Range &range() const { return extent_.range(); }

  // A copy is good until the next endMarking.
  const RegionTables &tables() const { return tables_; }

  // The size of the regions that are in use, and of the holes that are known in them.
  size_t footprint() const { return regionsInUse_ * kRegionSize; }
  size_t holeBytes() const { return holes_.bytes(); }
  size_t residentFreeBytes() const { return free_.residentBytes(); }

  // Allocation ----------------------------------------------------------------------------------

  struct Hole {
    Word cursor = 0;
    Word limit = 0;
  };

  // Gives memory that is not zeroed. It needs the world's lock.
  Word allocate(size_t size) { return allocate(size, hole_); }

  // The same, for a loop that keeps a copy of hole() in registers, and puts it back afterwards.
  [[gnu::always_inline]] Word allocate(size_t size, Hole &copy) {
    TENURE_ASSERT(size <= kRegionSize && size % kWordSize == 0);
    if (size > copy.limit - copy.cursor) [[unlikely]] {
      hole_ = copy;
      Word memory = allocateSlowly(size);
      copy = hole_;
      return memory;
    }
    return std::exchange(copy.cursor, copy.cursor + size);
  }
  Hole &hole() { return hole_; }

  // Whether the system has room for that many bytes of objects, wherever they fit.
  bool tryToPrepare(size_t bytes) {
    return free_.tryToPrepare(bytes + bytes / 4 + 2 * kRegionSize);
  }

  void searchAhead(size_t bytes) { holes_.searchAhead(bytes); }

  // Makes a new object known to find. It is not marked. A BackgroundMarker may find it
  // through a stray word, and must then see its header.
  void add(Object object) {
    TENURE_ASSERT(!has(object));
    tables_.headers.publish(object.headerAddress());
  }

  // For YoungLines: a run of free lines, or else a whole region. What it does not use comes back.
  Range takeLines(bool mayBePartial);
  void giveBack(Range lines) { holes_.keep(lines); }

  // No other object ever gets the lines of this one. A region that has only such lines left goes
  // back to the system.
  void retire(Object object);

  // Finding objects -----------------------------------------------------------------------------

  bool has(Object object) const { return tables_.headers.test(object.headerAddress()); }

  // The object that `address` points into or one past, if any.
  Object find(Word address) const;

  // Visits each object that the last marking found, or that came since.
  template <typename Visit>
  void forEachObject(Visit &&visit) const {
    tables_.forEachObject(free_.usedRange(), visit);
  }

  // Collection ----------------------------------------------------------------------------------

  // Marking starts on a swept space. Its end drops the objects that are not marked, and leaves
  // every region to be swept. The others then lose their marks, unless `keepsMarks`.
  void endMarking(bool keepsMarks);
  void clearMarks();

  // It reads only side tables: a region with nothing live is free, and the others offer holes.
  bool isSwept() const { return unswept_.size == 0; }
  void sweep(size_t regions);

  // Flags regions as evacuating that were at most `occupancy` full at the last sweep, the sparsest
  // first, for as long as their objects fit in `room` bytes. Their holes are not used. With
  // kAnyRegion it also takes those that are being filled. Returns what moving their objects would
  // free.
  static constexpr double kAnyRegion = 1;
  size_t chooseEvacuation(double occupancy, size_t room, size_t maxRegions);
  const Vector<Word> &evacuating() const { return evacuating_; }

  // The first forgets the objects that have been moved out, and the second takes none to be.
  void endEvacuation();
  void cancelEvacuation();

  // Objects must move to free regions, as they do right after endMarking. Once the space is swept,
  // that takes these two around the evacuation.
  void dropHoles();
  void sweepAgain();

  // Returns a few free regions to the system.
  void releaseSome();

  // Returns them all, and the addresses of those at the end.
  void shrink();

 private:
  using Region = RegionTables::Region;

  Region &regionOf(Word address) const { return tables_.regions[address]; }
  template <typename Visit>
  void forEachRegionInUse(Visit &&visit) const;
  Word allocateSlowly(size_t size);
  Range takeFreeRegion();
  void classify(Word region);

  Hole hole_;
  Hole overflow_;  // For objects of `overflowSize_` or more, since a search found no hole for one.
  size_t overflowSize_ = 0;
  Extent extent_;
  RegionTables tables_;
  Holes holes_{tables_};
  FreeRegions free_{extent_};
  size_t regionsInUse_ = 0;
  Range unswept_;
  bool sweptParity_ = false;
  bool keepsMarks_ = false;
  Vector<Word> evacuating_;
};

}  // namespace tenure

#endif  // TENURE_RUNTIME_COLLECTORS_GENERATIONAL_REGION_SPACE_H_
