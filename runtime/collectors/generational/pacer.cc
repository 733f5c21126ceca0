#include "runtime/collectors/generational/pacer.h"

#include <algorithm>
#include <utility>

namespace tenure {
namespace {

constexpr size_t kSmallHeap = 16 * kMiB;  // Memory below this is not worth saving.

// The growth that pays for one step of marking, in bytes.
constexpr size_t kGrowthPerStep = 32;

// The bytes to mark for each that the old generation grows. A faster marking leaves the program
// less of the time while it lasts, and keeps fewer objects that have died meanwhile.
constexpr size_t kLeastMarkingPerByte = 4;
constexpr size_t kMostMarkingForGoal = 6;  // Rather than go faster, it lets the heap overshoot.
constexpr size_t kMostMarkingForLimit = 64;

// The barrier is slower while marking, so that must end even if nothing is promoted.
constexpr double kMarkingPerYoungByte = 1.0 / 8;

// Old objects may die with nothing promoted in their place. So a marking also begins once the
// program has allocated this many times the old generation, or a few times more if the last such
// one found little.
constexpr size_t kStaleAfter = 16;
constexpr size_t kMaxPatience = 4;

size_t minus(size_t from, size_t amount) { return from - std::min(from, amount); }

}  // namespace

// A heap of few large objects is quickly marked, so it can be marked more often.
size_t Pacer::allowance() const {
  size_t growth = std::clamp(kGrowthPerStep * steps_, live_ / 4, live_ - live_ / 3 + 1);
  double scale = static_cast<double>(recentLive_) / static_cast<double>(live_ + 1);
  return std::max(minus(static_cast<size_t>(scale * static_cast<double>(live_ + growth)), live_),
                  kSmallHeap);
}

// A quarter of what is not alive stays free, for the nursery and its survivors. If the holes cannot
// be used, marking again at once would not help, and a full collection compacts them.
size_t Pacer::roomLeft(const Heap &heap) const {
  size_t spare = minus(heap.limit, live_ + kept_);
  return std::max(minus(heap.room, spare / 4), minus(spare / 8, grown_));
}

// A partial marking that may free nothing must leave room for a whole one.
size_t Pacer::growthLeft(const Heap &heap) const {
  size_t allowed = isPartial_ && !hasPartialPaid_ ? allowance() / 2 : allowance();
  return std::min(minus(allowed + heap.extraGrowth, kept_ + grown_), roomLeft(heap));
}

bool Pacer::isStale(const Heap &heap) const {
  return heap.footprint > kSmallHeap && youngAllocated_ / kStaleAfter / patience_ > heap.footprint;
}

bool Pacer::isDue(const Heap &heap, size_t soon, bool marksInSlices) const {
  size_t left = growthLeft(heap), cycle = grown_ + left;
  size_t work = (isPartial_ ? 0 : live_) + grown_ / 2;
  size_t runway = std::min(work / kLeastMarkingPerByte, cycle / 5 * 2);
  // If the thread cannot keep up, an early start would only make for more markings.
  double enough = 1.25 * static_cast<double>(work) / backgroundRate_;
  if (heap.hasBackgroundMarker && enough < 0.6 * static_cast<double>(cycle))
    runway = std::max(static_cast<size_t>(enough), runway / 2);
  return left < soon + (marksInSlices ? runway : 0) + 1 || isStale(heap);
}

// All that has come since the last marking may be alive too.
double Pacer::markingPerByte(const Heap &heap) const {
  auto toEndWithin = [&](size_t growth, size_t most) {
    double work = static_cast<double>(minus(live_ + kept_ + grown_, marked_));
    return std::clamp<double>(work / static_cast<double>(growth + 1),
                              heap.hasBackgroundMarker ? 0 : kLeastMarkingPerByte,
                              static_cast<double>(most));
  };
  // Large objects take few steps for their size.
  size_t mostForGoal = std::clamp(kMostMarkingForGoal * live_ / (kGrowthPerStep * steps_ + 1),
                                  kMostMarkingForGoal, kMostMarkingForLimit);
  return std::max(toEndWithin(growthLeft(heap), mostForGoal),
                  toEndWithin(roomLeft(heap), kMostMarkingForLimit));
}

void Pacer::chargeForOld(size_t bytes, const Heap &heap) {
  debt_ += static_cast<double>(bytes) * markingPerByte(heap);
}

// A marking ends once the program gives it little to do between two tries. If that takes many, they
// come ever closer together.
void Pacer::chargeForYoung(size_t bytes, double survival, const Heap &heap) {
  youngAllocated_ += bytes;
  debt_ += static_cast<double>(bytes << std::min<size_t>(minus(tries_, 3), 10)) *
           (kMarkingPerYoungByte + survival * markingPerByte(heap));
}

void Pacer::beforeMarking() {
  marked_ = isPartial_ ? live_ + kept_ : 0;
  tries_ = credited_ = 0;
  grownBeforeMarking_ = grown_;
  debt_ = 0;
}

void Pacer::afterSlice(size_t markedBytes, bool isWhole) {
  size_t bytes = markedBytes - std::exchange(marked_, markedBytes);
  // One large object may count for much, and take no time.
  if (isWhole) sliceBytes_ = std::clamp(bytes, 32 * kKiB, 2 * sliceBytes_);
  debt_ = std::max(debt_ - static_cast<double>(bytes),
                   std::min(debt_, -static_cast<double>(sliceBytes_)));
}

// A partial marking pays if it frees most of what it looks at. If the first after a whole one does
// not, the next few whole ones have none, since the barrier is slower while marks are kept.
void Pacer::afterMarking(size_t liveBytes, size_t steps, const Heap &heap) {
  bool wasStale = isStale(heap);
  // The thread has not run while the program paid for slices, so this is on the low side.
  backgroundRate_ = static_cast<double>(std::exchange(credited_, 0) + 1) /
                    static_cast<double>(minus(grown_, grownBeforeMarking_) + 1);
  size_t found = minus(liveBytes, live_ + kept_);
  if (std::exchange(isPartial_, false)) {
    bool hasPaid = found < grown_ / 2;
    if (kept_ == 0) {
      hasPartialPaid_ = hasPaid;
      failedPartials_ = hasPaid ? 0 : std::min<size_t>(failedPartials_ + 1, 4);
      partialsToSkip_ = (size_t{1} << failedPartials_) - 1;
    }
    kept_ += found;
    prefersPartial_ = hasPaid && !wasStale && kept_ < allowance() / 2;
  } else {
    bool foundLittle = liveBytes > (live_ + kept_ + grown_) / 4 * 3;
    patience_ = wasStale && foundLittle ? std::min(2 * patience_, kMaxPatience) : 1;
    // While the live data grows, little of what is promoted dies.
    prefersPartial_ = !wasStale && partialsToSkip_ == 0 && found < grown_ / 2 &&
                      liveBytes > kSmallHeap / 2 && heap.limit / 2 > liveBytes;
    partialsToSkip_ = minus(partialsToSkip_, 1);
    live_ = liveBytes;
    recentLive_ = std::clamp(recentLive_ - recentLive_ / 8, liveBytes, 3 * liveBytes);
    steps_ = steps;
    kept_ = youngAllocated_ = 0;
  }
  grown_ = 0;
}

void Pacer::afterFullCollection(size_t liveBytes, size_t steps, const Heap &heap) {
  isPartial_ = false;
  afterMarking(liveBytes, steps, heap);
}

// Large objects do not fit into every free run, so they need more than the allowance.
size_t Pacer::worthKeeping() const { return std::max(allowance() / 4 * 5, live_ / 2); }

}  // namespace tenure
