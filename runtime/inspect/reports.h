// Statistics and the trace of pauses: TENURE_STATS, TENURE_STATS_FILE and TENURE_TRACE.

#ifndef TENURE_RUNTIME_INSPECT_REPORTS_H_
#define TENURE_RUNTIME_INSPECT_REPORTS_H_

#include "runtime/heap/settings.h"
#include "runtime/tenure.h"
#include "runtime/threads/world.h"

namespace tenure {

// Ends the program, naming the variable, if a file cannot be written.
void startReports(const Settings &settings);

// Writes the one that TENURE_SNAPSHOT asks for, if it does.
void writeSnapshotOfFullHeap(const WorldLock &lock);

// Counts its own lifetime as one pause, and then wakes the thread that runs finalizers. It needs
// the world's lock, and the other threads must run again before it ends.
class PauseTimer {
 public:
  explicit PauseTimer(TenureStatistics &statistics);
  ~PauseTimer();

 private:
  TenureStatistics &statistics_;
  TenureStatistics before_;
  uint64_t start_;
};

}  // namespace tenure

#endif  // TENURE_RUNTIME_INSPECT_REPORTS_H_
