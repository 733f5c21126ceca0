#include "runtime/generational/block_space.h"

#include <algorithm>

namespace tenure {

void BlockSpace::init(Range range) {
  range_ = range;
  blocks_ = reserveArray<Block>(range.size / kBlockSize);
  lines_ = reserveArray<uint8_t>(range.size / kLineSize);
  headers_.cover(range);
  marks_.cover(range);
  preferHugePages(Range::between(range.start + kHugePageSize, range.end()));
}

Word BlockSpace::allocateSlowly(size_t size) {
  // Any hole fits an object of up to a line. A longer one does not throw the current hole away.
  Hole &hole = size <= kLineSize ? hole_ : overflow_;
  if (size > hole.limit - hole.cursor) hole = size <= kLineSize ? nextHole() : takeFreeBlock();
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
  memset(lines_, 0, usedRange().size / kLineSize);
  marking_ = true;

  // From the top, so that the heap settles towards the start of the range.
  auto sparse = static_cast<size_t>(occupancy * kBlockSize);
  for (size_t index = blockCount_; index-- != 0;) {
    Block &block = blocks_[index];
    size_t live = std::exchange(block.liveBytes, 0);
    block.evacuating = live != 0 && live <= sparse && live <= headroom;
    if (block.evacuating) headroom -= live;
  }
}

size_t BlockSpace::sweep() {
  marking_ = false;
  hole_ = overflow_ = {};
  std::swap(headers_, marks_);
  marks_.clearGroups(usedRange());

  size_t live = 0;
  freeBlocks_.clear();
  for (size_t index = blockCount_; index-- != 0;) {
    Word start = range_.start + index * kBlockSize;
    live += blocks_[index].liveBytes;
    if (blocks_[index].liveBytes == 0) {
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
