#include "runtime/collectors/generational/nursery.h"

#include <algorithm>
#include "runtime/base/assertions.h"
#include "runtime/platform/memory.h"

namespace tenure {

void Nursery::init(Range range) {
  range_ = range;
  cursor_ = touched_ = range.start;
  headers_.cover(range);
  // A program that allocates little should not pay for a whole huge page.
  preferHugePages(Range::between(range.start + kHugePageSize, range.end()));
}

Range Nursery::take(size_t least, size_t most) {
  TENURE_ASSERT(least <= most && (least | most) % kWordSize == 0);
  for (;; cursor_ = residents_[nextResident_++].cell().end()) {
    bool isLastGap = nextResident_ == residents_.size();
    // The last word stays free, so that a pointer one past an object is still in the range.
    Word gapEnd = isLastGap ? range_.end() - kWordSize : residents_[nextResident_].cell().start;
    if (gapEnd - cursor_ >= least) {
      Range buffer = {cursor_, std::min(most, gapEnd - cursor_)};
      buffers_.push({buffer, buffer.start});
      cursor_ = buffer.end();
      touched_ = std::max(touched_, cursor_);
      used_ += buffer.size;
      return buffer;
    }
    if (isLastGap) return {};
  }
}

Object Nursery::find(Word address) {
  Object *resident = std::ranges::upper_bound(residents_, Object(address));
  if (resident != residents_.begin() && resident[-1].encloses(address)) return resident[-1];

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
  if (buffer.walked == buffer.range.start) {
    for (Word word = buffer.range.start; word < buffer.range.end();) {
      // Only the buffer's own bits: its neighbours may share a group with it.
      Word next =
          std::min(alignDown(word, Bitmap::kGroupSize) + Bitmap::kGroupSize, buffer.range.end());
      headers_.groupOf(word) &= ~(2 * Bitmap::bitOf(next - kWordSize) - Bitmap::bitOf(word));
      word = next;
    }
  }
  Word position = buffer.walked;
  while (position <= until) {
    // Zeros are padding or unallocated. A header follows each count.
    Word word = *wordsAt(position);
    if (word == 0 || (word & TENURE_COUNT_TAG)) {
      position += kWordSize;
      continue;
    }
    headers_.set(position);
    position = Object(position + kWordSize).cell().end();
    TENURE_ASSERT(position <= buffer.range.end());
  }
  buffer.walked = position;
}

void Nursery::reset(Vector<Object> &pinned) {
  residents_.swap(pinned);
  pinned.clear();
  std::ranges::sort(residents_);
  residentFootprint_ = 0;
  for (Object resident : residents_) {
    TENURE_ASSERT(range_.contains(resident.address()) && (resident.header() & kHeaderFlags) == 0);
    residentFootprint_ += resident.cell().size;
  }
  nextResident_ = 0;
  buffers_.clear();
  cursor_ = range_.start;
  used_ = 0;
}

void Nursery::trim(size_t size) {
  Word keep = std::max(range_.start + size, cursor_);
  if (!residents_.empty()) keep = std::max(keep, residents_.back().cell().end());
  keep = alignUp(keep, pageSize());
  if (keep >= touched_) return;
  discardPages(Range::between(keep, alignUp(touched_, pageSize())));
  touched_ = keep;
}

}  // namespace tenure
