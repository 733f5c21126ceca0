#include "runtime/collectors/generational/large_space.h"

#include <algorithm>
#include <utility>

#include "runtime/base/assertions.h"
#include "runtime/platform/memory.h"
#include "runtime/platform/publication.h"

namespace tenure {

void LargeSpace::init(Reservation &reservation, size_t size) {
  reservation.place(extent_, size);
  owners_.cover(extent_);
  runs_.cover(extent_);
  top_ = releaseCursor_ = range().start;
}

void LargeSpace::setOwner(Range units, Index owner) {
  std::fill_n(&owners_[units.start], units.size / kUnit, owner);
}

template <typename Visit>
void LargeSpace::forEachDirtyPart(Range units, Visit &&visit) {
  for (Word start = units.start; start < units.end();) {
    Word limit = start;
    while (limit != units.end() && owners_[limit] == kDirty) limit += kUnit;
    if (limit != start) visit(Range::between(start, limit));
    dirtyBytes_ -= limit - start;
    start = limit + kUnit;
  }
}

void LargeSpace::link(Range run) {
  if (run.size == 0) return;
  auto units = static_cast<uint32_t>(run.size / kUnit);
  Index next = std::exchange(firstFree_[binOf(units)], indexOf(run.start));
  runs_[run.end() - kUnit].units = units;
  runs_[run.start] = {.units = units, .next = next};
  if (next != 0) runs_[addressAt(next)].previous = indexOf(run.start);
}

void LargeSpace::unlink(Range run) {
  if (run.size == 0) return;
  const Run &own = runs_[run.start];
  (own.previous ? runs_[addressAt(own.previous)].next : firstFree_[binOf(own.units)]) = own.next;
  if (own.next != 0) runs_[addressAt(own.next)].previous = own.previous;
}

Range LargeSpace::freeRunBefore(Word end) const {
  size_t size = end != range().start && isFree(end - kUnit) ? sizeOf(end - kUnit) : 0;
  return {end - size, size};
}

// The shortest that fits, about, so that small objects do not break up the long runs.
Range LargeSpace::takeRun(size_t size) {
  Range run;
  for (size_t bin = binOf(std::min(size, kMaxSize) / kUnit); bin < std::size(firstFree_); ++bin) {
    if (firstFree_[bin] == 0 || sizeOf(addressAt(firstFree_[bin])) < size) continue;
    run = {addressAt(firstFree_[bin]), sizeOf(addressAt(firstFree_[bin]))};
    break;
  }
  if (run.size == 0) run = freeRunBefore(top_);
  // The last unit stays free, so that a pointer one past an object is still in the range.
  if (!extent_.tryToCommit(run.start + size + kUnit)) return {};
  unlink(run);
  top_ = std::max(top_, run.start + size);
  if (run.size > size) link({run.start + size, run.size - size});
  return {run.start, size};
}

Word LargeSpace::allocate(size_t size, const TenureLayout &layout) {
  Range run = takeRun(alignUp(size, kUnit));
  if (run.size == 0) return 0;
  TENURE_ASSERT(isFree(run.start) && isFree(run.end() - kUnit));
  forEachDirtyPart(run, [](Range part) { memset(wordsAt(part.start), 0, part.size); });
  runs_[run.start] = {
      .units = static_cast<uint32_t>(run.size / kUnit),
      .stamp = lastEnded_ - 1,
      .birth = sweeps_,
      .offset = static_cast<uint16_t>(Object::placedAt(run.start, layout).address() - run.start)};
  // A BackgroundMarker gets to the run through its owner.
  Publication::precedePlainStore();
  setOwner(run, indexOf(run.start));
  footprint_ += run.size;
  allocatedBytes_ += run.size;
  return run.start;
}

Object LargeSpace::objectAt(Word start) const {
  if (isFree(start)) return {};
  const Run &run = runs_[start];
  // The stamps may wrap around.
  bool isLive = run.offset != 0 &&
                (run.birth == sweeps_ || static_cast<int32_t>(run.stamp - lastEnded_) >= 0);
  return isLive ? Object(start + run.offset) : Object();
}

Object LargeSpace::find(Word address) const {
  Word inside = address - kWordSize;
  if (!isInRun(inside)) return {};
  Object object = objectAt(addressAt(owners_[inside]));
  // A BackgroundMarker may ask before the object is there.
  return object && object.header() != 0 && object.encloses(address) ? object : Object();
}

void LargeSpace::endMarking() {
  TENURE_ASSERT(isSwept());
  lastEnded_ = marking_;
  ++sweeps_;
  unswept_ = Range::between(range().start, top_);
}

// Returns the end of the free run that it is now a part of.
Word LargeSpace::free(Range run) {
  footprint_ -= run.size;
  if (runs_[run.start].isRetired) {
    runs_[run.start].offset = 0;
    if (extent_.reservation().usesHugePages())
      avoidHugePages(
          Range::between(alignDown(run.start, kHugePageSize), alignUp(run.end(), kHugePageSize)));
    discardPages(run);
    return run.end();
  }
  setOwner(run, kDirty);
  dirtyBytes_ += run.size;
  Range before = freeRunBefore(run.start);
  Range after = {run.end(), run.end() != top_ && isFree(run.end()) ? sizeOf(run.end()) : 0};
  unlink(before);
  unlink(after);
  link(Range::between(before.start, after.end()));
  return after.end();
}

// Allocation only splits runs, so the sweep stays at the start of one.
void LargeSpace::sweep(size_t runs) {
  for (; runs != 0 && !isSwept(); --runs) {
    Range run = {unswept_.start, sizeOf(unswept_.start)};
    bool isDead = !isFree(run.start) && runs_[run.start].offset != 0 && !objectAt(run.start);
    unswept_ =
        Range::between(std::min(isDead ? free(run) : run.end(), unswept_.end()), unswept_.end());
  }
}

void LargeSpace::shrink() {
  TENURE_ASSERT(isSwept());
  Range run = freeRunBefore(top_);
  Word end = alignUp(run.start + 2 * kUnit, kHugePageSize);
  if (end - kUnit < top_) {
    forEachDirtyPart(Range::between(end - kUnit, top_), [this](Range part) {
      discardPages(part);
      setOwner(part, kClean);
    });
    unlink(run);
    top_ = end - kUnit;
    link(Range::between(run.start, top_));
    releaseCursor_ = range().start;
  }
  extent_.shrink(end);
}

// It goes round the space from the top, one huge page at a time.
void LargeSpace::releaseSome() {
  size_t before = dirtyBytes_;
  for (int left = 8; left != 0 && dirtyBytes_ == before; --left) {
    if (releaseCursor_ == range().start) releaseCursor_ = alignUp(top_, kHugePageSize);
    releaseCursor_ -= kHugePageSize;
    Range page = {releaseCursor_, kHugePageSize};
    std::span owners(&owners_[page.start], kHugePageSize / kUnit);
    if (std::ranges::find(owners, kDirty) == owners.end()) continue;
    // The system would fill up a huge page that is partly in use.
    bool isEmpty = std::ranges::max(owners) < kFirstIndex && page.start != range().start;
    if (extent_.reservation().usesHugePages())
      isEmpty ? preferHugePages(page) : avoidHugePages(page);
    if (isEmpty) discardPages(page);
    forEachDirtyPart(page, [&](Range part) {
      if (!isEmpty) discardPages(part);
      setOwner(part, kClean);
    });
  }
}

}  // namespace tenure
