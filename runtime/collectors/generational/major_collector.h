// Collects the old generation: marks it, moves objects out of sparse regions, and starts the sweep.

#ifndef TENURE_RUNTIME_COLLECTORS_GENERATIONAL_MAJOR_COLLECTOR_H_
#define TENURE_RUNTIME_COLLECTORS_GENERATIONAL_MAJOR_COLLECTOR_H_

#include "runtime/collectors/generational/background_marker.h"
#include "runtime/collectors/generational/compactor.h"
#include "runtime/collectors/generational/marker.h"
#include "runtime/collectors/generational/verifier.h"

namespace tenure {

// All but `advance` follow a minor collection directly.
class MajorCollector {
 public:
  // RegionSpace::chooseEvacuation has the details. An occupancy of zero moves nothing.
  struct Compaction {
    double occupancy = 0;
    size_t room = 0;
    size_t leastGain = 0;  // In one pause, it moves nothing unless that frees this much.
  };

  struct Result {
    size_t liveBytes;
    size_t steps;  // Of marking them.
    size_t movedBytes;
    MarkingShares shares;
  };

  constexpr MajorCollector(Spaces &spaces, RootSet &roots) : spaces_(spaces), roots_(roots) {}

  // Each marking is checked from now on.
  void verifyWith(Verifier &verifier) { verifier_ = &verifier; }

  // A whole collection, sweep included. It drops all earlier marks, so that it frees
  // everything that is dead by now.
  Result collect(const FrozenRoots &frozen, Compaction compaction, size_t workers);

  // The same in many pauses: `begin`, then `tryToFinish` whenever that is needed, `advance` in
  // between, and `end` in the pause in which a try has succeeded. The sweep is left to the caller.
  //
  // If the end keeps the marks, the next collection is partial. It takes up this marking again, so
  // it traces and frees only what has become old since, and it moves nothing.
  void begin(Compaction compaction);
  bool isMarking() const { return isMarking_; }
  bool needsRoots() const {
    return !(spaces_.isMarkedBesideProgram && background_.isRunning()) && marker_.isDrained();
  }
  void advance(Budget budget) { marker_.advance(budget); }
  bool tryToFinish(const FrozenRoots &frozen, Budget budget, size_t failures);
  bool canKeepMarks() const { return spaces_.regions.evacuating().empty(); }
  Result end(bool keepsMarks);

  // Every function but isMarking, needsRoots and countPause needs a Hold of this.
  BackgroundMarker &background() { return background_; }
  void countPause() { marker_.countPause(); }
  bool isDrained() const { return marker_.isDrained(); }

  size_t steps() const { return marker_.steps(); }
  size_t markedBytes() const { return marker_.markedBytes(); }

 private:
  void abandon();
  void endMarking(bool keepsMarks);
  size_t compactSwept(const FrozenRoots &frozen, Compaction compaction);
  size_t compact(const WorkStack<Word> *slots);

  Spaces &spaces_;
  RootSet &roots_;
  Marker marker_{spaces_};
  BackgroundMarker background_{marker_};
  Compactor compactor_{spaces_};
  Verifier *verifier_ = nullptr;
  bool isMarking_ = false;
  int64_t rootNanoseconds_ = 0;  // What the last try to finish spent on other things than marking.
};

}  // namespace tenure

#endif  // TENURE_RUNTIME_COLLECTORS_GENERATIONAL_MAJOR_COLLECTOR_H_
