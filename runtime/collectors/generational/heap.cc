#include "runtime/collectors/generational/heap.h"

#include <algorithm>

#include "runtime/base/assertions.h"
#include "runtime/inspect/reports.h"
#include "runtime/roots/pins.h"
#include "runtime/threads/safepoints/signals.h"

namespace tenure {
namespace {

// A buffer is zeroed just before it is filled, and this much stays in the first-level cache.
constexpr size_t kBufferSize = 32 * kKiB;

// With more pinned young objects than this, they are promoted in place until there are half as
// many.
constexpr size_t kMaxResidents = 1024;

}  // namespace

void GenerationalHeap::init() {
  settings_ = Settings::fromEnvironment();
  spaces_.init(settings_);
  majorThreshold_ = std::min(sizing_.oldGrowth(), settings_.heapLimit / 2);
  tenure_heap = {spaces_.all().start, spaces_.all().size};
  promoteInPlace(hasAmbiguousSlots());
}

// No object is young but the residents, and no thread is in a barrier.
void GenerationalHeap::promoteInPlace(bool isInPlace) {
  isInPlace_ = isInPlace;
  isInPlace ? spaces_.youngLines.prepare() : spaces_.youngLines.dropSpareLines();
  Range nursery = spaces_.nursery.range(), values = isInPlace ? spaces_.mayBeYoung() : nursery;
  tenure_young[0] = {nursery.start, nursery.size};
  tenure_young[1] = {values.start, values.size};
}

// The `tenure` description promises a smaller size than any of these. A longer object that does not
// fit before the next resident is born old, or it would waste that room.
bool GenerationalHeap::isBornYoung(size_t size) const {
  constexpr size_t kAlwaysYoung = RegionSpace::kMaxYoungCellSize;
  return size <= kAlwaysYoung || (size <= std::min(settings_.heapLimit / 64, 256 * kKiB) &&
                                  !isInPlace_ && !spaces_.nursery.wouldSkip(size));
}

size_t GenerationalHeap::freeBytes() const {
  size_t taken = spaces_.oldFootprint() + spaces_.nursery.residentFootprint();
  return settings_.heapLimit - std::min(settings_.heapLimit, taken);
}

size_t GenerationalHeap::nurseryBudget() const {
  return alignDown(std::min(sizing_.nurserySize(), freeBytes() / 2), kWordSize);
}

// Survivors cannot use these pages, so none are kept where survivors might need the room.
size_t GenerationalHeap::largePagesToKeep() const {
  return nurseryBudget() <= freeBytes() / 4 ? freeBytes() / 4 : 0;
}

Range GenerationalHeap::takeYoung(size_t size) {
  size_t used = spaces_.youngBytes();
  if (used + size > nurseryBudget()) return {};
  // Under stress a thread gets no more than it asks for, so that each allocation comes here.
  size_t most = settings_.stressInterval ? size : std::min(kBufferSize, nurseryBudget() - used);
  most = std::max(size, most);
  return isInPlace_ ? spaces_.youngLines.take(size, most) : spaces_.nursery.take(size, most);
}

// The memory is zeroed.
Word GenerationalHeap::takeOld(size_t size, const TenureLayout &layout, bool mayGrow) {
  bool isLarge = size > RegionSpace::kMaxCellSize;
  size_t growth = isLarge ? alignUp(size, LargeSpace::kPageSize) : RegionSpace::kRegionSize;
  if (growth + 2 * spaces_.youngBytes() > freeBytes()) return 0;
  if (!mayGrow && spaces_.oldFootprint() + growth > majorThreshold_) return 0;
  if (isLarge) return spaces_.large.allocate(growth, layout);
  return addressOf(memset(wordsAt(spaces_.regions.allocate(size)), 0, size));
}

GenerationalHeap::Grant GenerationalHeap::allocate(const WorldLock &lock,
                                                   const TenureLayout &layout, uint64_t count,
                                                   size_t size, Placement placement) {
  TENURE_ASSERT(currentMutator.holdsLock);
  if (settings_.stressInterval) stress(lock);
  bool isYoung = false;
  auto attempt = [&](bool hasCollected) -> Range {
    if (hasCollected && freeBytes() < settings_.minFreeBytes()) return {};
    isYoung = placement == Placement::kMovable && isBornYoung(size);
    if (isYoung) {
      // The object will start the thread's next buffer.
      statistics_.allocated_bytes -= retireBuffer(tenure_thread);
      return takeYoung(size);
    }
    Word start = takeOld(size, layout, hasCollected);
    return {start, start ? size : 0};
  };

  Range memory = attempt(false);
  if (memory.size == 0 && isYoung) {
    collect(lock, Effort::kMinor);
    memory = attempt(true);
  }
  if (memory.size == 0) {
    collect(lock, Effort::kMajor);
    memory = attempt(true);
  }
  // Each round of compaction makes room for the next one to move more.
  for (size_t freeBefore = SIZE_MAX; memory.size == 0; memory = attempt(true)) {
    if (freeBefore != SIZE_MAX && freeBytes() <= freeBefore) return {};
    freeBefore = freeBytes();
    collect(lock, Effort::kCompact);
  }

  statistics_.allocated_bytes += memory.size;
  if (!isYoung) {
    Object object = Object::create(memory.start, layout, count);
    if (placement == Placement::kFixed) object.header() |= kFixed;
    if (spaces_.regions.range().contains(memory.start)) spaces_.regions.add(object);
    spaces_.noteOld(object);
    notePeak(spaces_.youngBytes());
    releaseBeyondLimit();
  }
  return {memory, isYoung};
}

// Most stress collections are minor, since only those depend on the barrier. The others move all
// that they can, and are spaced so that their cost does not grow with the heap.
void GenerationalHeap::stress(const WorldLock &lock) {
  if (++allocationsSinceStress_ < settings_.stressInterval) return;
  allocationsSinceStress_ = 0;
  bool major = ++stressesSinceMajor_ > 8 + statistics_.live_bytes / kKiB;
  collect(lock, major ? Effort::kCompact : Effort::kMinor);
}

void GenerationalHeap::collectAll(const WorldLock &lock) {
  collect(lock, settings_.stressInterval ? Effort::kCompact : Effort::kMajor);
}

void GenerationalHeap::collect(const WorldLock &lock, Effort effort) {
  PauseTimer timer(statistics_);
  FrozenRoots frozen(lock);
  statistics_.allocated_bytes -= retireAllocationBuffers();
  collectMinor(frozen);
  if (effort == Effort::kCompact) {
    collectMajor(frozen, settings_.stressInterval ? 1.0 : 0.9);
  } else if (effort == Effort::kMajor || isMajorDue()) {
    // Moving fuller regions pays only when the limit is near.
    // With ambiguous words, moving any takes another pass over the heap.
    bool isNearLimit = freeBytes() < settings_.heapLimit / 4;
    collectMajor(frozen, isNearLimit ? 0.9 : hasAmbiguousSlots() ? 0 : 0.5);
  } else {
    ++statistics_.minor_collections;
  }
  spaces_.nursery.trim(freeBytes() / 2);
  spaces_.large.trim(largePagesToKeep());
}

// It is due at the minor collection that comes nearest to the threshold. It reads every root again,
// so with many it waits for more growth.
bool GenerationalHeap::isMajorDue() const {
  size_t delay = std::min(Sizing::costOfRoots(roots_.work()), freeBytes() / 2);
  return spaces_.oldFootprint() + lastPromoted_ / 2 > majorThreshold_ + delay;
}

void GenerationalHeap::collectMinor(const FrozenRoots &frozen) {
  size_t used = spaces_.youngBytes();
  if (mayHaveLostBarrier()) spaces_.rebuildRemembered();
  statistics_.exposed_objects += exposures_.apply();
  size_t pinned, work;
  if (isInPlace_ || hasAmbiguousSlots()) {
    roots_.gatherYoung(frozen, spaces_.mayBeYoung());
    notePeak(used);
    InPlaceCollector::Result result = inPlace_.collect(roots_);
    lastPromoted_ = result.promotedBytes;
    statistics_.promoted_in_place_bytes += lastPromoted_;
    statistics_.ambiguous_words += result.ambiguousWords;
    pinned = result.pinnedObjects;
    work = inPlace_.work();
  } else {
    roots_.gatherYoung(frozen, spaces_.nursery.range());
    lastPromoted_ = minor_.collect(roots_);
    statistics_.moved_bytes += lastPromoted_;
    notePeak(used);
    pinned = spaces_.nursery.residents().size();
    work = minor_.work();
  }
  {
    MutexLock lock(pinMutex);
    pinCounts().age([&](Word address) { return spaces_.isYoung(address); });
  }
  statistics_.pinned_objects += pinned;
  // In a small heap, fewer residents may leave no room between them.
  size_t most = std::min(kMaxResidents, settings_.heapLimit / RegionSpace::kMaxYoungCellSize / 4);
  promoteInPlace(hasAmbiguousSlots() || exposures_.hasRetired() ||
                 pinned > (isInPlace_ ? most / 2 : most));

  constexpr size_t kRootsPerResident = 16;  // Sorting one, and allocating around it.
  size_t residents = spaces_.nursery.residents().size();
  sizing_.afterMinor({.usedBytes = used,
                      .movedBytes = lastPromoted_,
                      .threads = mutators().size(),
                      .rootWork = roots_.work() + work + kRootsPerResident * residents});
}

void GenerationalHeap::collectMajor(const FrozenRoots &frozen, double occupancy) {
  roots_.gather(frozen, spaces_.old());
  size_t headroom = std::max(freeBytes() / 2, 4 * RegionSpace::kRegionSize);
  size_t largeGrowth = spaces_.large.footprint() - largeAfterMajor_;
  MajorCollector::Result result = major_.collect(roots_, occupancy, headroom);
  statistics_.live_bytes = result.liveBytes;
  stressesSinceMajor_ = 0;
  statistics_.moved_bytes += result.movedBytes;
  ++statistics_.major_collections;

  sizing_.afterMajor(result.liveBytes);
  size_t growth = std::min(sizing_.oldGrowth(), freeBytes() / 4 * 3);
  majorThreshold_ = spaces_.oldFootprint() + growth;
  spaces_.nursery.trim(nurseryBudget());
  // Free pages stay resident only if the next cycle is likely to need them, and the limit allows
  // it.
  residentFreeBytes_ = std::min(growth + nurseryBudget(), freeBytes() - nurseryBudget());
  spaces_.large.trim(std::min({largeGrowth, residentFreeBytes_, largePagesToKeep()}));
  spaces_.regions.trim(residentFreeBytes_ - spaces_.large.residentFreeBytes());
  largeAfterMajor_ = spaces_.large.footprint();
}

// A large object takes the place of memory that the other spaces had kept for later.
void GenerationalHeap::releaseBeyondLimit() {
  spaces_.nursery.trim(freeBytes() / 2);
  spaces_.large.trim(largePagesToKeep());
  if (residentFreeBytes_ <= freeBytes() - nurseryBudget()) return;
  residentFreeBytes_ = freeBytes() / 4;
  spaces_.regions.trim(residentFreeBytes_ / 2);
  spaces_.large.trim(residentFreeBytes_ / 2);
}

void GenerationalHeap::notePeak(size_t youngBytes) {
  statistics_.peak_heap_bytes =
      std::max(statistics_.peak_heap_bytes, spaces_.oldFootprint() + youngBytes);
}

// The buffers of other threads count as allocated.
TenureStatistics GenerationalHeap::statistics() const {
  TenureStatistics now = statistics_;
  now.allocated_bytes -= tenure_thread.limit - tenure_thread.cursor;
  now.heap_bytes = spaces_.oldFootprint() + spaces_.youngBytes();
  now.peak_heap_bytes = std::max(now.peak_heap_bytes, now.heap_bytes);
  now.limit_bytes = settings_.heapLimit;
  return now;
}

}  // namespace tenure
