// The young generation while objects are promoted in place: free lines of the old space's regions.

#ifndef TENURE_RUNTIME_COLLECTORS_GENERATIONAL_YOUNG_LINES_H_
#define TENURE_RUNTIME_COLLECTORS_GENERATIONAL_YOUNG_LINES_H_

#include "runtime/collectors/generational/region_space.h"

namespace tenure {

// A line is young from when a thread gets it until the next collection, and has no old object. The
// lines that have survivors then become old, and the others are handed out again.
class YoungLines {
 public:
  constexpr explicit YoungLines(RegionSpace &regions) : regions_(regions) {}

  // The tables are made on first use, which most programs never reach.
  void prepare();

  // The bytes handed out since the last collection.
  size_t used() const { return used_; }

  // Those, and the free lines that it keeps.
  size_t footprint() const { return used_ + spareBytes_; }

  bool contains(Word address) const {
    return covered_.contains(address) && states_[address] != State::kOld;
  }

  // As for a Nursery. `least` is at most RegionSpace::kMaxYoungCellSize.
  Range take(size_t least, size_t most);

  // The young object that `address` points into or one past, if any.
  Object find(Word address);

  // Ends a collection, which has marked the lines of its survivors.
  void reset();

  // Gives its free lines back to the regions, whose next sweep finds them.
  void dropSpareLines();

 private:
  enum class State : uint8_t { kOld, kYoung, kWalked };

  void walkAround(Word address);
  void keepSpare(Range lines);

  RegionSpace &regions_;
  Range covered_;
  SideTable<State, RegionSpace::kLineSize> states_;
  Bitmap headers_;  // Valid in walked lines.
  Vector<Range> buffers_;
  Vector<Range> spare_;
  size_t used_ = 0;
  size_t spareBytes_ = 0;
};

}  // namespace tenure

#endif  // TENURE_RUNTIME_COLLECTORS_GENERATIONAL_YOUNG_LINES_H_
