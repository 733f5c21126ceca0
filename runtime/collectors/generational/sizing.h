// How large the nursery is, and how far the old generation grows before it is collected. The heap's
// limit may allow less than either.

#ifndef TENURE_RUNTIME_COLLECTORS_GENERATIONAL_SIZING_H_
#define TENURE_RUNTIME_COLLECTORS_GENERATIONAL_SIZING_H_

#include "runtime/base/address.h"

namespace tenure {

class Sizing {
 public:
  struct Minor {
    size_t usedBytes;
    size_t movedBytes;
    size_t threads = 1;
    size_t rootWork = 0;  // What it would have cost with no survivor, in roots read.
  };

  void afterMinor(const Minor &minor);
  void afterMajor(size_t liveBytes);

  size_t nurserySize() const;
  size_t oldGrowth() const;

  // The allocation that pays for reading roots once.
  static size_t costOfRoots(size_t rootWork) { return 16 * rootWork; }

 private:
  static constexpr size_t kMinNurserySize = 2 * kMiB;

  size_t wantedNursery_ = kMinNurserySize;
  size_t leastNursery_ = kMinNurserySize;
  size_t liveBytes_ = 0;
  size_t recentLiveBytes_ = 0;  // A fading maximum, for programs whose data comes and goes.
};

}  // namespace tenure

#endif  // TENURE_RUNTIME_COLLECTORS_GENERATIONAL_SIZING_H_
