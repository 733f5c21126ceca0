// What GenerationalHeap does while the world is stopped.

#include <algorithm>

#include "runtime/collectors/generational/heap.h"
#include "runtime/collectors/generational/store_log.h"
#include "runtime/inspect/reports.h"
#include "runtime/references/purge.h"
#include "runtime/threads/safepoints/signals.h"

namespace tenure {
namespace {

// With more pinned young objects than this, they are promoted in place until there are half as
// many.
constexpr size_t kMaxResidents = 1024;

// A smaller old generation is marked by one thread.
constexpr size_t kLeastForWorkers = 32 * kMiB;

// What compaction moves for each nanosecond of the pause goal, in bytes.
constexpr double kCompactionRate = 0.25;

}  // namespace

// With `steps`, marking takes that many instead of going by the clock.
void GenerationalHeap::pause(const WorldLock &lock, Effort effort, size_t steps) {
  using Patience = BackgroundMarker::Patience;
  BackgroundMarker &background = major_.background();
  bool needsMarker = effort == Effort::kSlice || !spaces_.isMarkedBesideProgram;
  BackgroundMarker::Hold hold(background, effort >= Effort::kBegin || steps != 0
                                              ? Patience::kEndless
                                          : needsMarker ? Patience::kBrief
                                                        : Patience::kNone);
  if (!hold && effort == Effort::kSlice && isMarking()) return;

  PauseTimer timer(statistics_);
  {
    FrozenRoots frozen(lock);
    size_t busyThreads = std::ranges::count_if(mutators(), [](const Mutator *mutator) {
      return mutator == &currentMutator || mutator->thread->limit != 0;
    });
    emptyStoreLogs(spaces_);
    major_.countPause();
    creditBackgroundMarking();
    work(frozen, effort, steps, static_cast<bool>(hold));
    if (hold) {
      mayMarkInBackground_ = steps == 0 && canUseBackgroundMarker(busyThreads);
      spaces_.isMarkedBesideProgram = mayMarkInBackground_ && isMarking() && !major_.isDrained();
    }
  }
  if (hold) background.setWanted(hold, spaces_.isMarkedBesideProgram);
}

// The thread would read a tag and its payload apart, or take a number for an address.
bool GenerationalHeap::canUseBackgroundMarker(size_t busyThreads) {
  return settings_.pauseGoal != 0 && spaces_.oldFootprint() >= kLeastForWorkers &&
         !hasTrait(TENURE_TRAIT_WORDS) && !hasTrait(TENURE_TRAIT_INTERIOR) &&
         busyThreads < workers();
}

size_t GenerationalHeap::workers() {
  if (workers_ == 0)
    workers_ =
        settings_.workers ? settings_.workers : std::min(usableProcessors(), Settings::kMaxWorkers);
  return workers_;
}

void GenerationalHeap::work(const FrozenRoots &frozen, Effort effort, size_t steps,
                            bool hasMarker) {
  uint64_t start = nowInNanoseconds();
  auto budget = [&]() -> Budget {
    if (steps != 0) return {.steps = static_cast<int64_t>(steps)};
    auto goal = static_cast<int64_t>(settings_.pauseGoal);
    return {.nanoseconds = std::max(goal / 4 * 3 - static_cast<int64_t>(nowInNanoseconds() - start),
                                    goal / 4)};
  };
  if (mayHaveLostBarrier()) {
    spaces_.rebuildRemembered();
    hasUnsoundMarks_ = spaces_.hasMarks;
  }
  if (hasMarker && std::exchange(hasUnsoundMarks_, false)) effort = std::max(effort, Effort::kFull);
  if (effort == Effort::kSlice && !isMarking()) {
    purge(budget());
    ++statistics_.marking_slices;
    return;
  }
  if (effort == Effort::kSlice) {
    major_.advance(budget());
    pacer_.afterSlice(major_.markedBytes(), steps == 0 && !major_.isDrained());
    ++statistics_.marking_slices;
    return;
  }

  statistics_.allocated_bytes -= retireAllocationBuffers();
  collectMinor(frozen);
  purgeTables(effort >= Effort::kBegin ? SIZE_MAX : steps);
  uint64_t majorsBefore = statistics_.major_collections, fullBefore = statistics_.full_collections;
  if (hasMarker) workOnOld(frozen, effort, steps, budget);
  statistics_.minor_collections += statistics_.major_collections == majorsBefore;
  setBarrier();
  release(statistics_.full_collections != fullBefore ? SIZE_MAX : 0);
}

// What follows a minor collection.
void GenerationalHeap::workOnOld(const FrozenRoots &frozen, Effort effort, size_t steps,
                                 FunctionRef<Budget()> budget) {
  bool marksInSlices = settings_.pauseGoal != 0 || steps != 0;
  if (effort < Effort::kFull && !isMarking() &&
      (effort == Effort::kBegin ||
       (isSwept() && pacer_.isDue(pacedHeap(), lastPromoted_ / 2, marksInSlices)))) {
    if (marksInSlices) {
      beginMarking(steps != 0);
    } else {
      effort = Effort::kFull;
    }
  }

  if (effort >= Effort::kFull || (isMarking() && !marksInSlices)) {
    collectFully(frozen, effort == Effort::kCompact);
  } else if (isMarking() && major_.isDrained()) {
    if (major_.tryToFinish(frozen, budget(), pacer_.tries())) {
      endMarking(steps != 0);
    } else {
      pacer_.afterTryToFinish();
      pacer_.afterSlice(major_.markedBytes(), false);
    }
  } else if (isMarking() && steps != 0) {
    major_.advance(budget());
    pacer_.afterSlice(major_.markedBytes(), false);
  }
}

void GenerationalHeap::purge(Budget budget) {
  uint64_t start = nowInNanoseconds();
  do {
    purgeTables(Budget::kBatch);
  } while (isPurging() && static_cast<int64_t>(nowInNanoseconds() - start) < budget.nanoseconds);
}

void GenerationalHeap::setBarrier() {
  Range nursery = spaces_.nursery.range();
  Range values = spaces_.hasMarks                ? spaces_.all()
                 : spaces_.youngLines.isActive() ? spaces_.mayBeYoung()
                                                 : nursery;
  tenure_young[0] = {nursery.start, nursery.size};
  tenure_young[1] = {values.start, values.size};
}

void GenerationalHeap::collectMinor(const FrozenRoots &frozen) {
  size_t used = spaces_.youngBytes();
  // The check reads the whole old generation, so a large one is not checked every time.
  unverifiedBytes_ += used + 256 * kKiB;
  bool verifies = settings_.verifies && unverifiedBytes_ >= spaces_.oldFootprint() / 4;
  if (verifies) {
    unverifiedBytes_ = 0;
    verifier_.checkRemembered();
  }

  uint64_t start = nowInNanoseconds();
  statistics_.exposed_objects += exposures_.apply();
  auto isYoung = [this](Word address) { return spaces_.isYoung(address); };
  roots_.gatherYoung(frozen, spaces_.mayBeYoung(), isYoung);
  if (verifies) verifier_.checkYoungRoots(frozen, roots_);
  size_t pinned, work, growth;
  if (spaces_.youngLines.isActive() || hasAmbiguousSlots()) {
    notePeak(used);
    InPlaceCollector::Result result = inPlace_.collect(roots_);
    lastPromoted_ = result.promotedBytes;
    lastSurvivors_ = result.survivors;
    growth = result.retainedBytes;
    statistics_.promoted_in_place_bytes += lastPromoted_;
    statistics_.ambiguous_words += result.ambiguousWords;
    pinned = result.pinnedObjects;
    work = inPlace_.work();
  } else {
    growth = lastPromoted_ = minor_.collect(roots_);
    lastSurvivors_ = minor_.survivors();
    statistics_.moved_bytes += lastPromoted_;
    notePeak(used);
    pinned = spaces_.nursery.residents().size();
    work = minor_.work();
  }
  roots_.age(isYoung);
  spaces_.newlyRemembered.store(0, std::memory_order_relaxed);
  statistics_.minor_root_reads += roots_.work();
  statistics_.pinned_objects += pinned;
  pacer_.noteGrowth(growth);
  if (used >= nurseryBudget() / 2 && used != 0)
    survival_ = (survival_ + static_cast<double>(lastPromoted_) / static_cast<double>(used)) / 2;
  chooseWayToPromote(pinned);

  constexpr size_t kRootsPerResident = 16;  // Sorting one, and allocating around it.
  size_t residents = spaces_.nursery.residents().size();
  sizing_.afterMinor({.usedBytes = used,
                      .promotedBytes = lastPromoted_,
                      .nanoseconds = nowInNanoseconds() - start,
                      .threads = mutators().size(),
                      .rootWork = roots_.work() + work + kRootsPerResident * residents});
}

void GenerationalHeap::chooseWayToPromote(size_t pinnedObjects) {
  // In a small heap, fewer residents may leave no room between them.
  size_t most = std::min(kMaxResidents, settings_.heapLimit / RegionSpace::kMaxYoungCellSize / 4);
  hasManyPins_ = pinnedObjects > (hasManyPins_ ? most / 2 : most);
  // Copying what mostly survives gains little room, unless it fills short holes. But a small object
  // is copied as fast as it is marked, and a large one belongs in the large space.
  size_t usualSize = lastPromoted_ / std::max<size_t>(lastSurvivors_, 1);
  bool mostlySurvives = survival_ > 0.75 && usualSize >= 128 &&
                        usualSize <= RegionSpace::kMaxCellSize && !settings_.stressInterval &&
                        spaces_.regions.holeBytes() <= spaces_.regions.footprint() / 16 &&
                        freeBytes() > settings_.heapLimit / 4;
  spaces_.youngLines.setActive(hasAmbiguousSlots() || exposures_.hasRetired() || hasManyPins_ ||
                               mostlySurvives);
}

// Allocation fills the sparsest regions first. So many are left only if the heap has shrunk.
void GenerationalHeap::beginMarking(bool isStressed) {
  spaces_.sweep();
  const RegionSpace &regions = spaces_.regions;
  auto room = static_cast<size_t>(kCompactionRate * static_cast<double>(settings_.pauseGoal));
  double occupancy = regions.holeBytes() > regions.footprint() / 4 ? 0.5 : 0;
  if (isStressed) {
    ++stressedMarkings_;
    occupancy = stressedMarkings_ % 4 == 1 ? RegionSpace::kAnyRegion : 0;
    room = 256 * kKiB;
  }
  major_.begin({occupancy, std::min(room, freeBytes() / 8)});
  pacer_.beforeMarking();
}

// Under stress, the collections take turns: one that moves objects, one that keeps its marks, and
// two partial ones.
void GenerationalHeap::endMarking(bool isStressed) {
  pacer_.afterMarking(major_.markedBytes(), major_.steps(), pacedHeap());
  bool keepsMarks = !std::exchange(mustDropMarks_, false) && major_.canKeepMarks() &&
                    (isStressed ? stressedMarkings_ % 4 != 0 : pacer_.prefersPartial());
  if (keepsMarks) pacer_.makeNextPartial();
  afterMajor(major_.end(keepsMarks));
  if (!isStressed) purgeTables(4 * Budget::kBatch);  // Small tables need no pause of their own.
}

void GenerationalHeap::collectFully(const FrozenRoots &frozen, bool compacts) {
  // Moving anything takes another pass over the heap, or two with ambiguous words.
  MajorCollector::Compaction compaction = {
      .occupancy = 0.5,
      .room = std::max(freeBytes() / 2, 4 * RegionSpace::kRegionSize),
      .leastGain = spaces_.oldFootprint() / 8};
  if (freeBytes() < settings_.heapLimit / 4)
    compaction = {0.9, compaction.room, settings_.minFreeBytes()};
  if (compacts)
    compaction = {settings_.stressInterval ? RegionSpace::kAnyRegion : 0.9, compaction.room, 0};
  MajorCollector::Result result =
      major_.collect(frozen, compaction, spaces_.oldFootprint() < kLeastForWorkers ? 1 : workers());
  pacer_.afterFullCollection(result.liveBytes, result.steps, pacedHeap());
  afterMajor(result);
  ++statistics_.full_collections;
  // Under a limit on the process, one space may need the addresses that another once used.
  if (compacts && spaces_.isLimited()) {
    spaces_.regions.shrink();
    spaces_.large.shrink();
  }
  stressesSinceFull_ = 0;
}

void GenerationalHeap::afterMajor(const MajorCollector::Result &result) {
  statistics_.live_bytes = result.liveBytes;
  statistics_.moved_bytes += result.movedBytes;
  statistics_.parallel_marked_bytes += result.shares.allBytes;
  statistics_.busiest_worker_bytes += result.shares.busiestBytes;
  ++statistics_.major_collections;
  oldRootWork_ = roots_.work();
  workers_ = 0;
  lastLargeGrowth_ =
      spaces_.large.allocatedBytes() - std::exchange(largeAtMajor_, spaces_.large.allocatedBytes());
  sizing_.afterMajor(pacer_.recentLiveBytes());
  spaces_.nursery.trim(std::max(nurseryBudget(), 8 * kMiB));
}

}  // namespace tenure
