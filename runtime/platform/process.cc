#include "runtime/platform/process.h"

#include <sched.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <ctime>

#include "runtime/platform/cgroup.h"

namespace tenure {

bool isPrivileged() { return getauxval(AT_SECURE) != 0; }

size_t availableProcessors() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 0;
}

size_t usableProcessors() {
  return std::max<size_t>(std::min<size_t>(availableProcessors(), cgroupProcessorLimit()), 1);
}

uint64_t nowInNanoseconds() {
  timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * uint64_t{1'000'000'000} + time.tv_nsec;
}

long threadId() { return syscall(SYS_gettid); }

}  // namespace tenure
