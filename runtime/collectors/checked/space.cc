#include "runtime/collectors/checked/space.h"

#include <algorithm>
#include "runtime/base/assertions.h"
#include "runtime/base/words.h"
#include "runtime/platform/memory.h"

namespace tenure {
namespace {

Object findIn(std::span<const Object> objects, Word address) {
  auto after = std::ranges::upper_bound(objects, Object(address));
  return after != objects.begin() && after[-1].encloses(address) ? after[-1] : Object();
}

// It follows each object. No byte of it is zero or ASCII.
constexpr Word kGuard = 0xf1e2d3c4b5a69788;

Range pagesOf(Object object) {
  Range cell = object.cell();
  return Range::between(alignDown(cell.start, pageSize()),
                        alignUp(cell.end() + sizeof kGuard, pageSize()));
}

}  // namespace

void CheckedSpace::init(Settings &settings) {
  Range both;
  settings.reserveHeap([&](size_t limit) {
    // Asking for more first, and giving it back, leaves room for side tables and for malloc.
    size_t size = alignUp(32 * limit + 256 * kMiB, kHugePageSize);
    bool maySkimp = !settings.heapLimitIsDefault || limit / 2 < Settings::kMinHeapLimit;
    if (maySkimp || canReserve(size + limit)) both = tryToReserve(size);
    return both.size != 0;
  });
  range_ = {both.start, both.size / 2};
  limit_ = settings.heapLimit;
  start_ = cursor_ = accessible_ = range_.start;
  current_.objects = reserveArray<Object>(limit_ / kWordSize + 1);
  next_.objects = reserveArray<Object>(limit_ / kWordSize + 1);
}

Word CheckedSpace::take(size_t size) {
  used_ += size;
  size += sizeof kGuard;
  // Once addresses have come round, pinned objects may be in the way.
  for (Range *pages = std::ranges::upper_bound(residentPages_, cursor_, {}, &Range::end);
       pages != residentPages_.end() && pages->start < cursor_ + size; ++pages) {
    cursor_ = pages->end();
  }
  if (cursor_ + size >= range_.end()) fatal("out of memory: pinned objects fill the heap");
  if (cursor_ + size > accessible_) {
    Word end = std::min(alignUp(cursor_ + size, std::max(64 * kKiB, pageSize())), range_.end());
    allowAccess(Range::between(accessible_, end));
    accessible_ = end;
  }
  return std::exchange(cursor_, cursor_ + size);
}

void CheckedSpace::add(Object object) {
  Table &table = collecting_ ? next_ : current_;
  size_t size = table.size.load(std::memory_order_relaxed);
  TENURE_ASSERT(size == 0 || table.objects[size - 1] < object);
  storeWord(object.cell().end(), kGuard);
  table.objects[size] = object;
  Publication::store(table.size, size + 1);
}

Object CheckedSpace::find(Word address) const {
  if (Object object = findIn(current_.all(), address)) return object;
  return findIn({residents_.begin(), residents_.size()}, address);
}

Object CheckedSpace::findOverrun() const {
  // An overrun may reach the next object's header, so these go in order of address.
  for (std::span<const Object> objects :
       {current_.all(), {residents_.begin(), residents_.size()}}) {
    auto found = std::ranges::find_if(
        objects, [](Object each) { return loadWord(each.cell().end()) != kGuard; });
    if (found != objects.end()) return *found;
  }
  return {};
}

void CheckedSpace::beginCollection() {
  TENURE_ASSERT(!collecting_ && next_.size == 0);
  collecting_ = true;
  condemned_ = Range::between(start_, alignUp(accessible_, pageSize()));
  // The gap keeps a stale pointer one past the last object from being a valid one.
  start_ = condemned_.end() + pageSize();
  if (start_ + 4 * limit_ > range_.end()) start_ = range_.start;
  cursor_ = accessible_ = start_;
  used_ = 0;
}

void CheckedSpace::endCollection(Vector<Object> &pinned) {
  TENURE_ASSERT(collecting_);
  collecting_ = false;
  std::swap(current_.objects, next_.objects);
  current_.size = next_.size.exchange(0);

  std::ranges::sort(pinned);
  Vector<Range> previous;
  previous.swap(residentPages_);
  for (Object object : pinned) {
    used_ += object.cell().size;
    Range pages = pagesOf(object);
    if (!residentPages_.empty() && pages.start <= residentPages_.back().end()) {
      pages = Range::between(residentPages_.pop().start, pages.end());
    }
    residentPages_.push(pages);
  }
  residents_.swap(pinned);
  pinned.clear();

  discardUnpinned(condemned_);
  for (Range pages : previous) discardUnpinned(pages);
  previous.release();
  // Former residents may have lain in the part that is about to be allocated.
  if (accessible_ > cursor_)
    allowAccess(Range::between(alignDown(cursor_, pageSize()), accessible_));
}

void CheckedSpace::discardUnpinned(Range range) {
  Word from = range.start;
  for (Range *pages = std::ranges::upper_bound(residentPages_, from, {}, &Range::end);
       pages != residentPages_.end() && pages->start < range.end(); ++pages) {
    if (pages->start > from) discardAndForbid(Range::between(from, pages->start));
    from = pages->end();
  }
  if (from < range.end()) discardAndForbid(Range::between(from, range.end()));
}

}  // namespace tenure
