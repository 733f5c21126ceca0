// The runtime stands in for each function that blocks or takes a set of signals, and takes the two
// out of the set.
//
// It also wraps the handler that suspends a thread. A thread that was cancelled in there would
// never answer the collector, which holds every lock. So cancellation, and the signal that glibc
// sends for it, wait until the handler has done its work.

#include "runtime/collectors/boehm/signals.h"

#include <poll.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <ctime>

#include "runtime/base/critical_section.h"
#include "runtime/base/no_cancellation.h"
#include "runtime/collectors/boehm/library.h"
#include "runtime/collectors/boehm/stop_signals.h"
#include "runtime/collectors/boehm/threads.h"
#include "runtime/platform/interposition.h"
#include "runtime/platform/no_unwinding.h"
#include "runtime/platform/system_signals.h"

namespace tenure::boehm {

// A cancellation strikes as the handler ends, and then nothing restores the mask.
TENURE_DEFINE_PERSONALITY(leaveSuspension, unblockCollectorSignals())

namespace {

void (*suspendThread)(int, siginfo_t *, void *);
[[gnu::tls_model("initial-exec")]] constinit thread_local std::atomic<bool> isSuspended;
[[gnu::tls_model("initial-exec")]] constinit thread_local std::atomic<unsigned> suspensions;

constinit Original<int(int, const sigset_t *, sigset_t *)> originalThreadMask("pthread_sigmask");
constinit Original<int(const sigset_t *)> originalSuspend("sigsuspend");
constinit Original<int(const sigset_t *, siginfo_t *, const timespec *)> originalWait(
    "sigtimedwait");

// The library lets these through to a suspended thread, where a handler must not jump or allocate.
void blockWhileSuspended(sigset_t &set) {
  for (int signal : {SIGINT, SIGQUIT, SIGTERM}) sigaddset(&set, signal);
}

[[gnu::noinline]] void onSuspend(int signal, siginfo_t *info, void *context) {
  TENURE_USE_PERSONALITY(leaveSuspension);
  {
    NoCancellation noCancellation;
    noteFakeStack();
    isSuspended = true;
    suspendThread(signal, info, context);
    isSuspended = false;
  }
  ++suspensions;
}

// A copy of a set, or of null, without the collector's signals.
class Harmless {
 public:
  explicit Harmless(const sigset_t *set) : isNull_(!set) {
    if (!set) return;
    set_ = *set;
    sigdelset(&set_, GC_get_suspend_signal());
    sigdelset(&set_, GC_get_thr_restart_signal());
  }

  const sigset_t *get() const { return isNull_ ? nullptr : &set_; }

 private:
  bool isNull_;
  sigset_t set_ = {};
};

// Returns whether any of `left` remains after the time since `start`, which becomes now.
bool charge(timespec &left, timespec &start) {
  constexpr long kSecond = 1'000'000'000;
  timespec before = start;
  clock_gettime(CLOCK_MONOTONIC, &start);
  long nanoseconds = left.tv_nsec - (start.tv_nsec - before.tv_nsec) + kSecond;
  left = {left.tv_sec - (start.tv_sec - before.tv_sec) - 1 + nanoseconds / kSecond,
          nanoseconds % kSecond};
  return left.tv_sec >= 0;
}

// A thread that blocks every signal does not expect EINTR, so a collection does not end its wait.
int waitFor(const sigset_t *set, siginfo_t *info, const timespec *timeout) {
  timespec left = timeout ? *timeout : timespec{}, start;
  clock_gettime(CLOCK_MONOTONIC, &start);
  for (;;) {
    unsigned before = suspensions;
    int signal = originalWait.get()(Harmless(set).get(), info, timeout ? &left : nullptr);
    if (signal >= 0 || errno != EINTR || suspensions == before) return signal;
    if (timeout && !charge(left, start)) left = {};
  }
}

}  // namespace

void watchSuspensions() {
  // A signal handler may be the first to need these.
  originalThreadMask.get();
  originalSuspend.get();

  struct sigaction action;
  sigaction(GC_get_suspend_signal(), nullptr, &action);
  suspendThread = std::exchange(action.sa_sigaction, onSuspend);
  blockWhileSuspended(action.sa_mask);
  addCancellationSignal(action.sa_mask);
  sigaction(GC_get_suspend_signal(), &action, nullptr);
}

void unblockCollectorSignals() {
  sigset_t set;
  sigemptyset(&set);
  sigaddset(&set, GC_get_suspend_signal());
  sigaddset(&set, GC_get_thr_restart_signal());
  pthread_sigmask(SIG_UNBLOCK, &set, nullptr);
}

bool StopSignals::adaptAction(int signal, struct sigaction &action) const {
  if (signal == GC_get_suspend_signal() || signal == GC_get_thr_restart_signal()) return false;
  action.sa_mask = *Harmless(&action.sa_mask).get();
  // The library clears 16 KiB of the stack below its own frames.
  CriticalSection::expectOverflowsIfHandled(signal, action, 32 * kKiB);
  return true;
}

// The thread may be halfway through taking a cell, so the handler gets other lists to take from.
void StopSignals::runHandler(SignalHandler *handler, int signal, siginfo_t *info,
                             ucontext_t *context) const {
  void *interrupted[kSizeClasses];
  std::ranges::copy(ownThread.freeCells, interrupted);
  std::ranges::fill(ownThread.freeCells, nullptr);
  bool before = std::exchange(ownThread.hasInterruptedRuntime, CriticalSection::isActive());
  handler(signal, info, context);
  ownThread.hasInterruptedRuntime = before;
  std::ranges::copy(interrupted, ownThread.freeCells);
}

}  // namespace tenure::boehm

using namespace tenure;
using namespace tenure::boehm;

// NOLINTBEGIN(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)

TENURE_STAND_IN int pthread_sigmask(int how, const sigset_t *set, sigset_t *before) noexcept {
  return originalThreadMask.get()(how, how == SIG_UNBLOCK ? set : Harmless(set).get(), before);
}

TENURE_STAND_IN int sigprocmask(int how, const sigset_t *set, sigset_t *before) noexcept {
  int error = pthread_sigmask(how, set, before);
  if (error != 0) errno = error;
  return error != 0 ? -1 : 0;
}

TENURE_STAND_IN int sigsuspend(const sigset_t *mask) {
  if (!isSuspended) return originalSuspend.get()(Harmless(mask).get());
  // The library's own wait for a restart.
  sigset_t own = *mask;
  blockWhileSuspended(own);
  return suspendUncancellably(own);
}

TENURE_STAND_IN int sigwait(const sigset_t *set, int *signal) {
  static constinit Original<int(const sigset_t *, int *)> original("sigwait");
  return original.get()(Harmless(set).get(), signal);
}

TENURE_STAND_IN int sigwaitinfo(const sigset_t *set, siginfo_t *info) {
  return waitFor(set, info, nullptr);
}

TENURE_STAND_IN int sigtimedwait(const sigset_t *set, siginfo_t *info, const timespec *timeout) {
  return waitFor(set, info, timeout);
}

TENURE_STAND_IN int signalfd(int file, const sigset_t *set, int flags) noexcept {
  static constinit Original<int(int, const sigset_t *, int)> original("signalfd");
  return original.get()(file, Harmless(set).get(), flags);
}

TENURE_STAND_IN int pselect(int count, fd_set *reads, fd_set *writes, fd_set *exceptions,
                            const timespec *timeout, const sigset_t *mask) {
  static constinit Original<decltype(pselect)> original("pselect");
  return original.get()(count, reads, writes, exceptions, timeout, Harmless(mask).get());
}

TENURE_STAND_IN int epoll_pwait(int file, epoll_event *events, int count, int timeout,
                                const sigset_t *mask) {
  static constinit Original<int(int, epoll_event *, int, int, const sigset_t *)> original(
      "epoll_pwait");
  return original.get()(file, events, count, timeout, Harmless(mask).get());
}

// NOLINTEND(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)

// The headers may define the first of these inline, and may lack the others.

TENURE_STAND_IN int standInPoll(pollfd *files, nfds_t count, const timespec *timeout,
                                const sigset_t *mask) asm("ppoll");
int standInPoll(pollfd *files, nfds_t count, const timespec *timeout, const sigset_t *mask) {
  static constinit Original<decltype(standInPoll)> original("ppoll");
  return original.get()(files, count, timeout, Harmless(mask).get());
}

TENURE_STAND_IN int standInCheckedPoll(pollfd *files, nfds_t count, const timespec *timeout,
                                       const sigset_t *mask, size_t size) asm("__ppoll_chk");
int standInCheckedPoll(pollfd *files, nfds_t count, const timespec *timeout, const sigset_t *mask,
                       size_t size) {
  static constinit Original<decltype(standInCheckedPoll)> original("__ppoll_chk");
  return original.get()(files, count, timeout, Harmless(mask).get(), size);
}

TENURE_STAND_IN int standInEpoll(int file, epoll_event *events, int count, const timespec *timeout,
                                 const sigset_t *mask) asm("epoll_pwait2");
int standInEpoll(int file, epoll_event *events, int count, const timespec *timeout,
                 const sigset_t *mask) {
  static constinit Original<decltype(standInEpoll)> original("epoll_pwait2");
  if (!original.get()) return errno = ENOSYS, -1;
  return original.get()(file, events, count, timeout, Harmless(mask).get());
}
