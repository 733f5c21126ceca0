#include "runtime/collectors/generational/region_space.h"

#include <algorithm>

namespace tenure {

void RegionSpace::init(Reservation &reservation, size_t size) {
  reservation.place(extent_, size);
  tables_.cover(extent_);
}

template <typename Visit>
void RegionSpace::forEachRegionInUse(Visit &&visit) const {
  for (Word region = free_.usedRange().end(); region != range().start;) {
    region -= kRegionSize;
    if (regionOf(region).isInUse) visit(region);
  }
}

Word RegionSpace::allocateSlowly(size_t size) {
  auto takeFrom = [size](Hole &hole) { return std::exchange(hole.cursor, hole.cursor + size); };
  auto refill = [this](Hole &hole, Range memory) -> Hole & {
    holes_.keep(Range::between(hole.cursor, hole.limit));
    return hole = {memory.start, memory.end()};
  };
  bool fitsOverflow = size <= overflow_.limit - overflow_.cursor;
  Range memory = holes_.takeScrap(size);
  if (memory.size == 0 && (!fitsOverflow || size < overflowSize_)) memory = holes_.take(size);
  if (memory.size != 0) return takeFrom(refill(hole_, memory));
  if (fitsOverflow) {
    overflowSize_ = std::min(size, overflowSize_);
    return takeFrom(overflow_);
  }
  // Shorter objects may still find holes, and should not fill a free region instead.
  overflowSize_ = size;
  return takeFrom(refill(holes_.bytes() < footprint() / 32 + kRegionSize ? hole_ : overflow_,
                         takeFreeRegion()));
}

Range RegionSpace::takeFreeRegion() {
  Word start = free_.take();
  Region &region = regionOf(start);
  TENURE_ASSERT(!region.isInUse && !region.isEvacuating && region.markedBytes == 0);
  region.isInUse = true;
  region.liveBytes = kRegionSize;
  region.sweepParity = sweptParity_;
  ++regionsInUse_;
  return {start, kRegionSize};
}

Range RegionSpace::takeLines(bool mayBePartial) {
  Range lines = mayBePartial ? holes_.takeLines() : Range();
  return lines.size != 0 ? lines : takeFreeRegion();
}

void RegionSpace::retire(Object object) {
  Range cell = object.cell();
  std::fill(&tables_.retiredLines[cell.start], &tables_.retiredLines[cell.end() - 1] + 1, true);
  regionOf(cell.start).hasRetiredLines = true;
}

Object RegionSpace::find(Word address) const {
  Word inside = address - kWordSize;
  if (!extent_.isCommitted(inside)) return {};
  Word header = tables_.headers.findAtOrBefore(inside, alignDown(inside, kRegionSize));
  Object object(header + kWordSize);
  // An object that is named by its start need not be read.
  return header && (header == inside || object.encloses(address)) ? object : Object();
}

void RegionSpace::clearMarks() {
  TENURE_ASSERT(isSwept());
  forEachRegionInUse([this](Word region) {
    regionOf(region).markedBytes = 0;
    tables_.marks.clearGroups({region, kRegionSize});
  });
  cancelEvacuation();
}

void RegionSpace::dropHoles() {
  hole_ = overflow_ = {};
  holes_.clear();
}

// Until a region is swept, its marks are the headers from before. Those include every live object,
// so they are as good as kept marks.
void RegionSpace::endMarking(bool keepsMarks) {
  TENURE_ASSERT(isSwept());
  keepsMarks_ = keepsMarks;
  dropHoles();
  std::swap(tables_.headers, tables_.marks);
  sweptParity_ = !sweptParity_;
  unswept_ = free_.usedRange();
}

void RegionSpace::classify(Word start) {
  Region &region = regionOf(start);
  TENURE_ASSERT(region.liveBytes <= kRegionSize && !region.isEvacuating);
  if (region.hasRetiredLines) {
    std::span lines(&tables_.retiredLines[start], kRegionSize / kLineSize);
    bool isDead = region.liveBytes == 0;
    region.liveBytes =
        std::max<uint32_t>(region.liveBytes, std::ranges::count(lines, true) * kLineSize);
    if (holes_.offer(start) || !isDead) return;
    free_.releaseForGood(start);
  } else if (region.liveBytes != 0) {
    holes_.offer(start);
    return;
  } else {
    free_.add(start);
  }
  region.isInUse = false;
  --regionsInUse_;
}

// From the top, so that the lowest holes are filled first.
void RegionSpace::sweep(size_t regions) {
  for (; regions != 0 && !isSwept(); --regions) {
    unswept_.size -= kRegionSize;
    Word start = unswept_.end();
    Region &region = regionOf(start);
    if (!region.isInUse || std::exchange(region.sweepParity, sweptParity_) == sweptParity_)
      continue;
    region.liveBytes = region.markedBytes;
    if (keepsMarks_) {
      tables_.marks.keepOnly(tables_.headers, {start, kRegionSize});
    } else {
      tables_.marks.clearGroups({start, kRegionSize});
      region.markedBytes = 0;
    }
    classify(start);
  }
}

void RegionSpace::sweepAgain() {
  TENURE_ASSERT(isSwept());
  holes_.clear();
  forEachRegionInUse([this](Word region) { classify(region); });
}

size_t RegionSpace::chooseEvacuation(double occupancy, size_t room, size_t maxRegions) {
  TENURE_ASSERT(isSwept() && evacuating_.empty());
  size_t gain = 0;
  auto choose = [&](Word start) {
    Region &region = regionOf(start);
    if (region.liveBytes > room || evacuating_.size() == maxRegions) return false;
    room -= region.liveBytes;
    gain += kRegionSize - region.liveBytes;
    region.isEvacuating = true;
    region.incoming = 0;
    evacuating_.push(start);
    return true;
  };
  if (occupancy == kAnyRegion) {
    forEachRegionInUse(choose);
    return gain;
  }
  Word region = holes_.withdrawSparsest(occupancy);
  while (region != 0 && choose(region)) region = holes_.withdrawSparsest(occupancy);
  if (region != 0) holes_.offer(region);
  return gain;
}

void RegionSpace::cancelEvacuation() {
  while (!evacuating_.empty()) regionOf(evacuating_.pop()).isEvacuating = false;
}

void RegionSpace::endEvacuation() {
  while (!evacuating_.empty()) {
    Word start = evacuating_.pop();
    Region &region = regionOf(start);
    if (!std::exchange(region.isEvacuating, false)) continue;
    uint32_t left = 0;
    tables_.forEachObject({start, kRegionSize}, [&](Object object) {
      if (object.isForwarded()) return tables_.headers.reset(object.headerAddress());
      left += object.cell().size;
    });
    (region.sweepParity == sweptParity_ ? region.liveBytes : region.markedBytes) = left;
  }
}

void RegionSpace::shrink() {
  TENURE_ASSERT(isSwept());
  while (residentFreeBytes() != 0) releaseSome();
  free_.shrink();
}

void RegionSpace::releaseSome() {
  Range chunk = free_.releaseChunk();
  if (chunk.size == 0) return;
  tables_.headers.discardGroups(chunk);
  tables_.marks.discardGroups(chunk);
}

}  // namespace tenure
