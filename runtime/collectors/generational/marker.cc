#include "runtime/collectors/generational/marker.h"

#include <optional>

#include "runtime/base/assertions.h"
#include "runtime/base/racing_reads.h"
#include "runtime/collectors/generational/write_barrier.h"
#include "runtime/threads/locks.h"

namespace tenure {
namespace {

// Starting threads pays only for a trace that is longer than this.
constexpr int64_t kStepsAlone = 16384;

}  // namespace

void Marker::start(size_t workers) {
  workers_ = workers;
  shares_ = {};
  worker_.markedBytes = worker_.stepsTaken = 0;
  worker_.notePause();
  worker_.items().clear();
  worker_.slotsToUpdate.clear();
  worker_.forgetTornValues();
  spaces_.large.clearMarks();
}

void Marker::beginSteps() {
  isInSteps_ = true;
  hasBegunHandles_ = false;
}

void Marker::endSteps() {
  isInSteps_ = false;
  endTracingHandles();
}

// The slots are scattered. A batch at a time, their cache misses overlap.
int64_t Marker::visitSomeDirty(int64_t steps) {
  Word *batch[128];
  int64_t count = 0;
  while (count < std::min<int64_t>(steps, std::size(batch) / 2) && spaces_.dirty.isDraining()) {
    spaces_.dirty.drainGroup([&](Word *slot) {
      __builtin_prefetch(slot);
      batch[count++] = slot;
    });
  }
  for (Word *slot : std::span(batch, count)) {
    if (isSettled(spaces_, *slot & kWordAddressBits)) continue;
    Object holder = spaces_.holderOf(addressOf(slot));
    if (!holder || !spaces_.isMarked(holder)) continue;
    SlotKind kind = holder.currentKindOf(addressOf(slot));
    if (kind != SlotKind::kData) worker_.visit(slot, kind);
  }
  return steps - count;
}

// Returns the steps that are left. The handles need `tableMutex`.
int64_t Marker::takeSteps(int64_t steps, Vector<Object> *scanned) {
  if (!worker_.isDry()) return worker_.scan(steps, scanned);
  if (spaces_.dirty.isDraining()) return visitSomeDirty(steps);
  return steps - static_cast<int64_t>(traceSomeHandles(*this));
}

void Marker::drain() {
  if (isDrained() || budget_->isSpent()) return;
  bool isTimed = budget_->nanoseconds != INT64_MAX;
  uint64_t last = isTimed ? nowInNanoseconds() : 0;
  for (int64_t taken = 0; !isDrained() && !budget_->isSpent();) {
    if (workers_ > 1 && taken > kStepsAlone && !newlyLive()) {
      MarkingShares shares = markInParallel(spaces_, worker_.items(), workers_);
      worker_.markedBytes += shares.allBytes;
      worker_.stepsTaken += shares.allSteps;
      shares_ = {shares_.allBytes + shares.allBytes, shares_.busiestBytes + shares.busiestBytes};
      continue;
    }
    int64_t steps = budget_->nextBatch();
    steps -= takeSteps(steps, newlyLive());
    taken += steps;
    budget_->steps -= steps;
    if (!isTimed) continue;
    uint64_t now = nowInNanoseconds();
    budget_->nanoseconds -= static_cast<int64_t>(now - std::exchange(last, now));
  }
}

void Marker::advance(Budget &budget) {
  budget_ = &budget;
  worker_.notePause();
  worker_.prepare();
  drain();
}

bool Marker::advanceBesideProgram() {
  RacingReads racing;
  if (pauses_ != pausesAtLastMark_) worker_.notePause();
  size_t putOff = worker_.awaitingPause();
  worker_.prepare(true);
  for (int64_t steps = 2 * Budget::kBatch; steps > 0 && hasWork();) {
    std::optional<TableLock> lock;
    if (worker_.isDry() && !spaces_.dirty.isDraining()) lock.emplace();
    steps = takeSteps(steps, nullptr);
  }
  // A later pause then sees the marks.
  if (worker_.awaitingPause() != putOff) pausesAtLastMark_ = pauses_.fetch_add(0);
  return hasWork();
}

void Marker::visitDirty(Budget &budget) {
  TENURE_ASSERT(spaces_.youngBytes() == 0);
  spaces_.dirty.beginDrain();
  retraceHandles();
  advance(budget);
}

bool Marker::tryToFinish(const RootSet &roots, Budget &budget) {
  TENURE_ASSERT(spaces_.youngBytes() == 0 && isDrained());
  begin(spaces_.old(), spaces_.nursery.range(), true);
  budget_ = &budget;
  worker_.prepare();
  for (const TenureRoot &root : roots.roots()) {
    if (Object object = find(addressIn(tagging_, root))) worker_.mark(object);
  }
  for (Object resident : spaces_.nursery.residents())
    resident.forEachSlot([this](Word *slot, SlotKind kind) { worker_.visit(slot, kind); });
  if (isInSteps_ && !std::exchange(hasBegunHandles_, true)) beginTracingHandles();
  if (!finishTrace(*this)) return false;
  if (worker_.items().capacity() > kMiB / kWordSize) worker_.items().release();
  return true;
}

bool Marker::tryToSeal() {
  if (isDrained()) *budget_ = {};
  return isDrained();
}

// Objects that move must be followed at once. And with that trait, a value that names no object may
// be an immediate or may have died.
IsDead *Marker::testForPurge() const {
  bool canWait =
      isInSteps_ && spaces_.regions.evacuating().empty() && !hasTrait(TENURE_TRAIT_INTERIOR);
  return canWait ? hasDied : nullptr;
}

Object Marker::find(Word address) { return spaces_.findOld(address); }

Object Marker::survivor(Object object) { return spaces_.isMarked(object) ? object : Object(); }

Object Marker::keepObject(Object object, Cause /*cause*/) {
  worker_.mark(object);
  return object;
}

}  // namespace tenure
