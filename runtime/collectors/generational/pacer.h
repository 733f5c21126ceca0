// When a major collection begins, and how fast it must mark to end in time.
//
// The old generation may grow by an allowance between the ends of two markings. A marking begins
// when little of that is left, and the program pays for it as it allocates. If a thread marks in
// the background, it begins early enough for that thread to do it all, and the program pays only
// for what would be late.
//
// If most of what is promoted soon dies, the next markings are partial. What they find counts as
// alive until a whole marking, and comes out of the allowance. So the heap's peak is the same.

#ifndef TENURE_RUNTIME_COLLECTORS_GENERATIONAL_PACER_H_
#define TENURE_RUNTIME_COLLECTORS_GENERATIONAL_PACER_H_

#include "runtime/base/address.h"

namespace tenure {

class Pacer {
 public:
  struct Heap {
    size_t limit;
    size_t room;  // What the old generation can still take under the limit.
    size_t footprint;
    size_t extraGrowth = 0;  // To pay for reading many roots.
    bool hasBackgroundMarker = false;
  };

  // The old generation has grown, or is about to. The second adds to the debt of a marking.
  void noteGrowth(size_t bytes) { grown_ += bytes; }
  void chargeForOld(size_t bytes, const Heap &heap);

  // For memory that a thread gets for young objects, of which `survival` will be promoted.
  void chargeForYoung(size_t bytes, double survival, const Heap &heap);

  // Whether to begin, with `soon` more bytes on their way.
  bool isDue(const Heap &heap, size_t soon, bool marksInSlices) const;

  void beforeMarking();
  void afterTryToFinish() { ++tries_; }
  size_t tries() const { return tries_; }
  bool owesSlice() const { return debt_ >= static_cast<double>(sliceBytes_); }

  // `markedBytes` is the total of this marking. A slice is whole if it took all its time.
  void afterSlice(size_t markedBytes, bool isWhole);

  // For what has been marked at no cost to the program.
  void credit(size_t bytes) {
    marked_ += bytes;
    credited_ += bytes;
    debt_ -= static_cast<double>(bytes);
  }

  // Marking those bytes took that many steps. Both include what earlier markings have kept.
  void afterMarking(size_t liveBytes, size_t steps, const Heap &heap);
  void afterFullCollection(size_t liveBytes, size_t steps, const Heap &heap);

  // After the first of those.
  bool prefersPartial() const { return prefersPartial_; }
  void makeNextPartial() { isPartial_ = true; }

  // A fading maximum, for programs whose data comes and goes.
  size_t recentLiveBytes() const { return recentLive_; }

  // The free memory that this cycle is likely to need.
  size_t worthKeeping() const;

 private:
  size_t allowance() const;
  size_t roomLeft(const Heap &heap) const;
  size_t growthLeft(const Heap &heap) const;
  double markingPerByte(const Heap &heap) const;
  bool isStale(const Heap &heap) const;

  size_t live_ = 0;  // As of the last whole marking, like the next two.
  size_t recentLive_ = 0;
  size_t steps_ = 0;
  size_t kept_ = 0;  // What partial markings have found since.
  bool isPartial_ = false;
  bool prefersPartial_ = false;
  bool hasPartialPaid_ = false;  // The last one that followed a whole marking.
  size_t partialsToSkip_ = 0;
  size_t failedPartials_ = 0;
  size_t grown_ = 0;           // Since the last marking ended.
  size_t youngAllocated_ = 0;  // Since the last whole one.
  size_t patience_ = 1;
  size_t marked_ = 0;
  size_t tries_ = 0;
  size_t credited_ = 0;
  size_t grownBeforeMarking_ = 0;
  double backgroundRate_ =
      1e-9;  // The bytes that were credited in the last marking, for each of growth.
  size_t sliceBytes_ = 256 * kKiB;
  double debt_ = 0;  // In bytes to mark.
};

}  // namespace tenure

#endif  // TENURE_RUNTIME_COLLECTORS_GENERATIONAL_PACER_H_
