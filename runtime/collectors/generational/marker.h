// Marks the old generation, in one pause or in many. write_barrier.h says why the second is sound.
//
// New old objects start unmarked, so those that die during a marking are freed by it.

#ifndef TENURE_RUNTIME_COLLECTORS_GENERATIONAL_MARKER_H_
#define TENURE_RUNTIME_COLLECTORS_GENERATIONAL_MARKER_H_

#include "runtime/collectors/generational/budget.h"
#include "runtime/collectors/generational/mark_worker.h"
#include "runtime/collectors/generational/parallel_marking.h"
#include "runtime/heap/tracer.h"
#include "runtime/references/tables.h"
#include "runtime/roots/root_set.h"

namespace tenure {

// An IsDead for the heap, once marking has ended. entry_points.cc defines it.
bool hasDied(Word value);

class Marker final : public Tracer {
 public:
  constexpr explicit Marker(Spaces &spaces) : spaces_(spaces) {}

  // Forgets all of an earlier marking but its marks. With more than one worker, no pause has a
  // budget.
  void start(size_t workers);

  // These bracket a marking that takes many pauses.
  void beginSteps();
  void endSteps();

  // Whether only the roots and the slots that have become dirty can give it more work.
  bool isDrained() const { return !hasWork() && worker_.awaitingPause() == 0; }

  // Each of these marks until it is drained or has spent `budget`. The last two follow a minor
  // collection directly, so the only young objects are the nursery's residents, which are all live.
  void advance(Budget &budget);
  void visitDirty(Budget &budget);

  // Takes a batch of steps while the program runs. Returns whether it could take more.
  bool advanceBesideProgram();

  // Each pause calls this once the world has stopped, even while another thread has the marker.
  void countPause() { ++pauses_; }

  // `roots` are those that point into the old generation. Returns whether the marking is complete,
  // and the tables are up to date. That takes a visitDirty that drained, in the same pause.
  bool tryToFinish(const RootSet &roots, Budget &budget);

  size_t markedBytes() const { return worker_.markedBytes; }
  size_t steps() const { return worker_.stepsTaken; }
  const MarkingShares &shares() const { return shares_; }
  const WorkStack<Word> &slotsToUpdate() const { return worker_.slotsToUpdate; }

 private:
  bool hasWork() const {
    return !worker_.isDry() || spaces_.dirty.isDraining() || hasHandlesToTrace();
  }
  int64_t takeSteps(int64_t steps, Vector<Object> *scanned);
  int64_t visitSomeDirty(int64_t steps);
  void drain() override;
  bool tryToSeal() override;
  bool isInSteps() const override { return isInSteps_; }
  IsDead *testForPurge() const override;
  Object find(Word address) override;
  Object survivor(Object object) override;
  Object keepObject(Object object, Cause cause) override;

  Spaces &spaces_;
  MarkWorker<false> worker_{spaces_};
  size_t workers_ = 1;
  bool isInSteps_ = false;
  bool hasBegunHandles_ = false;
  MarkingShares shares_ = {};
  std::atomic<size_t> pauses_ = 0;
  size_t pausesAtLastMark_ = 0;  // The count when a large object was last put off.
  Budget *budget_ = nullptr;
};

}  // namespace tenure

#endif  // TENURE_RUNTIME_COLLECTORS_GENERATIONAL_MARKER_H_
