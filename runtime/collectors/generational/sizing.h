// How large the nursery is. The heap's limit may allow less.

#ifndef TENURE_RUNTIME_COLLECTORS_GENERATIONAL_SIZING_H_
#define TENURE_RUNTIME_COLLECTORS_GENERATIONAL_SIZING_H_

#include "runtime/base/address.h"

namespace tenure {

class Sizing {
 public:
  struct Minor {
    size_t usedBytes;
    size_t promotedBytes;
    uint64_t nanoseconds = 0;
    size_t threads = 1;
    size_t rootWork = 0;  // What it would have cost with no survivor, in roots read.
  };

  // In nanoseconds. With none, the size is chosen for throughput alone.
  void setPauseGoal(uint64_t goal);

  void afterMinor(const Minor &minor);
  void afterMajor(size_t recentLiveBytes) { recentLiveBytes_ = recentLiveBytes; }

  size_t nurserySize() const;

  // A minor collection is due once the program has had this many slots remembered. They say that
  // much will survive, which the last collection could not know.
  size_t mostRemembered() const;

  // The allocation that pays for reading roots once.
  static size_t costOfRoots(size_t rootWork) { return 16 * rootWork; }

 private:
  static constexpr size_t kUsualSize = 2 * kMiB;

  uint64_t goal_ = 0;
  size_t wanted_ = kUsualSize;      // For what survives.
  size_t forThreads_ = kUsualSize;  // At least this is wanted too.
  size_t affordable_ = SIZE_MAX;    // Within the goal.
  size_t least_ = 0;                // Whatever the goal.
  size_t recentLiveBytes_ = 0;
};

}  // namespace tenure

#endif  // TENURE_RUNTIME_COLLECTORS_GENERATIONAL_SIZING_H_
