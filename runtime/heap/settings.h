// The TENURE_* environment variables.

#ifndef TENURE_RUNTIME_HEAP_SETTINGS_H_
#define TENURE_RUNTIME_HEAP_SETTINGS_H_

#include <cstdint>

#include "runtime/platform/memory.h"

namespace tenure {

struct Settings {
  static constexpr size_t kMinHeapLimit = 256 * kKiB;
  static constexpr size_t kMaxWorkers = 256;

  size_t heapLimit = 0;
  bool heapLimitIsDefault = false;
  uint64_t stressInterval = 0;     // Collect at every Nth allocation. Zero: off.
  uint64_t pauseGoal = 1'000'000;  // In nanoseconds. Zero: none.
  size_t workers = 0;              // Zero: as many as the process may use.
  bool verifies = false;
  bool printStatistics = false;
  const char *statisticsPath = nullptr;
  const char *tracePath = nullptr;
  const char *snapshotPath = nullptr;  // For when the heap is full.

  // Ends the program, naming the variable, if one has a bad value. A setuid program gets no paths.
  static Settings fromEnvironment();

  // With less free than this after a collection, the program would do little but collect.
  size_t minFreeBytes() const { return heapLimit / 64; }

  // Calls reserve(size_t heapLimit) until that returns true, and halves a default limit in between.
  template <typename Reserve>
  void reserveHeap(Reserve &&reserve) {
    for (; !reserve(heapLimit); heapLimit /= 2) {
      if (!heapLimitIsDefault || heapLimit / 2 < kMinHeapLimit) reportNoAddressSpace();
    }
  }
  [[noreturn]] void reportNoAddressSpace() const;

  // Ends the program because `request` more bytes do not fit beside the `live` ones, among which
  // are the objects of `queuedFinalizers` finalizers.
  [[noreturn]] void outOfMemory(size_t request, size_t live, size_t queuedFinalizers) const;
};

}  // namespace tenure

#endif  // TENURE_RUNTIME_HEAP_SETTINGS_H_
