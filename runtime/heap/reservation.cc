#include "runtime/heap/reservation.h"

#include <algorithm>
#include <span>

#include "runtime/base/assertions.h"
#include "runtime/base/fatal.h"
#include "runtime/platform/memory.h"

namespace tenure {

bool Extent::tryToCommit(Word end) {
  Range before = committed();
  if (end <= before.end()) return true;
  if (end > range_.end()) return false;
  // A step costs a system call for each table, so steps grow with the heap.
  end = std::min(alignUp(std::max(end, before.end() + before.size / 64), kHugePageSize),
                 range_.end());
  Range part = Range::between(before.end(), end);
  if (!reservation_->commit(part)) return false;
  // A program that allocates little should not pay for a whole huge page.
  reservation_->usesHugePages()
      ? preferHugePages(Range::between(std::max(part.start, range_.start + kHugePageSize), end))
      : avoidHugePages(part);
  Publication::store(committed_, end - range_.start);
  return true;
}

void Extent::commit(Word end) {
  if (tryToCommit(end)) return;
  fatal("out of memory: the system refused to grow the heap; lower TENURE_HEAP");
}

// The tables keep their entries, and the next extent keeps the page before it.
void Extent::shrink(Word end) {
  Word before = std::min(committed().end(), range_.end() - pageSize());
  if (end >= before) return;
  Publication::store(committed_, end - range_.start);
  uncommit(reservation_->space_, Range::between(end, before));
}

bool Reservation::tryToReserve(size_t heapSize, bool usesHugePages) {
  usesHugePages_ = usesHugePages;
  size_t tableSize = heapSize / 4 + std::size(tables_) * 2 * pageSize();
  space_ = tryToSetAside(heapSize + tableSize);
  Range all = space_.range;
  if (all.size == 0) return false;
  unplaced_ = {all.start, heapSize};
  tableRoom_ = Range::between(unplaced_.end(), all.end());
  return true;
}

void Reservation::place(Extent &extent, size_t size) {
  TENURE_ASSERT(extentCount_ < std::size(extents_) && size <= unplaced_.size);
  extent.reservation_ = this;
  extent.range_ = {unplaced_.start, size};
  unplaced_ = Range::between(extent.range_.end(), unplaced_.end());
  // Compiled code reads the word before any object's header, to see whether it is a count.
  if (extentCount_ != 0 && !tryToCommit(space_, {extent.range_.start - pageSize(), pageSize()}))
    reportNoTableMemory();
  extents_[extentCount_++] = &extent;
}

void *Reservation::addTable(Range covered, size_t grain, size_t entrySize) {
  return add({tableRoom_.start, covered, grain, entrySize, false});
}

void *Reservation::addList(Range covered, size_t grain, size_t entrySize) {
  return add({tableRoom_.start, covered, grain, entrySize, true});
}

void *Reservation::add(Table table) {
  size_t size = alignUp((table.covered.size / table.grain + 1) * table.entrySize, pageSize());
  TENURE_ASSERT(tableCount_ < std::size(tables_) && size <= tableRoom_.size);
  tableRoom_ = Range::between(table.start + size, tableRoom_.end());
  tables_[tableCount_++] = table;
  for (const Extent *extent : std::span(extents_, extentCount_)) {
    if (!commitEntries(table, extent->committed())) reportNoTableMemory();
  }
  return wordsAt(table.start);
}

bool Reservation::isCommitted(Word address) const {
  return std::ranges::any_of(std::span(extents_, extentCount_),
                             [&](const Extent *extent) { return extent->isCommitted(address); });
}

bool Reservation::commitEntries(const Table &table, Range part) const {
  if (part.size == 0 || !table.covered.contains(part.start)) return true;
  size_t offset = table.isList ? 0 : part.start - table.covered.start;
  size_t end = offset + part.size;
  for (const Extent *extent : std::span(extents_, table.isList ? extentCount_ : 0)) {
    Range other = extent->committed();
    if (table.covered.contains(other.start) && !other.contains(part.start)) end += other.size;
  }
  auto entryOf = [&](size_t bytes) { return table.start + bytes / table.grain * table.entrySize; };
  return tryToCommit(space_, Range::between(alignDown(entryOf(offset), pageSize()),
                                            alignUp(entryOf(end) + table.entrySize, pageSize())));
}

bool Reservation::commit(Range part) const {
  return std::ranges::all_of(std::span(tables_, tableCount_),
                             [&](const Table &table) { return commitEntries(table, part); }) &&
         tryToCommit(space_, part);
}

}  // namespace tenure
