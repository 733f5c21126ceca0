// A thread that collects all the time, and so walks the others' stacks at every moment it may.

#ifndef TENURE_TESTDATA_PROCESS_BUSY_H_
#define TENURE_TESTDATA_PROCESS_BUSY_H_

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <tenure.h>
#include <unistd.h>

static atomic_long collections;

TENURE_GC static void *collectForEver(void *unused) {
  for (;; ++collections) {
    TENURE_KEEP_ALIVE(TENURE_NEW(long));
    tenure_collect();
    usleep(10);
  }
  return unused;
}

// It takes no signals. The alarm ends a program that hangs.
static inline void startCollecting(void) {
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  pthread_t thread;
  pthread_create(&thread, 0, collectForEver, 0);
  pthread_sigmask(SIG_SETMASK, &before, 0);
  alarm(60);
}

TENURE_GC __attribute__((noinline)) static TENURE_REF(long) box(long value) {
  TENURE_REF(long) number = TENURE_NEW(long);
  *number = value;
  return number;
}

#endif  // TENURE_TESTDATA_PROCESS_BUSY_H_
