#include "runtime/collectors/generational/heap.h"

#include <algorithm>

#include "runtime/base/assertions.h"

namespace tenure {
namespace {

// A buffer is zeroed just before it is filled, and this much stays in the first-level cache.
constexpr size_t kBufferSize = 32 * kKiB;

// For each byte that is allocated, this many are swept, and this many go back to the system.
constexpr size_t kSweptPerByte = 256;
constexpr size_t kReleasedPerByte = 16;

// An allocation may take one pause for each of these that it asks for.
constexpr size_t kBytesPerPause = 256 * kKiB;

}  // namespace

void GenerationalHeap::init() {
  settings_ = Settings::fromEnvironment();
  spaces_.init(settings_);
  exposures_.init();
  sizing_.setPauseGoal(settings_.pauseGoal);
  if (settings_.verifies) {
    verifier_.init();
    major_.verifyWith(verifier_);
  }
  tenure_heap = {spaces_.all().start, spaces_.all().size};
  chooseWayToPromote(0);
  setBarrier();
}

// The `tenure` description promises a smaller size than any of these. A longer object that does not
// fit before the next resident is born old, or it would waste that room.
bool GenerationalHeap::isBornYoung(size_t size) const {
  constexpr size_t kAlwaysYoung = RegionSpace::kMaxYoungCellSize;
  return size <= kAlwaysYoung ||
         (size <= std::min({settings_.heapLimit / 64, nurseryBudget() / 2, 256 * kKiB}) &&
          !spaces_.youngLines.isActive() && !spaces_.nursery.wouldSkip(size));
}

size_t GenerationalHeap::freeBytes() const {
  size_t taken = spaces_.oldFootprint() + spaces_.nursery.residentFootprint();
  return settings_.heapLimit - std::min(settings_.heapLimit, taken);
}

size_t GenerationalHeap::nurseryBudget() const {
  return alignDown(std::min(sizing_.nurserySize(), freeBytes() / 2), kWordSize);
}

// Not every hole will find an object that fits.
Pacer::Heap GenerationalHeap::pacedHeap() const {
  return {.limit = settings_.heapLimit,
          .room = freeBytes() + spaces_.regions.holeBytes() / 4 * 3,
          .footprint = spaces_.oldFootprint(),
          .extraGrowth = Sizing::costOfRoots(oldRootWork_),
          .hasBackgroundMarker = mayMarkInBackground_};
}

Range GenerationalHeap::takeYoung(size_t size) {
  size_t used = spaces_.youngBytes();
  if (used + size > nurseryBudget() ||
      spaces_.newlyRemembered.load(std::memory_order_relaxed) > sizing_.mostRemembered()) {
    return {};
  }
  // Under stress a thread gets no more than it asks for, so that each allocation comes here.
  size_t most = settings_.stressInterval ? size : std::min(kBufferSize, nurseryBudget() - used);
  most = std::max(size, most);
  if (!spaces_.tryToPrepare(used + most)) return {};
  return spaces_.youngLines.isActive() ? spaces_.youngLines.take(size, most)
                                       : spaces_.nursery.take(size, most);
}

// The memory is zeroed.
Word GenerationalHeap::takeOld(size_t size, const TenureLayout &layout) {
  bool isLarge = size > RegionSpace::kMaxCellSize;
  size_t growth = isLarge ? alignUp(size, LargeSpace::kUnit) : RegionSpace::kRegionSize;
  if (growth + 2 * spaces_.youngBytes() > freeBytes()) return 0;
  if (!spaces_.tryToPrepare(spaces_.youngBytes() + (isLarge ? 0 : size))) return 0;
  if (isLarge) {
    // It may take the room that is prepared for survivors.
    bool leavesRoom = !spaces_.isLimited() || spaces_.youngBytes() == 0 ||
                      spaces_.large.tryToPrepare(spaces_.youngBytes() + growth);
    return leavesRoom ? spaces_.large.allocate(growth, layout) : 0;
  }
  return addressOf(memset(wordsAt(spaces_.regions.allocate(size)), 0, size));
}

void GenerationalHeap::creditBackgroundMarking() {
  size_t bytes = spaces_.isMarkedBesideProgram ? major_.background().takeMarkedBytes() : 0;
  pacer_.credit(bytes);
  statistics_.background_marked_bytes += bytes;
}

// Does the collector's share of the work for an allocation, before it is made.
void GenerationalHeap::pay(const WorldLock &lock, size_t size, bool isYoung) {
  if (size > settings_.heapLimit) return;
  if (isYoung) {
    if (!settings_.stressInterval) size = std::max(size, kBufferSize);
    pacer_.chargeForYoung(size, survival_, pacedHeap());
  } else if (!isMarking() && isSwept() &&
             pacer_.isDue(pacedHeap(), size, settings_.pauseGoal != 0)) {
    pause(lock, Effort::kBegin);
  }
  if (!isYoung) pacer_.chargeForOld(size, pacedHeap());
  creditBackgroundMarking();
  for (size_t left = 1 + size / kBytesPerPause; left != 0 && isMarking(); --left) {
    bool isPaced = !settings_.stressInterval || !isYoung;
    if (!pacer_.owesSlice() && !(isPaced && major_.needsRoots())) break;
    pause(lock, major_.needsRoots() ? Effort::kMinor : Effort::kSlice);
  }
  if (!isPurging()) {
    spaces_.sweep(std::max(size * kSweptPerByte, RegionSpace::kRegionSize));
  } else if (bytesSincePurge_ + size < kBytesPerPause) {
    bytesSincePurge_ += size;
  } else {
    bytesSincePurge_ = 0;
    pause(lock, Effort::kSlice);
  }
  if (!isYoung) return;
  release(size * kReleasedPerByte);
  // The holes for the next minor collection are found well before it.
  if (settings_.pauseGoal != 0 && !spaces_.youngLines.isActive()) {
    spaces_.regions.searchAhead(
        std::min(static_cast<size_t>(2 * survival_ * static_cast<double>(spaces_.youngBytes())),
                 lastPromoted_ + lastPromoted_ / 4));
  }
}

GenerationalHeap::Grant GenerationalHeap::allocate(const WorldLock &lock,
                                                   const TenureLayout &layout, uint64_t count,
                                                   size_t size, Placement placement) {
  TENURE_ASSERT(currentMutator.holdsLock);
  if (settings_.stressInterval) stress(lock);
  bool isYoung = placement == Placement::kMovable && isBornYoung(size);
  pay(lock, size, isYoung);
  auto attempt = [&](bool hasCollected) -> Range {
    if (hasCollected && freeBytes() < settings_.minFreeBytes()) return {};
    isYoung = placement == Placement::kMovable && isBornYoung(size);
    if (isYoung) {
      // The object will start the thread's next buffer.
      statistics_.allocated_bytes -= retireBuffer(tenure_thread);
      return takeYoung(size);
    }
    Word start = takeOld(size, layout);
    return {start, start ? size : 0};
  };

  Range memory = attempt(false);
  if (memory.size == 0) {
    pause(lock, Effort::kMinor);
    memory = attempt(true);
  }
  if (memory.size == 0 && !isSwept()) {
    while (isPurging()) pause(lock, Effort::kSlice);
    spaces_.sweep();
    memory = attempt(true);
  }
  if (memory.size == 0) {
    pause(lock, Effort::kFull);
    memory = attempt(true);
  }
  // Each round of compaction makes room for the next one to move more.
  for (size_t freeBefore = SIZE_MAX; memory.size == 0; memory = attempt(true)) {
    if (freeBefore != SIZE_MAX && freeBytes() <= freeBefore) return {};
    freeBefore = freeBytes();
    pause(lock, Effort::kCompact);
  }

  statistics_.allocated_bytes += memory.size;
  if (!isYoung) {
    Object object = Object::create(memory.start, layout, count);
    if (placement == Placement::kFixed) object.header() |= kFixed;
    if (spaces_.regions.range().contains(memory.start)) spaces_.regions.add(object);
    spaces_.noteOld(object);
    pacer_.noteGrowth(size);
    notePeak(spaces_.youngBytes());
    release(size);
  }
  return {memory, isYoung};
}

// Most stress collections are minor, and each takes a marking a few steps further, since only those
// depend on the barrier. The others move all that they can, and are spaced so that their cost does
// not grow with the heap.
void GenerationalHeap::stress(const WorldLock &lock) {
  if (++allocationsSinceStress_ < settings_.stressInterval) return;
  allocationsSinceStress_ = 0;
  size_t period = 8 + statistics_.live_bytes / kKiB;
  if (++stressesSinceFull_ > period) return pause(lock, Effort::kCompact);
  pause(lock, stressesSinceFull_ == 2 && settings_.pauseGoal != 0 ? Effort::kBegin : Effort::kMinor,
        64 + 4 * std::min<size_t>(settings_.stressInterval, kMiB));
}

void GenerationalHeap::collectAll(const WorldLock &lock) {
  pause(lock, settings_.stressInterval ? Effort::kCompact : Effort::kFull);
}

void GenerationalHeap::workToDropMarks(const WorldLock &lock) {
  if (!spaces_.hasMarks) return;
  mustDropMarks_ = true;
  if (spaces_.isMarkedBesideProgram && major_.background().isRunning()) return;
  bool hasSlice = isPurging() || (isMarking() && !major_.needsRoots());
  pause(lock, hasSlice ? Effort::kSlice : Effort::kBegin);
}

void GenerationalHeap::stepMarking(const WorldLock &lock, size_t steps) {
  pause(lock, isMarking() && !major_.needsRoots() ? Effort::kSlice : Effort::kBegin,
        std::max<size_t>(steps, 1));
}

// Free memory stays resident only if this cycle is likely to need it. About `bytes` of the rest go
// back, and all that the limit has no room for.
void GenerationalHeap::release(size_t bytes) {
  RegionSpace &regions = spaces_.regions;
  LargeSpace &large = spaces_.large;
  size_t room = freeBytes() - nurseryBudget();
  size_t kept = std::min(pacer_.worthKeeping() + nurseryBudget(), room);
  // Survivors cannot use large runs, so none are kept where survivors might need the room.
  size_t largeKept =
      std::min({kept, 4 * std::max(large.allocatedBytes() - largeAtMajor_, lastLargeGrowth_),
                nurseryBudget() <= freeBytes() / 4 ? room : 0});
  spaces_.nursery.trim(freeBytes() / 2);
  for (size_t released = 0;; released += kHugePageSize) {
    size_t resident = regions.residentFreeBytes() + large.residentFreeBytes();
    if (released >= bytes && resident <= room) return;
    if (large.residentFreeBytes() > largeKept) {
      large.releaseSome();
    } else if (resident > kept) {
      regions.releaseSome();
    } else {
      return;
    }
  }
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
