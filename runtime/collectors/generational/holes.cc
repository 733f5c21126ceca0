#include "runtime/collectors/generational/holes.h"

#include <algorithm>

#include "runtime/base/assertions.h"

namespace tenure {
namespace {

constexpr size_t kLineSize = RegionTables::kLineSize;
constexpr size_t kLookAhead = 4;

}  // namespace

bool Holes::offer(Word region) {
  size_t live = tables_.regions[region].liveBytes;
  if (live > kRegionSize - kRegionSize / 16) return false;
  offered_[live * kGrades / kRegionSize].push(region);
  bytes_ += kRegionSize - live;
  return true;
}

Word Holes::withdrawSparsest(double occupancy) {
  for (size_t grade = 0; static_cast<double>(grade + 1) <= occupancy * kGrades; ++grade) {
    if (offered_[grade].empty()) continue;
    Word region = offered_[grade].pop();
    bytes_ -= kRegionSize - tables_.regions[region].liveBytes;
    return region;
  }
  return 0;
}

void Holes::addFound(Range hole, bool hasRetiredLines) {
  Word start = hole.start;
  auto addUpTo = [&](Word end) {
    if (end < start + sizeof(Scrap)) return;
    found_.push(Range::between(start, end));
    bytes_ += end - start;
    foundBytes_ += end - start;
  };
  for (Word line = alignDown(start, kLineSize); hasRetiredLines && line < hole.end();
       line += kLineSize) {
    if (!tables_.retiredLines[line]) continue;
    addUpTo(line);
    start = line + kLineSize;
  }
  addUpTo(hole.end());
}

void Holes::search(Word region) {
  if (nextFound_ > found_.size() / 2) {
    found_.truncate(std::copy(found_.begin() + nextFound_, found_.end(), found_.begin()));
    nextFound_ = 0;
  }
  // The processor would not fetch ahead of the steps from one object to the next.
  for (Word line = region; line != region + kRegionSize; line += Bitmap::kGroupSize) {
    Word headers = tables_.headers.groupOf(line);
    for (size_t word = 0; headers != 0; headers >>= 8, word += 8) {
      if (headers & 0xff) __builtin_prefetch(wordsAt(line) + word);
    }
  }
  RegionTables::Region &state = tables_.regions[region];
  state.liveBytes = kRegionSize;
  Word free = region;
  tables_.forEachObject({region, kRegionSize}, [&](Object object) {
    Range cell = object.cell();
    TENURE_ASSERT(cell.start >= free);
    if (cell.start != free) addFound(Range::between(free, cell.start), state.hasRetiredLines);
    free = cell.end();
  });
  addFound(Range::between(free, region + kRegionSize), state.hasRetiredLines);
}

// The emptiest regions have the longest holes, and more of a fuller one may die while it waits.
Range Holes::next(size_t &regionsLeft) {
  while (nextFound_ == found_.size()) {
    Word region = regionsLeft != 0 ? withdrawSparsest(1) : 0;
    if (region == 0) return {};
    --regionsLeft;
    search(region);
  }
  bytes_ -= found_[nextFound_].size;
  foundBytes_ -= found_[nextFound_].size;
  if (nextFound_ + kLookAhead < found_.size())
    __builtin_prefetch(wordsAt(found_[nextFound_ + kLookAhead].start), 1);
  return found_[nextFound_++];
}

void Holes::searchAhead(size_t bytes) {
  for (size_t regionsLeft = 16; regionsLeft != 0 && foundBytes_ < bytes; --regionsLeft) {
    Word region = withdrawSparsest(1);
    if (region == 0) return;
    search(region);
  }
}

Range Holes::takeScrap(size_t size) {
  size_t bin = binOf(size / kWordSize);
  if (!scraps_[bin] || scraps_[bin]->size < size) {
    uint64_t longer = binsInUse_ >> (bin + 1);
    if (longer == 0) return {};
    bin += 1 + std::countr_zero(longer);
  }
  Scrap *scrap = std::exchange(scraps_[bin], scraps_[bin]->next);
  if (!scraps_[bin]) binsInUse_ &= ~(uint64_t{1} << bin);
  __builtin_prefetch(scraps_[bin], 1);
  bytes_ -= scrap->size;
  return {addressOf(scrap), scrap->size};
}

Range Holes::take(size_t size) {
  size_t regionsLeft = 2;
  for (size_t tried = 0; tried < 64; ++tried) {
    Range hole = next(regionsLeft);
    if (hole.size == 0 || hole.size >= size) return hole;
    keep(hole);
  }
  return {};
}

Range Holes::takeLines() {
  size_t regionsLeft = 4;
  Range hole = takeScrap(2 * kLineSize);
  for (hole = hole.size != 0 ? hole : next(regionsLeft); hole.size != 0; hole = next(regionsLeft)) {
    Word start = alignUp(hole.start, kLineSize), end = alignDown(hole.end(), kLineSize);
    if (start < end) return Range::between(start, end);
  }
  return {};
}

void Holes::keep(Range scrap) {
  if (scrap.size < sizeof(Scrap)) return;
  size_t bin = binOf(scrap.size / kWordSize);
  auto *kept = reinterpret_cast<Scrap *>(scrap.start);
  *kept = {scraps_[bin], scrap.size};
  scraps_[bin] = kept;
  binsInUse_ |= uint64_t{1} << bin;
  bytes_ += scrap.size;
}

void Holes::clear() {
  for (Vector<Word> &regions : offered_) regions.clear();
  found_.clear();
  std::ranges::fill(scraps_, nullptr);
  nextFound_ = foundBytes_ = bytes_ = binsInUse_ = 0;
}

}  // namespace tenure
