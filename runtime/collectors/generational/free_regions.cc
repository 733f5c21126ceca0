#include "runtime/collectors/generational/free_regions.h"

#include "runtime/base/assertions.h"

namespace tenure {

void FreeRegions::useSmallPages(size_t index, bool isSmall) {
  Chunk &chunk = chunks_[index];
  if (chunk.staysSmall || std::exchange(chunk.hasSmallPages, isSmall) == isSmall) return;
  isSmall ? avoidHugePages(rangeOf(index)) : preferHugePages(rangeOf(index));
}

bool FreeRegions::tryToPrepare(size_t bytes) {
  size_t free = freeCount_ * kRegionSize;
  return bytes <= free || extent_.tryToCommit(usedRange().end() + bytes - free);
}

void FreeRegions::shrink() {
  for (; !chunks_.empty() && chunks_.back().released == kWhole; chunks_.pop())
    freeCount_ -= kHugePageSize / kRegionSize;
  firstReleased_ = std::min(firstReleased_, chunks_.size());
  extent_.shrink(usedRange().end());
}

Word FreeRegions::take() {
  auto takeLowest = [this](size_t index, uint64_t &bits) {
    Word region = rangeOf(index).start + std::countr_zero(bits) * kRegionSize;
    bits &= bits - 1;
    --freeCount_;
    return region;
  };
  if (residentCount_ != 0) {
    while (chunks_[firstResident_].resident == 0) ++firstResident_;
    --residentCount_;
    return takeLowest(firstResident_, chunks_[firstResident_].resident);
  }

  while (firstReleased_ != chunks_.size() && chunks_[firstReleased_].released == 0)
    ++firstReleased_;
  size_t index = firstReleased_;
  if (index == chunks_.size()) {
    extent_.commit(rangeOf(index).end());
    bool isSmall = index == 0 || !extent_.reservation().usesHugePages();
    freeCount_ += kHugePageSize / kRegionSize;
    chunks_.push({.released = kWhole, .hasSmallPages = isSmall, .staysSmall = isSmall});
  }
  Chunk &chunk = chunks_[index];
  Word region = takeLowest(index, chunk.released);
  if (!chunk.hasSmallPages) {
    chunk.resident = std::exchange(chunk.released, 0);
    residentCount_ = std::popcount(chunk.resident);
    firstResident_ = index;
  }
  if (chunk.released == 0) useSmallPages(index, false);
  return region;
}

void FreeRegions::add(Word region) {
  size_t index = indexOf(region);
  uint64_t bit = uint64_t{1} << (region / kRegionSize % 64);
  TENURE_ASSERT(((chunks_[index].resident | chunks_[index].released) & bit) == 0);
  chunks_[index].resident |= bit;
  ++residentCount_;
  ++freeCount_;
  firstResident_ = std::min(firstResident_, index);
}

// It is the last empty one, since that breaks up no huge page; or else the last.
Range FreeRegions::releaseChunk() {
  TENURE_ASSERT(residentCount_ != 0);
  auto isEmpty = [](const Chunk &chunk) { return (chunk.resident | chunk.released) == kWhole; };
  size_t index = SIZE_MAX;
  for (size_t each = chunks_.size(); each-- != firstResident_;) {
    if (chunks_[each].resident == 0) continue;
    if (index == SIZE_MAX || isEmpty(chunks_[each])) index = each;
    if (isEmpty(chunks_[each])) break;
  }

  Chunk &chunk = chunks_[index];
  useSmallPages(index, !isEmpty(chunk));
  for (uint64_t bits = chunk.resident; bits != 0;) {
    size_t first = std::countr_zero(bits), count = std::countr_one(bits >> first);
    discardPages({rangeOf(index).start + first * kRegionSize, count * kRegionSize});
    bits &= bits + (uint64_t{1} << first);
  }
  residentCount_ -= std::popcount(chunk.resident);
  chunk.released |= std::exchange(chunk.resident, 0);
  firstReleased_ = std::min(firstReleased_, index);
  return isEmpty(chunk) ? rangeOf(index) : Range();
}

void FreeRegions::releaseForGood(Word region) {
  useSmallPages(indexOf(region), true);
  chunks_[indexOf(region)].staysSmall = true;
  discardPages({region, kRegionSize});
}

}  // namespace tenure
