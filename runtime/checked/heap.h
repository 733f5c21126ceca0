// The `tenure-checked` collector: every collection moves every object that is not pinned.

#ifndef TENURE_RUNTIME_CHECKED_HEAP_H_
#define TENURE_RUNTIME_CHECKED_HEAP_H_

#include "runtime/checked/space.h"
#include "runtime/roots/root_set.h"
#include "runtime/support/statistics.h"

namespace tenure {

class CheckedHeap {
 public:
  void init();

  const CheckedSpace &space() const { return space_; }
  const Settings &settings() const { return settings_; }
  const Statistics &statistics() const { return statistics_; }

  Object allocate(const WorldLock &lock, const TenureLayout &layout, uint64_t count);
  void collect(const WorldLock &lock);

 private:
  void moveRoots();
  Object evacuate(Object object);
  void scan(Object holder);

  Settings settings_;
  Statistics statistics_;
  CheckedSpace space_;
  RootSet roots_;
  Vector<Object> pinned_;
  size_t threshold_ = 0;  // The size of the heap at which to collect.
  uint64_t allocationsSinceStress_ = 0;
};

}  // namespace tenure

#endif  // TENURE_RUNTIME_CHECKED_HEAP_H_
