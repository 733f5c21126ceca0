#include "runtime/platform/process.h"

#include <sched.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace tenure {

bool isPrivileged() { return getauxval(AT_SECURE) != 0; }

size_t availableProcessors() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 0;
}

long threadId() { return syscall(SYS_gettid); }

}  // namespace tenure
