#include "runtime/platform/system_signals.h"

#include <sys/syscall.h>
#include <unistd.h>
#include "runtime/platform/process.h"

namespace tenure {

void sendAgain(int signal, siginfo_t *info) {
  syscall(SYS_rt_tgsigqueueinfo, getpid(), threadId(), signal, info);
}

void addCancellationSignal(sigset_t &set) { set.__val[0] |= 1UL << (__SIGRTMIN - 1); }

int suspendUncancellably(sigset_t mask) {
  constexpr size_t kKernelSetSize = (NSIG - 1) / 8;
  addCancellationSignal(mask);
  return static_cast<int>(syscall(SYS_rt_sigsuspend, &mask, kKernelSetSize));
}

}  // namespace tenure
