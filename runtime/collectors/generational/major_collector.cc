#include "runtime/collectors/generational/major_collector.h"

#include <algorithm>

#include "runtime/base/assertions.h"

namespace tenure {
namespace {

// A short pause has time to read this many sparse regions.
constexpr size_t kMaxRegionsInPause = 1024;

}  // namespace

void MajorCollector::begin(Compaction compaction) {
  TENURE_ASSERT(!isMarking_ && spaces_.isSwept());
  isMarking_ = true;
  rootNanoseconds_ = 0;
  marker_.beginSteps();
  if (std::exchange(spaces_.hasMarks, true)) return;
  // An ambiguous word may be found after the slots of its target were recorded. And moving
  // anything takes a pass over the tables.
  if (!hasAmbiguousSlots() && !areTablesLarge())
    spaces_.regions.chooseEvacuation(compaction.occupancy, compaction.room, kMaxRegionsInPause);
  marker_.start(1);
}

// A try usually fails because of what was promoted since the last, and that shrinks each time. A
// program could still give each try more work than it has time for, so the later ones get more. And
// none spends longer on the roots and the tables than on marking.
bool MajorCollector::tryToFinish(const FrozenRoots &frozen, Budget budget, size_t failures) {
  constexpr int64_t kPatience = 12;
  int64_t factor =
      int64_t{1} << std::clamp<int64_t>((static_cast<int64_t>(failures) - kPatience) / 2, 0, 24);
  if (budget.steps != INT64_MAX) budget.steps *= factor;
  if (budget.nanoseconds != INT64_MAX)
    budget.nanoseconds = std::max(budget.nanoseconds * factor, rootNanoseconds_);

  marker_.visitDirty(budget);
  if (!marker_.isDrained()) return false;
  uint64_t start = nowInNanoseconds();
  int64_t before = budget.nanoseconds;
  roots_.gather(frozen, spaces_.old());
  if (marker_.tryToFinish(roots_, budget)) return true;
  rootNanoseconds_ =
      static_cast<int64_t>(nowInNanoseconds() - start) - (before - budget.nanoseconds);
  return false;
}

MajorCollector::Result MajorCollector::end(bool keepsMarks) {
  TENURE_ASSERT(!keepsMarks || canKeepMarks());
  isMarking_ = false;
  marker_.endSteps();
  spaces_.hasMarks = keepsMarks;
  if (!keepsMarks) spaces_.dirty.drain([](Word *) {});  // These point to residents.
  endMarking(keepsMarks);
  // A library with ambiguous words may have been loaded meanwhile.
  size_t moved = hasAmbiguousSlots() ? 0 : compact(&marker_.slotsToUpdate());
  spaces_.regions.endEvacuation();
  if (moved != 0) spaces_.pruneRemembered();
  return {marker_.markedBytes(), marker_.steps(), moved, {}};
}

void MajorCollector::abandon() {
  isMarking_ = spaces_.hasMarks = false;
  marker_.endSteps();
  spaces_.dirty.clear({spaces_.regions.extent().committed(), spaces_.large.extent().committed()});
  spaces_.regions.clearMarks();
}

void MajorCollector::endMarking(bool keepsMarks) {
  if (verifier_) verifier_->checkMarks(roots_);
  spaces_.youngLines.dropSpareLines();
  spaces_.regions.endMarking(keepsMarks);
  spaces_.large.endMarking();
  spaces_.pruneRemembered();
}

size_t MajorCollector::compact(const WorkStack<Word> *slots) {
  return spaces_.regions.evacuating().empty() ? 0 : compactor_.compact(roots_, slots);
}

// Near the limit there is little room to move objects to. Each round makes more for the next.
size_t MajorCollector::compactSwept(const FrozenRoots &frozen, Compaction compaction) {
  RegionSpace &regions = spaces_.regions;
  for (size_t allMoved = 0;; roots_.gather(frozen, spaces_.old())) {
    size_t before = regions.footprint(), moved = 0;
    if (regions.chooseEvacuation(compaction.occupancy, compaction.room, SIZE_MAX) >=
        compaction.leastGain) {
      regions.dropHoles();
      moved = compact(nullptr);
    }
    moved != 0 ? regions.endEvacuation() : regions.cancelEvacuation();
    regions.sweepAgain();
    spaces_.pruneRemembered();
    allMoved += moved;
    size_t freed = before - std::min(before, regions.footprint());
    if (freed <= compaction.room / 4 || compaction.occupancy == RegionSpace::kAnyRegion)
      return allMoved;
    compaction.room += freed;
    compaction.leastGain = before / 32;
  }
}

MajorCollector::Result MajorCollector::collect(const FrozenRoots &frozen, Compaction compaction,
                                               size_t workers) {
  spaces_.sweep();
  if (spaces_.hasMarks) abandon();
  roots_.gather(frozen, spaces_.old());
  marker_.start(workers);
  Budget unlimited;
  marker_.tryToFinish(roots_, unlimited);
  endMarking(false);
  spaces_.sweep();

  size_t moved = 0;
  if (compaction.occupancy != 0 && !hasTrait(TENURE_TRAIT_INTERIOR))
    moved = compactSwept(frozen, compaction);
  return {marker_.markedBytes(), marker_.steps(), moved, marker_.shares()};
}

}  // namespace tenure
