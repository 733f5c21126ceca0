// The young generation while objects are promoted in place: free lines of the old space's regions.

#ifndef TENURE_RUNTIME_COLLECTORS_GENERATIONAL_YOUNG_LINES_H_
#define TENURE_RUNTIME_COLLECTORS_GENERATIONAL_YOUNG_LINES_H_

#include "runtime/collectors/generational/region_space.h"
#include "runtime/platform/publication.h"

namespace tenure {

// A line is young from when a thread gets it until the next collection, and has no old object. The
// lines that have survivors then become old, and the others are handed out again.
class YoungLines {
 public:
  constexpr explicit YoungLines(RegionSpace &regions) : regions_(regions) {}

  // Whether threads get lines from now on. No line is young, and no thread is in a barrier. The
  // tables are made on first use.
  void setActive(bool isActive);
  bool isActive() const { return Publication::load(isActive_); }

  // The bytes handed out since the last collection.
  size_t used() const { return used_; }

  // Those, and the free lines that it keeps and is likely to use.
  size_t footprint() const { return std::max(used_, std::min(used_ + spareBytes_, lastUsed_)); }

  bool contains(Word address) const {
    return isActive() && regions_.extent().isCommitted(address) && states_[address] != State::kOld;
  }

  // As for a Nursery. `least` is at most RegionSpace::kMaxYoungCellSize.
  Range take(size_t least, size_t most);

  // The young object that `address` points into or one past, if any.
  Object find(Word address);

  // The lines of this young object will become old. Returns its size.
  size_t keepLinesOf(Object object) {
    Range cell = object.cell();
    std::fill(&isKept_[cell.start], &isKept_[cell.end() - 1] + 1, true);
    return cell.size;
  }

  // Ends a collection. Returns the size of the lines that have become old.
  size_t reset();

  // Gives its free lines back to the regions.
  void dropSpareLines();

 private:
  enum class State : uint8_t { kOld, kYoung, kWalked };

  void walkAround(Word address);
  void keepSpare(Range lines);

  RegionSpace &regions_;
  bool hasTables_ = false;
  std::atomic<bool> isActive_ = false;
  SideTable<State, RegionSpace::kLineSize> states_;
  SideTable<bool, RegionSpace::kLineSize> isKept_;
  Bitmap headers_;  // Valid in walked lines.
  Vector<Range> buffers_;
  Vector<Range> spare_;
  size_t used_ = 0;
  size_t lastUsed_ = 0;
  size_t spareBytes_ = 0;
};

}  // namespace tenure

#endif  // TENURE_RUNTIME_COLLECTORS_GENERATIONAL_YOUNG_LINES_H_
