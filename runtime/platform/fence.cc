#include "runtime/platform/fence.h"

#include <linux/membarrier.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "runtime/base/fatal.h"

namespace tenure {
namespace {

bool membarrier(int command) { return syscall(SYS_membarrier, command, 0) == 0; }

// To run on a processor, this thread must displace the one that was there, and Linux has a full
// barrier in every switch of threads. A processor that it may not use is in no thread's cpuset,
// unless the program has put its threads in different ones.
bool fenceByVisiting() {
  cpu_set_t before, allowed, one;
  memset(&allowed, -1, sizeof allowed);
  if (sched_getaffinity(0, sizeof before, &before) != 0 ||
      sched_setaffinity(0, sizeof allowed, &allowed) != 0 ||
      sched_getaffinity(0, sizeof allowed, &allowed) != 0) {
    return false;
  }
  for (int processor = 0; processor < CPU_SETSIZE; ++processor) {
    CPU_ZERO(&one);
    CPU_SET(processor, &one);
    // One that has just gone offline runs no thread.
    if (CPU_ISSET(processor, &allowed) && sched_setaffinity(0, sizeof one, &one) != 0 &&
        errno != EINVAL) {
      return false;
    }
  }
  return sched_setaffinity(0, sizeof before, &before) == 0;
}

}  // namespace

void fenceAllThreads() {
  if (membarrier(MEMBARRIER_CMD_PRIVATE_EXPEDITED)) return;
  if (membarrier(MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED) &&
      membarrier(MEMBARRIER_CMD_PRIVATE_EXPEDITED)) {
    return;
  }
  if (fenceByVisiting()) return;
  fatal(
      "cannot stop the other threads: %s; allow the system call membarrier, or else "
      "sched_setaffinity",
      strerror(errno));
}

}  // namespace tenure
