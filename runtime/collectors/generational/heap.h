// The `tenure` collector: a copying nursery over an Immix old generation. It stops the world, and
// the thread that ran out of memory does all the work. This class is the policy: when to collect,
// and how to keep within the limit.
//
// One reservation holds three spaces (spaces.h):
//
//   | nursery | regions: old objects of up to 8 KiB | large: old objects with their own pages |
//
// One whole cycle
//
// 1. Allocation. Each thread bumps a pointer through a zeroed buffer of the nursery (a TLAB), in
//    inline code, and comes to `allocate` for the next one. Fixed objects and very large ones are
//    born old. When the program stores a young reference into an old object, the write barrier adds
//    the slot to the remembered set (remembered_set.h).
//
// 2. Stop. Once the nursery has used its budget (sizing.h), the allocating thread stops the others
//    at safepoints (threads/safepoints/safepoints.h), and takes back every buffer.
//
// 3. Minor collection (minor_collector.h). Each collection starts with one.
//    a. Gather the roots that point into the nursery (roots/root_set.h).
//    b. Pin the objects that must not move (roots/pins.h).
//    c. Copy what the other roots and the remembered slots reach into the old generation, and leave
//       a forwarding address in each original. An object is promoted the first time it survives.
//    d. Trace from handles, trace functions and ephemerons; clear weak references; queue finalizers
//       (references/tables.h).
//    e. Reset the nursery. Pinned objects stay in it, as residents, and new buffers go around them.
//
// 4. Major collection (major_collector.h), in the same pause. It runs if the old generation has
//    reached its threshold, if an allocation still does not fit, or if the program asks.
//    a. Gather the roots again, now those that point into the old generation.
//    b. Choose the sparsest regions for evacuation, as many as there is room to copy.
//    c. Mark from the pins, then from the other roots and the residents. An object in a chosen
//       region is copied when it is first reached, unless it is pinned or fixed. Marking notes the
//       lines that are in use, and builds the remembered set anew.
//    d. Go through the tables as in 3d, this time with their old entries.
//    e. Sweep. That reads only side tables: a region with nothing live is free, and the unmarked
//       lines of the others are holes, which later promotions fill.
//
// 5. Resume. Set the next budget and threshold from what survived, return spare pages to the
//    system, and let the threads go. If the allocation still does not fit, compact again for as
//    long as that frees more. After that the heap is full, and heap/allocation.cc takes over.
//
// Promotion in place
//
// Copying pays only if few objects must stay. Each resident is traced again by every minor
// collection, and an ambiguous word in the heap may be found only after its target has moved. So
// while many young objects are pinned, and in a program that has such words, the nursery rests.
// Threads get free lines of the old generation instead (young_lines.h), and step 3 marks the
// survivors where they lie (in_place_collector.h). The barrier then takes its slow path for every
// store of a reference. Each minor collection chooses the way for the next.
//
// Invariants
//
// - At a safepoint, each slot of an old object that points to a young one is remembered. A signal
//   handler that jumps away between a store and its barrier breaks this, so the next collection
//   then rebuilds the set from the old objects.
// - A minor collection never runs out of room. The limit covers the old generation and twice the
//   nursery: once for itself, and once for its survivors.
// - After a minor collection only residents are young. A major one relies on that, and takes them
//   all to be live.
// - Roots are gathered, and every pin is applied, before anything moves.
// - Outside a collection no reachable header is forwarded or pinned, and no object is marked.
// - An object in the region space lies within one region. Large and fixed objects never move.
// - Every pointer into an object, or one past its end, leads to that object (`find` of each space).

#ifndef TENURE_RUNTIME_COLLECTORS_GENERATIONAL_HEAP_H_
#define TENURE_RUNTIME_COLLECTORS_GENERATIONAL_HEAP_H_

#include "runtime/collectors/generational/exposures.h"
#include "runtime/collectors/generational/in_place_collector.h"
#include "runtime/collectors/generational/major_collector.h"
#include "runtime/collectors/generational/minor_collector.h"
#include "runtime/collectors/generational/sizing.h"
#include "runtime/heap/collector.h"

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

  TenureStatistics statistics() const;

 private:
  enum class Effort { kMinor, kMajor, kCompact };

  bool isBornYoung(size_t size) const;
  void promoteInPlace(bool isInPlace);
  Range takeYoung(size_t size);
  Word takeOld(size_t size, const TenureLayout &layout, bool mayGrow);
  void stress(const WorldLock &lock);
  void collect(const WorldLock &lock, Effort effort);
  void collectMinor(const FrozenRoots &frozen);
  void collectMajor(const FrozenRoots &frozen, double occupancy);
  bool isMajorDue() const;
  size_t freeBytes() const;
  size_t nurseryBudget() const;
  size_t largePagesToKeep() const;
  void releaseBeyondLimit();
  void notePeak(size_t youngBytes);

  Settings settings_;
  TenureStatistics statistics_ = {};
  Spaces spaces_;
  RootSet roots_;
  MinorCollector minor_{spaces_};
  InPlaceCollector inPlace_{spaces_};
  MajorCollector major_{spaces_};
  Exposures exposures_{spaces_};
  bool isInPlace_ = false;
  Sizing sizing_;
  size_t lastPromoted_ = 0;
  size_t largeAfterMajor_ = 0;    // The large objects' footprint after the last major collection.
  size_t majorThreshold_ = 0;     // The old generation's footprint at which to collect it.
  size_t residentFreeBytes_ = 0;  // At most this much of the free pages takes memory.
  uint64_t allocationsSinceStress_ = 0;
  uint64_t stressesSinceMajor_ = 0;
};

}  // namespace tenure

#endif  // TENURE_RUNTIME_COLLECTORS_GENERATIONAL_HEAP_H_
