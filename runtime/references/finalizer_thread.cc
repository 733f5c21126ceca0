// The thread that runs finalizers. A collection that leaves some in the queue starts it, and it
// ends when the queue is empty. So it never keeps a process alive whose other threads have all
// ended, and the child of a fork needs no handler to get one of its own.

#include <pthread.h>
#include <unistd.h>

#include "runtime/base/no_cancellation.h"
#include "runtime/platform/helper_thread.h"
#include "runtime/platform/process.h"
#include "runtime/references/finalizers.h"
#include "runtime/references/trace_functions.h"

namespace tenure {
namespace {

// The process in which the thread runs, or zero. It needs `tableMutex`.
pid_t runningIn = 0;

[[gnu::tls_model("initial-exec")]] constinit thread_local bool isFinalizerThread = false;

void wake();

void markStopped() {
  TableLock lock;
  runningIn = 0;
}

// The queue is not empty if a finalizer has ended the thread, or a collection has just filled it.
void onEnd(void * /*unused*/) {
  markStopped();
  wake();
}

void *run(void * /*unused*/) {
  isFinalizerThread = true;
  nameOwnThread("finalizers");
  pthread_cleanup_push(onEnd, nullptr);
  tenure_run_finalizers();
  pthread_cleanup_pop(1);
  return nullptr;
}

bool createThread() {
  pthread_t thread;
  bool isCreated = startHelperThread(thread, run, nullptr);
  if (isCreated) pthread_detach(thread);
  return isCreated;
}

// If the system has no thread to give, the next collection asks again.
void wake() {
  KeepErrno keepErrno;
  {
    ApiLock lock;
    if (queuedFinalizers() == 0 || std::exchange(runningIn, getpid()) == getpid()) return;
  }
  if (!createThread()) markStopped();
}

// A finalizer may be waiting for a lock that the caller holds, so one that takes a second is taken
// to be stuck.
uint64_t await() {
  constexpr int kPatienceInMilliseconds = 1000;
  NoCancellation noCancellation;
  uint64_t taken = 0;
  for (int waited = 0;; ++waited, usleep(1000)) {
    TableLock lock;
    if (std::exchange(taken, takenFinalizers()) != takenFinalizers()) waited = 0;
    bool isIdle = runningIn != getpid() && queuedFinalizers() == 0;
    if (isIdle || isFinalizerThread || waited == kPatienceInMilliseconds) return taken;
  }
}

constexpr FinalizerThread kThread = {wake, await};

}  // namespace
}  // namespace tenure

using namespace tenure;

// The thread makes a first round at once, while the system and the heap have room for it.
void tenure_start_finalizer_thread() {
  KeepErrno keepErrno;
  bool hasWork;
  {
    ApiLock lock;
    if (finalizerThread.exchange(&kThread)) return;
    runningIn = getpid();
    hasWork = queuedFinalizers() != 0;
  }
  if (!createThread()) fatal("tenure_start_finalizer_thread cannot create a thread");
  if (!hasWork) await();
}
