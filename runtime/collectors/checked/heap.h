// The `tenure-checked` collector: every collection moves every object that is not pinned or fixed.

#ifndef TENURE_RUNTIME_COLLECTORS_CHECKED_HEAP_H_
#define TENURE_RUNTIME_COLLECTORS_CHECKED_HEAP_H_

#include "runtime/collectors/checked/space.h"
#include "runtime/heap/collector.h"
#include "runtime/heap/tracer.h"
#include "runtime/roots/root_set.h"

namespace tenure {

class CheckedHeap final : Tracer {
 public:
  void init();

  const CheckedSpace &space() const { return space_; }
  const Settings &settings() const { return settings_; }
  TenureStatistics statistics() const;

  // Gives none if the heap is full.
  Object allocate(const WorldLock &lock, const TenureLayout &layout, uint64_t count, size_t size,
                  Placement placement);
  void collect(const WorldLock &lock);

  // Any thread may call this.
  void expose(Word address);

 private:
  void findAmbiguousTargets();
  void moveRoots();
  Object evacuate(Object object);
  void pin(Object object);
  void scan(Object holder);
  void drain() override;
  Object find(Word address) override;
  Object survivor(Object object) override;
  Object keepObject(Object object, Cause cause) override;

  Settings settings_;
  TenureStatistics statistics_ = {};
  CheckedSpace space_;
  RootSet roots_;
  AddressMap ambiguousTargets_;
  std::atomic<uint64_t> exposedObjects_ = 0;
  Vector<Object> pinned_;
  size_t pinnedScanned_ = 0;
  size_t survivorsScanned_ = 0;
  size_t threshold_ = 0;  // The size of the heap at which to collect.
  uint64_t allocationsSinceStress_ = 0;
};

}  // namespace tenure

#endif  // TENURE_RUNTIME_COLLECTORS_CHECKED_HEAP_H_
