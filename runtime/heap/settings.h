// The TENURE_* environment variables.

#ifndef TENURE_RUNTIME_HEAP_SETTINGS_H_
#define TENURE_RUNTIME_HEAP_SETTINGS_H_

#include <cstdint>

#include "runtime/platform/memory.h"

namespace tenure {

struct Settings {
  static constexpr size_t kMinHeapLimit = 256 * kKiB;

  size_t heapLimit = 0;
  bool heapLimitIsDefault = false;
  uint64_t stressInterval = 0;  // Collect at every Nth allocation. Zero: off.
  bool printStatistics = false;
  const char *statisticsPath = nullptr;
  const char *tracePath = nullptr;
  const char *snapshotPath = nullptr;  // For when the heap is full.

  // Ends the program, naming the variable, if one has a bad value. A setuid program gets no paths.
  static Settings fromEnvironment();

  // With less free than this after a collection, the program would do little but collect.
  size_t minFreeBytes() const { return heapLimit / 64; }

  // Reserves `bytesPerLimit` times the heap limit plus `extra`. A default limit shrinks until the
  // system allows that.
  Range reserveHeap(size_t bytesPerLimit, size_t extra, Access access);

  // Ends the program because `request` more bytes do not fit beside the `live` ones, among which
  // are the objects of `queuedFinalizers` finalizers.
  [[noreturn]] void outOfMemory(size_t request, size_t live, size_t queuedFinalizers) const;
};

}  // namespace tenure

#endif  // TENURE_RUNTIME_HEAP_SETTINGS_H_
