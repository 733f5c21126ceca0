#include "runtime/collectors/generational/region_space.h"

#include <algorithm>
#include "runtime/base/assertions.h"
#include "runtime/platform/memory.h"

namespace tenure {

void RegionSpace::init(Range range) {
  range_ = range;
  tables_.cover(range);
  headers_.cover(range);
  preferHugePages(Range::between(range.start + kHugePageSize, range.end()));
}

Word RegionSpace::allocateSlowly(size_t size) {
  // Any hole fits an object of up to a line. A longer one does not throw the current hole away, and
  // gives up on holes after a few.
  constexpr int kMaxHolesTried = 8;
  Hole &hole = size <= kLineSize ? hole_ : overflow_;
  for (int tried = 0; size > hole.limit - hole.cursor; ++tried) {
    if (!marking_ && hole.cursor != hole.limit)
      regionOf(hole.cursor).liveBytes -= hole.limit - hole.cursor;
    hole = tried < kMaxHolesTried ? nextHole() : takeFreeRegion();
  }
  return std::exchange(hole.cursor, hole.cursor + size);
}

RegionSpace::Hole RegionSpace::nextHole() {
  for (;;) {
    Word end = unsearched_.end();
    Word start = unsearched_.start;
    while (start != end && lineOf(start)) start += kLineSize;
    Word limit = start;
    while (limit != end && !lineOf(limit)) limit += kLineSize;
    unsearched_ = Range::between(limit, end);
    if (start != limit) {
      regionOf(start).liveBytes += limit - start;
      TENURE_ASSERT(regionOf(start).liveBytes <= kRegionSize);
      return {start, limit};
    }
    if (regionsWithHoles_.empty()) return takeFreeRegion();
    unsearched_ = {regionsWithHoles_.pop(), kRegionSize};
  }
}

RegionSpace::Hole RegionSpace::takeFreeRegion() {
  if (freeRegions_.empty()) {
    if (usedRange().size == range_.size) fatal("out of memory: the old generation is full");
    freeRegions_.push(usedRange().end());
    ++regionCount_;
  }
  Word start = freeRegions_.pop();
  TENURE_ASSERT(regionOf(start).liveBytes == 0);
  // While marking, retain does the counting.
  regionOf(start) = {.liveBytes = marking_ ? 0 : uint32_t{kRegionSize}, .resident = true};
  return {start, start + kRegionSize};
}

Range RegionSpace::takeHole(bool mayBePartial) {
  TENURE_ASSERT(!marking_);
  Hole hole = mayBePartial ? nextHole() : takeFreeRegion();
  return Range::between(hole.cursor, hole.limit);
}

void RegionSpace::retire(Object object) {
  if (!std::exchange(hasRetiredLines_, true)) retiredLines_.cover(range_);
  Range cell = object.cell();
  std::fill(&retiredLines_[cell.start], &retiredLines_[cell.end() - 1] + 1, true);
  std::fill(&lineOf(cell.start), &lineOf(cell.end() - 1) + 1, 1);
  regionOf(cell.start).hasRetiredLines = true;
}

void RegionSpace::keepRetiredLines(Word region) {
  for (Word line = region; line != region + kRegionSize; line += kLineSize)
    lineOf(line) |= retiredLines_[line];
  if (regionOf(region).liveBytes != 0 || markedLines(region) != kRegionSize / kLineSize) return;
  ++retiredRegions_;
  if (std::exchange(regionOf(region).resident, false)) discardPages({region, kRegionSize});
}

Object RegionSpace::find(Word address) const {
  Word inside = address - kWordSize;
  if (!usedRange().contains(inside)) return {};
  Word header = headers_.findAtOrBefore(inside, alignDown(inside, kRegionSize));
  Object object(header + kWordSize);
  return header && object.encloses(address) ? object : Object();
}

void RegionSpace::beginMarking(double occupancy, size_t headroom) {
  TENURE_ASSERT(!marking_);
  // Line marks are about to be rebuilt, so only free regions can take evacuated objects.
  hole_ = overflow_ = {};
  unsearched_ = {};
  regionsWithHoles_.clear();
  clearTable({addressOf(&lineOf(range_.start)), usedRange().size / kLineSize});
  marking_ = true;

  // The sparsest regions give back the most for what is moved. Each grade of occupancy gets its
  // share of the headroom before the next gets any.
  constexpr size_t kGradeSize = 512;
  size_t shares[kRegionSize / kGradeSize + 1] = {};
  auto sparse = static_cast<size_t>(occupancy * kRegionSize);
  std::span used(&regionOf(range_.start), regionCount_);
  for (const Region &region : used) {
    if (region.liveBytes <= sparse) shares[region.liveBytes / kGradeSize] += region.liveBytes;
  }
  for (size_t &share : shares) {
    share = std::min(share, headroom);
    headroom -= share;
  }
  // From the top, so that the heap settles towards the start of the range.
  for (size_t index = regionCount_; index-- != 0;) {
    size_t live = std::exchange(used[index].liveBytes, 0);
    used[index].evacuating = live != 0 && live <= sparse && live <= shares[live / kGradeSize];
    if (used[index].evacuating) shares[live / kGradeSize] -= live;
  }
}

size_t RegionSpace::markedLines(Word region) const {
  return std::ranges::count(std::span(&lineOf(region), kRegionSize / kLineSize), 1);
}

size_t RegionSpace::sweep() {
  TENURE_ASSERT(marking_);
  marking_ = false;
  hole_ = overflow_ = {};
  std::swap(headers_, tables_.marks);
  tables_.marks.clearGroups(usedRange());

  size_t live = 0;
  freeRegions_.clear();
  retiredRegions_ = 0;
  for (size_t index = regionCount_; index-- != 0;) {
    Word start = range_.start + index * kRegionSize;
    TENURE_ASSERT(regionOf(start).liveBytes <= kLineSize * markedLines(start));
    TENURE_ASSERT(regionOf(start).liveBytes != 0 || markedLines(start) == 0);
    live += regionOf(start).liveBytes;
    if (regionOf(start).hasRetiredLines) keepRetiredLines(start);
    if (regionOf(start).liveBytes == 0 && !regionOf(start).hasRetiredLines) {
      freeRegions_.push(start);
    } else if (memchr(&lineOf(start), 0, kRegionSize / kLineSize)) {
      regionsWithHoles_.push(start);
    }
  }
  return live;
}

void RegionSpace::trim(size_t size) {
  size_t kept = std::min(size / kRegionSize, freeRegions_.size());
  Range run;
  for (Word start : std::span(freeRegions_.begin(), freeRegions_.size() - kept)) {
    if (!std::exchange(regionOf(start).resident, false)) continue;
    if (start + kRegionSize != run.start) discardPages(std::exchange(run, {}));
    run = {start, run.size + kRegionSize};
  }
  discardPages(run);
}

}  // namespace tenure
