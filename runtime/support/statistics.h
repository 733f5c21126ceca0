// What TENURE_STATS=1 prints at exit.

#ifndef TENURE_RUNTIME_SUPPORT_STATISTICS_H_
#define TENURE_RUNTIME_SUPPORT_STATISTICS_H_

#include <cstdint>

namespace tenure {

struct Statistics {
  uint64_t allocatedBytes = 0;
  uint64_t movedBytes = 0;
  uint64_t minorCollections = 0;
  uint64_t majorCollections = 0;
  uint64_t peakHeapBytes = 0;
  uint64_t pauseNanoseconds = 0;
  uint64_t longestPauseNanoseconds = 0;

  void print(const char *collector) const;
};

// Counts its own lifetime as one pause.
class PauseTimer {
 public:
  explicit PauseTimer(Statistics &statistics);
  ~PauseTimer();

 private:
  Statistics &statistics_;
  uint64_t start_;
};

}  // namespace tenure

#endif  // TENURE_RUNTIME_SUPPORT_STATISTICS_H_
