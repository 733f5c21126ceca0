// A handler may leave by longjmp, so one whose signal arrives in a critical section runs after
// that.

#include "runtime/threads/signal_actions.h"

#include <pthread.h>
#include <ucontext.h>
#include <unistd.h>

#include <initializer_list>

#include "runtime/base/critical_section.h"
#include "runtime/base/fatal.h"
#include "runtime/base/keep_errno.h"
#include "runtime/platform/interposition.h"
#include "runtime/platform/system_signals.h"
#include "runtime/threads/stop_protocol.h"

namespace tenure {
namespace {

// What the program asked for.
struct Installed {
  std::atomic<SignalHandler *> handler;
  std::atomic<bool> takesInfo;
  std::atomic<bool> interruptsCalls;  // By siginterrupt.
};

constinit Installed installed[NSIG];

// The process that those are for. The child of a vfork shares them, and has actions of its own.
constinit std::atomic<pid_t> owner;

// A fault would come again at once, and a profiler wants to know where the thread is now.
bool canWait(int signal) {
  for (int urgent : {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGPROF, SIGSEGV, SIGSYS, SIGTRAP}) {
    if (signal == urgent) return false;
  }
  return true;
}

void onSignal(int signal, siginfo_t *info, void *context);

// Sends the signal again, and leaves it blocked until the critical section ends.
void putOff(int signal, siginfo_t *info, ucontext_t &context) {
  KeepErrno keepErrno;
  struct sigaction action;
  systemSigaction(signal, nullptr, &action);
  if (action.sa_flags & SA_RESETHAND) {
    action.sa_sigaction = onSignal;
    systemSigaction(signal, &action, nullptr);
  }
  sigset_t own;
  sigemptyset(&own);
  sigaddset(&own, signal);
  sigprocmask(SIG_BLOCK, &own, nullptr);
  sigaddset(&context.uc_sigmask, signal);
  CriticalSection::unblockAtEnd(signal);
  sendAgain(signal, info);
}

void onSignal(int signal, siginfo_t *info, void *context) {
  auto *interrupted = static_cast<ucontext_t *>(context);
  if (CriticalSection::isActive() && canWait(signal)) return putOff(signal, info, *interrupted);
  stopProtocol.runHandler(installed[signal].handler, signal, info, interrupted);
}

bool hasHandler(const struct sigaction &action) {
  return action.sa_handler != SIG_DFL && action.sa_handler != SIG_IGN &&
         action.sa_sigaction != onSignal;
}

int install(int signal, const struct sigaction *wanted, struct sigaction *before) {
  if (signal <= 0 || signal >= NSIG) return systemSigaction(signal, wanted, before);
  Installed &entry = installed[signal];
  SignalHandler *earlier = entry.handler;
  bool tookInfo = entry.takesInfo;
  struct sigaction own = {};
  if (wanted) own = *wanted;
  if (wanted && hasHandler(own) && (owner == 0 || owner == getpid()) &&
      stopProtocol.adaptAction(signal, own)) {
    entry.handler = own.sa_sigaction;
    entry.takesInfo = (own.sa_flags & SA_SIGINFO) != 0;
    own.sa_sigaction = onSignal;
    own.sa_flags |= SA_SIGINFO;
  }
  int status = systemSigaction(signal, wanted ? &own : nullptr, before);
  if (status != 0 || !before) return status;
  // The flags outlast a handler that is reset.
  bool isReset = earlier && before->sa_handler == SIG_DFL && (before->sa_flags & SA_RESETHAND);
  if (!tookInfo && (isReset || before->sa_sigaction == onSignal)) before->sa_flags &= ~SA_SIGINFO;
  if (before->sa_sigaction == onSignal) before->sa_sigaction = earlier;
  return 0;
}

sighandler_t installSimply(int signal, sighandler_t handler, int flags) {
  struct sigaction wanted = {}, before;
  wanted.sa_handler = handler;
  wanted.sa_flags = flags;
  if (!(flags & SA_NODEFER)) sigaddset(&wanted.sa_mask, signal);
  if (handler == SIG_ERR) signal = 0;  // Which is refused.
  return install(signal, &wanted, &before) == 0 ? before.sa_handler : SIG_ERR;
}

}  // namespace

void claimSignalActions() {
  auto claim = [] { owner = getpid(); };
  if (owner != 0) return;
  claim();
  if (pthread_atfork(nullptr, nullptr, claim) != 0) fatal("out of memory for a fork handler");
}

}  // namespace tenure

using namespace tenure;

TENURE_STAND_IN int standInSigaction(int signal, const struct sigaction *wanted,
                                     struct sigaction *before) asm("sigaction");
int standInSigaction(int signal, const struct sigaction *wanted, struct sigaction *before) {
  return install(signal, wanted, before);
}

TENURE_STAND_IN sighandler_t standInSignal(int signal, sighandler_t handler) asm("signal");
sighandler_t standInSignal(int signal, sighandler_t handler) {
  bool interrupts = signal > 0 && signal < NSIG && installed[signal].interruptsCalls;
  return installSimply(signal, handler, interrupts ? 0 : SA_RESTART);
}

TENURE_STAND_IN sighandler_t standInBsdSignal(int signal, sighandler_t handler) asm("bsd_signal");
sighandler_t standInBsdSignal(int signal, sighandler_t handler) {
  return standInSignal(signal, handler);
}

// What `signal` means in strict ISO C.
TENURE_STAND_IN sighandler_t standInIsoSignal(int signal,
                                              sighandler_t handler) asm("__sysv_signal");
sighandler_t standInIsoSignal(int signal, sighandler_t handler) {
  return installSimply(signal, handler, static_cast<int>(SA_RESETHAND | SA_NODEFER));
}

TENURE_STAND_IN sighandler_t standInSysvSignal(int signal, sighandler_t handler) asm("sysv_signal");
sighandler_t standInSysvSignal(int signal, sighandler_t handler) {
  return standInIsoSignal(signal, handler);
}

// `signal` must know of it.
TENURE_STAND_IN int standInSiginterrupt(int signal, int interrupts) asm("siginterrupt");
int standInSiginterrupt(int signal, int interrupts) {
  struct sigaction action;
  if (systemSigaction(signal, nullptr, &action) != 0) return -1;
  installed[signal].interruptsCalls = interrupts != 0;
  action.sa_flags = interrupts ? action.sa_flags & ~SA_RESTART : action.sa_flags | SA_RESTART;
  return systemSigaction(signal, &action, nullptr);
}
