// The `tenure` collector: a copying nursery over a mark-region old generation, which is marked a
// part at a time. Each pause stops the world, and an allocating thread does its work. This class
// is the policy: when to collect, and how to keep within the limit and the pause goal.
//
// One reservation holds three spaces (spaces.h):
//
//   | nursery | regions: old objects of up to 4.5 KiB | large: old objects with their own runs |
//
// One whole cycle
//
// 1. Allocation. Each thread bumps a pointer through a zeroed buffer of the nursery (a TLAB), in
//    inline code, and comes to `allocate` for the next one. Fixed objects and very large ones are
//    born old. When the program stores a young reference into an old object, the write barrier adds
//    the slot to the remembered set (write_barrier.h), by way of a log (store_log.h).
//
// 2. Minor collection (minor_collector.h), once the nursery has used its budget (sizing.h).
//    a. Stop the other threads (threads/safepoints/safepoints.h), and take back every buffer.
//    b. Gather the roots that point into the nursery (roots/root_set.h).
//    c. Pin the objects that must not move (roots/pins.h).
//    d. Copy what the other roots and the remembered slots reach into the old generation, and leave
//       a forwarding address in each original. An object is promoted the first time it survives.
//    e. Trace from handles, trace functions and ephemerons; clear weak references; queue finalizers
//       (references/tables.h).
//    f. Reset the nursery. Pinned objects stay in it, as residents, and new buffers go around them.
//
// 3. Marking (major_collector.h) begins in such a pause, when the pacer says so (pacer.h). It may
//    choose a few sparse regions for evacuation, and then records the slots that point into them.
//    From now on the barrier also logs the slots that marking must read again, as dirty.
//
// 4. Slices. Threads run up a debt as they allocate, and pay it in pauses that only mark. If a
//    processor is free, a thread marks there and pays for them (background_marker.h).
//
// 5. A try to finish follows a minor collection, whenever marking has nothing left to scan. It
//    marks from the dirty slots, the roots, the residents and the tables. If its time runs out,
//    there are more slices. Otherwise the tables are brought up to date as in 2e, the unmarked
//    objects are dropped, and the chosen regions are evacuated (compactor.h).
//
// 6. If no object has moved, the dead are dropped from large tables in further slices
//    (references/purge.h).
//
// 7. Sweeping needs no pause. With each new buffer, a thread sweeps a part of the old generation,
//    finds holes for the next promotions (holes.h), and returns spare memory to the system.
//
// Partial collections
//
// A nursery that keeps pauses short promotes many objects that would soon have died. So a marking
// may keep its marks, with the barrier of step 3. The next then goes on from those, and traces and
// frees only what was promoted since.
//
// Full collections
//
// These do steps 3 to 7 in one pause, on several threads (parallel_marking.h), and evacuate as much
// as there is room for. They are for tenure_collect, for TENURE_PAUSE=off, and for an allocation
// that does not fit. If it still does not, they compact again for as long as that frees more. After
// that the heap is full, and heap/allocation.cc takes over.
//
// Promotion in place
//
// Copying pays only if few objects must stay. Each resident is traced again by every minor
// collection, and an ambiguous word in the heap may be found only after its target has moved. So
// the nursery rests while many young objects are pinned, in a program that has such words, and
// while mid-sized objects mostly survive. Threads get free lines of the old generation instead
// (young_lines.h), and step 2 marks the survivors where they lie (in_place_collector.h). The
// barrier then takes its slow path for every store of a reference. Each minor collection chooses
// the way for the next.
//
// Invariants
//
// - The two of write_barrier.h. A signal handler that jumps away between a store and its barrier
//   breaks them, so the next pause then rebuilds the remembered set, and drops any marks.
// - A minor collection never runs out of room. The limit covers the old generation and twice the
//   nursery: once for itself, and once for its survivors.
// - After a minor collection only residents are young. Marking takes them all to be live.
// - No old object moves or is freed between the beginning of a marking and its end.
// - Roots are gathered, and every pin is applied, before anything moves.
// - Outside a pause no reachable header is forwarded or pinned.
// - An object in the region space lies within one region. Large and fixed objects never move.
// - Every pointer into an object, or one past its end, leads to that object (`find` of each space).

#ifndef TENURE_RUNTIME_COLLECTORS_GENERATIONAL_HEAP_H_
#define TENURE_RUNTIME_COLLECTORS_GENERATIONAL_HEAP_H_

#include "runtime/collectors/generational/exposures.h"
#include "runtime/collectors/generational/in_place_collector.h"
#include "runtime/collectors/generational/major_collector.h"
#include "runtime/collectors/generational/minor_collector.h"
#include "runtime/collectors/generational/pacer.h"
#include "runtime/collectors/generational/sizing.h"
#include "runtime/heap/collector.h"
#include "runtime/references/purge.h"

namespace tenure {

class GenerationalHeap {
 public:
  void init();

  Spaces &spaces() { return spaces_; }
  Exposures &exposures() { return exposures_; }
  const Settings &settings() const { return settings_; }

  // Memory for a new object. The caller zeroes it after it has released the lock.
  struct Grant {
    Range memory;  // Empty if the heap is full.
    bool isYoung;  // If not, the memory is zeroed and the object is already there.
  };
  Grant allocate(const WorldLock &lock, const TenureLayout &layout, uint64_t count, size_t size,
                 Placement placement);

  void collectAll(const WorldLock &lock);

  // Makes one pause towards a time with no marks.
  void workToDropMarks(const WorldLock &lock);

  BackgroundMarker &backgroundMarker() { return major_.background(); }

  // As in stepping.h.
  void stepMarking(const WorldLock &lock, size_t steps);

  TenureStatistics statistics() const;

 private:
  enum class Effort {
    kSlice,    // Marks or purges a little, with no minor collection.
    kMinor,    // It also begins a major collection that is due, or tries to finish one.
    kBegin,    // The same, whether or not one is due.
    kFull,     // A whole major collection.
    kCompact,  // One that moves as much as it can.
  };

  // heap.cc: allocation and the limit.
  bool isMarking() const { return major_.isMarking(); }
  bool isSwept() const { return !isPurging() && spaces_.isSwept(); }
  bool isBornYoung(size_t size) const;
  Range takeYoung(size_t size);
  Word takeOld(size_t size, const TenureLayout &layout);
  void pay(const WorldLock &lock, size_t size, bool isYoung);
  void creditBackgroundMarking();
  void stress(const WorldLock &lock);
  size_t freeBytes() const;
  size_t nurseryBudget() const;
  Pacer::Heap pacedHeap() const;
  void release(size_t bytes);
  void notePeak(size_t youngBytes);

  // pauses.cc: what each pause does.
  void pause(const WorldLock &lock, Effort effort, size_t steps = 0);
  void work(const FrozenRoots &frozen, Effort effort, size_t steps, bool hasMarker);
  void workOnOld(const FrozenRoots &frozen, Effort effort, size_t steps,
                 FunctionRef<Budget()> budget);
  bool canUseBackgroundMarker(size_t busyThreads);
  size_t workers();
  void collectMinor(const FrozenRoots &frozen);
  void chooseWayToPromote(size_t pinnedObjects);
  void collectFully(const FrozenRoots &frozen, bool compacts);
  void beginMarking(bool isStressed);
  void endMarking(bool isStressed);
  void afterMajor(const MajorCollector::Result &result);
  static void purge(Budget budget);
  void setBarrier();

  Settings settings_;
  TenureStatistics statistics_ = {};
  Spaces spaces_;
  RootSet roots_;
  MinorCollector minor_{spaces_};
  InPlaceCollector inPlace_{spaces_};
  MajorCollector major_{spaces_, roots_};
  Exposures exposures_{spaces_};
  Verifier verifier_{spaces_};
  Sizing sizing_;
  Pacer pacer_;
  double survival_ = 0;  // The share of the young generation that was promoted of late.
  size_t workers_ = 0;   // Zero until it is asked for, in each cycle.
  bool mayMarkInBackground_ = false;
  bool hasUnsoundMarks_ = false;  // A barrier may have been lost.
  bool mustDropMarks_ = false;
  bool hasManyPins_ = false;
  size_t lastPromoted_ = 0;
  size_t lastSurvivors_ = 0;
  size_t oldRootWork_ = 0;      // What the last major collection read.
  size_t largeAtMajor_ = 0;     // All that had been allocated in the large space by then.
  size_t lastLargeGrowth_ = 0;  // The part of that from the last cycle.
  size_t bytesSincePurge_ = 0;
  size_t unverifiedBytes_ = 0;
  uint64_t allocationsSinceStress_ = 0;
  uint64_t stressesSinceFull_ = 0;
  uint64_t stressedMarkings_ = 0;
};

}  // namespace tenure

#endif  // TENURE_RUNTIME_COLLECTORS_GENERATIONAL_HEAP_H_
