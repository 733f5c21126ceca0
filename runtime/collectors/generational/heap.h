// The `tenure` collector's policy: when to collect, and how to keep within the limit.

#ifndef TENURE_RUNTIME_COLLECTORS_GENERATIONAL_HEAP_H_
#define TENURE_RUNTIME_COLLECTORS_GENERATIONAL_HEAP_H_

#include "runtime/collectors/generational/major_collector.h"
#include "runtime/collectors/generational/minor_collector.h"
#include "runtime/collectors/generational/sizing.h"
#include "runtime/heap/collector.h"

namespace tenure {

// The limit covers the old generation and twice the nursery: once for itself, and once for its
// survivors. A minor collection therefore always has room.
class GenerationalHeap {
 public:
  void init();

  Spaces &spaces() { return spaces_; }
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
  MajorCollector major_{spaces_};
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
