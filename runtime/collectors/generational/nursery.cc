#include "runtime/collectors/generational/nursery.h"

#include <algorithm>
#include "runtime/base/assertions.h"
#include "runtime/collectors/generational/buffer_walk.h"
#include "runtime/platform/memory.h"

namespace tenure {

void Nursery::init(Reservation &reservation, size_t size) {
  reservation.place(extent_, size);
  cursor_ = touched_ = range().start;
  headers_.cover(extent_);
}

Range Nursery::take(size_t least, size_t most) {
  TENURE_ASSERT(least <= most && (least | most) % kWordSize == 0);
  for (;; cursor_ = residents_[nextResident_++].cell().end()) {
    bool isLastGap = nextResident_ == residents_.size();
    // The last word stays free, so that a pointer one past an object is still in the range.
    Word gapEnd = isLastGap ? range().end() - kWordSize : residents_[nextResident_].cell().start;
    if (gapEnd - cursor_ >= least) {
      Range buffer = {cursor_, std::min(most, gapEnd - cursor_)};
      if (!extent_.tryToCommit(buffer.end() + kWordSize)) return {};
      buffers_.push({buffer, buffer.start});
      cursor_ = buffer.end();
      handedOut_.store(cursor_, std::memory_order_relaxed);
      touched_ = std::max(touched_, cursor_);
      used_ += buffer.size;
      return buffer;
    }
    if (isLastGap) return {};
  }
}

Object Nursery::findResident(Word address) const {
  Object *after = std::ranges::upper_bound(residents_, Object(address));
  return after != residents_.begin() && after[-1].encloses(address) ? after[-1] : Object();
}

Object Nursery::find(Word address) {
  if (Object resident = findResident(address)) return resident;

  Word inside = address - kWordSize;  // In the object's cell, even for a pointer one past it.
  auto startOf = [](const Buffer &buffer) { return buffer.range.start; };
  Buffer *buffer = std::ranges::upper_bound(buffers_, inside, {}, startOf);
  if (buffer == buffers_.begin() || !buffer[-1].range.contains(inside)) return {};
  --buffer;
  walk(*buffer, inside);
  Word header = headers_.findAtOrBefore(inside, buffer->range.start);
  Object object(header + kWordSize);
  return header && object.encloses(address) ? object : Object();
}

void Nursery::walk(Buffer &buffer, Word until) {
  if (buffer.walked == buffer.range.start) headers_.clear(buffer.range);
  buffer.walked = markHeaders(headers_, buffer.walked, until);
  TENURE_ASSERT(buffer.walked <= buffer.range.end());
}

void Nursery::reset(Vector<Object> &pinned) {
  residents_.swap(pinned);
  pinned.clear();
  std::ranges::sort(residents_);
  residentFootprint_ = 0;
  for (Object resident : residents_) {
    TENURE_ASSERT(range().contains(resident.address()) &&
                  (resident.header() & (kForwarded | kPinned)) == 0);
    residentFootprint_ += resident.cell().size;
  }
  nextResident_ = 0;
  buffers_.clear();
  cursor_ = range().start;
  handedOut_.store(0, std::memory_order_relaxed);
  used_ = 0;
}

void Nursery::trim(size_t size) {
  Word keep = std::max(range().start + size, cursor_);
  if (!residents_.empty()) keep = std::max(keep, residents_.back().cell().end());
  // The system would fill up a huge page that is partly in use. The first has small pages.
  keep = alignUp(keep, keep - range().start < kHugePageSize ? pageSize() : kHugePageSize);
  if (keep >= touched_) return;
  discardPages(Range::between(keep, alignUp(touched_, kHugePageSize)));
  touched_ = keep;
}

}  // namespace tenure
