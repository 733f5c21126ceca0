#include "runtime/collectors/generational/large_space.h"

#include <algorithm>
#include "runtime/base/assertions.h"
#include "runtime/platform/memory.h"

namespace tenure {

void LargeSpace::init(Range range) {
  range_ = range;
  pages_ = reserveArray<Page>(range.size / kPageSize);
  preferHugePages(Range::between(range.start + kHugePageSize, range.end()));
  sweep();
}

template <typename Visit>
void LargeSpace::forEachDirtyRun(Range pages, Visit &&visit) {
  Word end = std::min(pages.end(), dirtyEnd_);
  for (Word start = pages.start; start < end;) {
    Word limit = start;
    while (limit != end && pageOf(limit).isDirty) limit += kPageSize;
    if (limit != start) visit(Range::between(start, limit));
    start = limit + kPageSize;
  }
}

Word LargeSpace::allocate(size_t size, const TenureLayout &layout) {
  size = alignUp(size, kPageSize);
  // The lowest gap that fits, so that small objects do not break up the long gaps above.
  size_t pages = size / kPageSize;
  size_t sizeClass = pages < 64 ? pages : 64 + std::bit_width(pages);
  size_t least = pages < 64 ? size : std::bit_floor(size);
  size_t &first = firstGapFor_[sizeClass];
  while (first < gaps_.size() && gaps_[first].size < least) ++first;
  for (Range &gap : std::span(gaps_.begin() + first, gaps_.end())) {
    if (gap.size < size) continue;
    TENURE_ASSERT(!pageOf(gap.start).object && !pageOf(gap.start + size - 1).object);
    Allocation allocation = {{gap.start, size}, Object::placedAt(gap.start, layout)};
    gap = Range::between(allocation.pages.end(), gap.end());
    forEachDirtyRun(allocation.pages, [this](Range run) {
      memset(wordsAt(run.start), 0, run.size);
      dirtyBytes_ -= run.size;
    });
    assign(allocation.pages, allocation.object);
    allocations_.push(allocation);
    footprint_ += size;
    return allocation.pages.start;
  }
  return 0;
}

void LargeSpace::assign(Range pages, Object object) {
  std::fill_n(&pageOf(pages.start), pages.size / kPageSize,
              Page{.object = object, .isDirty = !object});
}

Object LargeSpace::find(Word address) const {
  Word inside = address - kWordSize;
  if (!range_.contains(inside)) return {};
  Object object = pageOf(inside).object;
  return object && object.encloses(address) ? object : Object();
}

void LargeSpace::sweep() {
  std::ranges::sort(allocations_, {}, &Allocation::object);
  gaps_.clear();
  std::ranges::fill(firstGapFor_, 0);
  Word gapStart = range_.start;
  Allocation *kept = allocations_.begin();
  for (Allocation allocation : allocations_) {
    Range pages = allocation.pages;
    Page &first = firstPageOf(allocation.object);
    if (first.isRetired && first.object && !first.marked) {
      std::fill_n(&pageOf(pages.start), pages.size / kPageSize, Page{.isRetired = true});
      discardPages(pages);
      footprint_ -= pages.size;
    }
    if (std::exchange(first.marked, false) || first.isRetired) {
      if (pages.start != gapStart) gaps_.push(Range::between(gapStart, pages.start));
      gapStart = pages.end();
      *kept++ = allocation;
      continue;
    }
    assign(pages, Object());
    footprint_ -= pages.size;
    dirtyBytes_ += pages.size;
    dirtyEnd_ = std::max(dirtyEnd_, pages.end());
  }
  allocations_.truncate(kept);
  // The last page stays free, so that a pointer one past an object is still in the range.
  gaps_.push(Range::between(gapStart, range_.end() - kPageSize));
}

void LargeSpace::trim(size_t size) {
  if (dirtyBytes_ <= size) return;
  Word keptEnd = 0;
  size_t left = alignDown(size, kPageSize);
  for (Range gap : gaps_) {
    forEachDirtyRun(gap, [&](Range run) {
      size_t kept = std::min(run.size, left);
      left -= kept;
      if (kept != 0) keptEnd = run.start + kept;
      Range rest = {run.start + kept, run.size - kept};
      discardPages(rest);
      std::fill_n(&pageOf(rest.start), rest.size / kPageSize, Page{});
      dirtyBytes_ -= rest.size;
    });
  }
  dirtyEnd_ = keptEnd;
  TENURE_ASSERT(dirtyBytes_ <= size);
}

}  // namespace tenure
