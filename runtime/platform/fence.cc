#include "runtime/platform/fence.h"

#include <linux/membarrier.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstring>

#include "runtime/base/fatal.h"
#include "runtime/platform/memory.h"

namespace tenure {
namespace {

bool membarrier(int command) { return syscall(SYS_membarrier, command, 0) == 0; }

// Write-protecting a dirty page interrupts each processor that runs a thread of the process. The
// page is locked, since one that has been swapped out is in no processor's TLB.
bool fenceByProtection() {
  static char *page = nullptr;
  if (!page) {
    page = reserveArray<char>(1);
    if (mlock(page, 1) != 0) return false;
  }
  if (mprotect(page, 1, PROT_READ | PROT_WRITE) != 0) return false;
  std::atomic_ref(*page).fetch_add(1);
  return mprotect(page, 1, PROT_NONE) == 0;
}

}  // namespace

void fenceAllThreads() {
  if (membarrier(MEMBARRIER_CMD_PRIVATE_EXPEDITED)) return;
  if (membarrier(MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED) &&
      membarrier(MEMBARRIER_CMD_PRIVATE_EXPEDITED)) {
    return;
  }
  if (fenceByProtection()) return;
  fatal(
      "cannot stop the other threads: %s; allow the system call membarrier, or else mlock and "
      "mprotect",
      strerror(errno));
}

}  // namespace tenure
