#include "runtime/collectors/generational/young_lines.h"

#include <algorithm>

#include "runtime/collectors/generational/buffer_walk.h"
#include "runtime/platform/publication.h"

namespace tenure {
namespace {

constexpr size_t kLineSize = RegionSpace::kLineSize;

}  // namespace

void YoungLines::setActive(bool isActive) {
  TENURE_ASSERT(used_ == 0);
  if (isActive && !std::exchange(hasTables_, true)) {
    states_.cover(regions_.extent());
    isKept_.cover(regions_.extent());
    headers_.cover(regions_.extent());
  }
  Publication::store(isActive_, isActive);  // With the tables.
  if (!isActive) dropSpareLines();
}

void YoungLines::keepSpare(Range lines) {
  if (lines.size == 0) return;
  spare_.push(lines);
  spareBytes_ += lines.size;
}

Range YoungLines::take(size_t least, size_t most) {
  TENURE_ASSERT(least <= most && least <= RegionSpace::kMaxYoungCellSize);
  // An object that is too long for the next few holes leaves them for shorter ones.
  constexpr size_t kMaxHolesTried = 8;
  Range hole;
  for (size_t tried = 0; tried < std::min(spare_.size(), kMaxHolesTried); ++tried) {
    Range *candidate = spare_.end() - 1 - tried;
    if (candidate->size < least) continue;
    hole = *candidate;
    spareBytes_ -= hole.size;
    spare_.removeUnordered(candidate);
    break;
  }
  for (size_t tried = 0; hole.size < least; ++tried) {
    keepSpare(hole);
    hole = regions_.takeLines(tried == 0 || least <= kLineSize);
  }

  Range lines = {hole.start, std::min(hole.size, alignUp(most, kLineSize))};
  keepSpare(Range::between(lines.end(), hole.end()));
  std::fill_n(&states_[lines.start], lines.size / kLineSize, State::kYoung);
  buffers_.push(lines);
  used_ += lines.size;
  // A walk reads whole lines.
  size_t size = std::min(most, lines.size);
  memset(wordsAt(lines.start + size), 0, lines.size - size);
  return {lines.start, size};
}

// Objects start where a run of young lines does, and none leaves its region.
void YoungLines::walkAround(Word address) {
  Word region = alignDown(address, RegionSpace::kRegionSize);
  Word start = alignDown(address, kLineSize), end = start;
  while (start != region && states_[start - kLineSize] == State::kYoung) start -= kLineSize;
  while (end != region + RegionSpace::kRegionSize && states_[end] == State::kYoung)
    end += kLineSize;
  std::fill_n(&states_[start], (end - start) / kLineSize, State::kWalked);
  headers_.clear(Range::between(start, end));
  markHeaders(headers_, start, end - kWordSize);
}

Object YoungLines::find(Word address) {
  Word inside = address - kWordSize;  // In the object's cell, even for a pointer one past it.
  if (!contains(inside)) return {};
  if (states_[inside] == State::kYoung) walkAround(inside);
  Word header = headers_.findAtOrBefore(inside, alignDown(inside, RegionSpace::kRegionSize));
  // A bit in a line that is not walked is from an earlier cycle.
  if (!header || !std::all_of(&states_[header], &states_[inside],
                              [](State state) { return state == State::kWalked; })) {
    return {};
  }
  Object object(header + kWordSize);
  return object.encloses(address) ? object : Object();
}

size_t YoungLines::reset() {
  size_t spareBefore = spareBytes_;
  // The newest lines are handed out first, while they are in the cache.
  for (Range buffer : buffers_) {
    std::fill_n(&states_[buffer.start], buffer.size / kLineSize, State::kOld);
    for (Word start = buffer.start; start < buffer.end();) {
      Word limit = start;
      while (limit != buffer.end() && !std::exchange(isKept_[limit], false)) limit += kLineSize;
      Range *last = spare_.empty() ? nullptr : &spare_.back();
      if (last && last->end() == start && start % RegionSpace::kRegionSize != 0) {
        last->size += limit - start;
        spareBytes_ += limit - start;
      } else {
        keepSpare(Range::between(start, limit));
      }
      start = limit + kLineSize;
    }
  }
  buffers_.clear();
  lastUsed_ = std::exchange(used_, 0);
  return lastUsed_ - (spareBytes_ - spareBefore);
}

void YoungLines::dropSpareLines() {
  TENURE_ASSERT(used_ == 0);
  for (Range lines : spare_) regions_.giveBack(lines);
  spare_.clear();
  spareBytes_ = 0;
}

}  // namespace tenure
