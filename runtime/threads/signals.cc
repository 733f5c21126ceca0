// A signal may interrupt managed code at any instruction, where its frame has no stack table. So
// the runtime stands in for sigaction, and each handler runs inside one of its own.
//
// That one records the thread's state, which is all that a collection sees until the handler ends:
// a thread that was in managed code is still waited for, and one that was in native code is not.
// The handler then starts as native code with no managed frames. It may call managed functions that
// handle no references, since those need nothing of the heap and do not wait for a collection.

#include "runtime/threads/signals.h"

#include <sched.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>
#include <unwind.h>

#include <csignal>
#include <cstring>

#include "runtime/support/fatal.h"
#include "runtime/support/interposition.h"
#include "runtime/support/no_unwinding.h"
#include "runtime/support/symbolizer.h"
#include "runtime/threads/transitions.h"
#include "runtime/threads/world.h"

// glibc's own, by the name that it has in static executables too.
extern "C" int systemSigaction(int, const struct sigaction *,
                               struct sigaction *) asm("__sigaction");

namespace tenure {
namespace {

using Handler = void(int, siginfo_t *, void *);

// What the program asked for. A handler that takes only the number ignores the other arguments.
struct Installed {
  std::atomic<Handler *> handler;
  std::atomic<bool> takesInfo;
  std::atomic<bool> interruptsCalls;  // By siginterrupt.
};

constinit Installed installed[NSIG];
constinit std::atomic<bool> hasLeftManagedCode;

void setState(StackTop top) {
  std::atomic_ref(tenure_thread.entry).store(top.entry, std::memory_order_release);
  std::atomic_ref(tenure_thread.exit_frame).store(top.exitFrame, std::memory_order_release);
}

void begin(Interruption &own, const stack_t &signalStack) {
  Mutator &self = currentMutator();
  Word frame = addressOf(&own);
  bool isOnSignalStack = Range{addressOf(signalStack.ss_sp), signalStack.ss_size}.contains(frame);
  StackTop top = {tenure_thread.exit_frame, tenure_thread.entry};
  Interruption *outer = self.interruption;
  own = {outer, top, outer ? outer->outermost : top,
         Range::between(isOnSignalStack ? addressOf(signalStack.ss_sp) : 0, frame),
         CriticalSection::isActive()};
  self.interruption = &own;
  ++self.interruptionChanges;
  setState({TENURE_NO_MANAGED_FRAMES, nullptr});
}

void end(const Interruption &own) {
  Mutator &self = currentMutator();
  setState(own.interrupted);
  self.interruption = own.outer;
  ++self.interruptionChanges;
}

// The interrupted code does not go on.
void abandon(const Interruption &own) {
  if (own.isInRuntime) {
    fatal(
        "a signal handler has abandoned the runtime halfway through its work; return from it, or "
        "end the program with _exit");
  }
  end(own);
  if (own.outer || own.interrupted.exitFrame != 0) return;
  hasLeftManagedCode = true;
  tenure_thread.limit = tenure_thread.cursor;  // An object may be half made.
  // It may have been on its way back from native code, and about to wait for this collection.
  while (currentMutator().isStopped) sched_yield();
}

[[gnu::used]] int onUnwind(int version, int actions) asm("tenure.leaveHandler");
int onUnwind(int /*version*/, int actions) {
  if (actions & _UA_CLEANUP_PHASE) abandon(*currentMutator().interruption);
  return _URC_CONTINUE_UNWIND;
}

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
  syscall(SYS_rt_tgsigqueueinfo, getpid(), syscall(SYS_gettid), signal, info);
}

[[gnu::noinline, gnu::no_sanitize_address]] void runHandler(int signal, siginfo_t *info,
                                                            ucontext_t *context) {
  // For an exception that the handler throws, and for pthread_exit.
  TENURE_USE_PERSONALITY(leaveHandler);
  Interruption own;
  begin(own, context->uc_stack);
  installed[signal].handler.load()(signal, info, context);
  end(own);
}

void onSignal(int signal, siginfo_t *info, void *context) {
  auto *interrupted = static_cast<ucontext_t *>(context);
  if (CriticalSection::isActive() && canWait(signal)) return putOff(signal, info, *interrupted);
  runHandler(signal, info, interrupted);
}

int install(int signal, const struct sigaction *wanted, struct sigaction *before) {
  if (signal <= 0 || signal >= NSIG) return systemSigaction(signal, wanted, before);
  Installed &entry = installed[signal];
  Handler *earlier = entry.handler;
  bool tookInfo = entry.takesInfo;
  struct sigaction own;
  if (wanted && wanted->sa_handler != SIG_DFL && wanted->sa_handler != SIG_IGN &&
      wanted->sa_sigaction != onSignal) {
    entry.handler = wanted->sa_sigaction;
    entry.takesInfo = (wanted->sa_flags & SA_SIGINFO) != 0;
    if (signal == SIGSEGV && (wanted->sa_flags & SA_ONSTACK)) CriticalSection::expectOverflows();
    own = *wanted;
    own.sa_sigaction = onSignal;
    own.sa_flags |= SA_SIGINFO;
    wanted = &own;
  }
  int status = systemSigaction(signal, wanted, before);
  if (status == 0 && before && before->sa_sigaction == onSignal) {
    before->sa_sigaction = earlier;
    if (!tookInfo) before->sa_flags &= ~SA_SIGINFO;
  }
  return status;
}

sighandler_t installSimply(int signal, sighandler_t handler, int flags) {
  struct sigaction wanted = {}, before;
  wanted.sa_handler = handler;
  wanted.sa_flags = flags;
  if (handler == SIG_ERR) signal = 0;  // Which is refused.
  return install(signal, &wanted, &before) == 0 ? before.sa_handler : SIG_ERR;
}

constinit Original<void(int)> originalExit("exit");

}  // namespace

void leaveSignalHandlersFor(Word target) {
  for (Interruption *own; (own = currentMutator().interruption) && !own->frames.contains(target);) {
    abandon(*own);
  }
}

bool mayHaveLostBarrier() { return hasLeftManagedCode.exchange(false); }

void refuseReferencesInHandler(void *caller) {
  char wrapper[256];
  findSymbol(caller, wrapper);
  const char *dot = strrchr(wrapper, '.');
  fatal(
      "a signal handler has called '%s', which may handle references, and a signal can interrupt "
      "an "
      "allocation or a barrier; set a flag in the handler, and act on it outside",
      dot ? dot + 1 : wrapper);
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

// A handler that calls it never returns, and exit handlers may be any managed code. A static
// executable gets libc's own, which is strong.
TENURE_STAND_IN void standInExit(int status) asm("exit");
void standInExit(int status) {
  if (currentMutator().interruption && !CriticalSection::isActive()) abandonFramesBelow(~Word{0});
  originalExit.get()(status);
  __builtin_unreachable();
}
