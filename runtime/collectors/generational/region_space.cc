#include "runtime/collectors/generational/region_space.h"

#include <algorithm>
#include "runtime/platform/memory.h"

namespace tenure {

void BlockSpace::init(Range range) {
  range_ = range;
  tables_.cover(range);
  headers_.cover(range);
  preferHugePages(Range::between(range.start + kHugePageSize, range.end()));
}

Word BlockSpace::allocateSlowly(size_t size) {
  // Any hole fits an object of up to a line. A longer one does not throw the current hole away, and
  // gives up on holes after a few.
  constexpr int kMaxHolesTried = 8;
  Hole &hole = size <= kLineSize ? hole_ : overflow_;
  for (int tried = 0; size > hole.limit - hole.cursor; ++tried) {
    if (!marking_ && hole.cursor != hole.limit)
      blockOf(hole.cursor).liveBytes -= hole.limit - hole.cursor;
    hole = tried < kMaxHolesTried ? nextHole() : takeFreeBlock();
  }
  return std::exchange(hole.cursor, hole.cursor + size);
}

BlockSpace::Hole BlockSpace::nextHole() {
  for (;;) {
    Word end = unsearched_.end();
    Word start = unsearched_.start;
    while (start != end && lineOf(start)) start += kLineSize;
    Word limit = start;
    while (limit != end && !lineOf(limit)) limit += kLineSize;
    unsearched_ = Range::between(limit, end);
    if (start != limit) {
      blockOf(start).liveBytes += limit - start;
      return {start, limit};
    }
    if (blocksWithHoles_.empty()) return takeFreeBlock();
    unsearched_ = {blocksWithHoles_.pop(), kBlockSize};
  }
}

BlockSpace::Hole BlockSpace::takeFreeBlock() {
  if (freeBlocks_.empty()) {
    if (usedRange().size == range_.size) fatal("out of memory: the old generation is full");
    freeBlocks_.push(usedRange().end());
    ++blockCount_;
  }
  Word start = freeBlocks_.pop();
  // While marking, retain does the counting.
  blockOf(start) = {.liveBytes = marking_ ? 0 : uint32_t{kBlockSize}, .resident = true};
  return {start, start + kBlockSize};
}

Object BlockSpace::find(Word address) const {
  Word inside = address - kWordSize;
  if (!usedRange().contains(inside)) return {};
  Word header = headers_.findAtOrBefore(inside, alignDown(inside, kBlockSize));
  Object object(header + kWordSize);
  return header && object.encloses(address) ? object : Object();
}

void BlockSpace::beginMarking(double occupancy, size_t headroom) {
  // Line marks are about to be rebuilt, so only free blocks can take evacuated objects.
  hole_ = overflow_ = {};
  unsearched_ = {};
  blocksWithHoles_.clear();
  clearTable({addressOf(&lineOf(range_.start)), usedRange().size / kLineSize});
  marking_ = true;

  // The sparsest blocks give back the most for what is moved. Each grade of occupancy gets its
  // share of the headroom before the next gets any.
  constexpr size_t kGradeSize = 512;
  size_t shares[kBlockSize / kGradeSize + 1] = {};
  auto sparse = static_cast<size_t>(occupancy * kBlockSize);
  std::span used(&blockOf(range_.start), blockCount_);
  for (const Block &block : used) {
    if (block.liveBytes <= sparse) shares[block.liveBytes / kGradeSize] += block.liveBytes;
  }
  for (size_t &share : shares) {
    share = std::min(share, headroom);
    headroom -= share;
  }
  // From the top, so that the heap settles towards the start of the range.
  for (size_t index = blockCount_; index-- != 0;) {
    size_t live = std::exchange(used[index].liveBytes, 0);
    used[index].evacuating = live != 0 && live <= sparse && live <= shares[live / kGradeSize];
    if (used[index].evacuating) shares[live / kGradeSize] -= live;
  }
}

size_t BlockSpace::sweep() {
  marking_ = false;
  hole_ = overflow_ = {};
  std::swap(headers_, tables_.marks);
  tables_.marks.clearGroups(usedRange());

  size_t live = 0;
  freeBlocks_.clear();
  for (size_t index = blockCount_; index-- != 0;) {
    Word start = range_.start + index * kBlockSize;
    live += blockOf(start).liveBytes;
    if (blockOf(start).liveBytes == 0) {
      freeBlocks_.push(start);
    } else if (memchr(&lineOf(start), 0, kBlockSize / kLineSize)) {
      blocksWithHoles_.push(start);
    }
  }
  return live;
}

void BlockSpace::trim(size_t size) {
  size_t kept = std::min(size / kBlockSize, freeBlocks_.size());
  Range run;
  for (Word start : std::span(freeBlocks_.begin(), freeBlocks_.size() - kept)) {
    if (!std::exchange(blockOf(start).resident, false)) continue;
    if (start + kBlockSize != run.start) discardPages(std::exchange(run, {}));
    run = {start, run.size + kBlockSize};
  }
  discardPages(run);
}

}  // namespace tenure
