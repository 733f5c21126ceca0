#include "runtime/platform/helper_thread.h"

#include <link.h>
#include <sched.h>

#include <csignal>
#include <initializer_list>
#include <span>

#include "runtime/platform/process.h"

// Before glibc 2.34 these are in libpthread, which a program with one thread should not need.
#pragma weak pthread_attr_setstacksize
#pragma weak pthread_create
#pragma weak pthread_detach
#pragma weak pthread_join
#pragma weak pthread_mutex_trylock
#pragma weak pthread_setaffinity_np
#pragma weak pthread_tryjoin_np

namespace tenure {
namespace {

size_t threadLocalSize = 0;  // libc takes it out of each stack.

}  // namespace

void prepareForHelperThreads() {
  dl_iterate_phdr(
      [](dl_phdr_info *file, size_t, void *) {
        for (const auto &segment : std::span(file->dlpi_phdr, file->dlpi_phnum)) {
          if (segment.p_type == PT_TLS) threadLocalSize += segment.p_memsz + segment.p_align;
        }
        return 0;
      },
      nullptr);
}

// The new thread blocks every signal but those of its own faults.
bool startHelperThread(pthread_t &thread, void *(*run)(void *), void *argument, size_t stackSize) {
  if (&pthread_create == nullptr || &pthread_join == nullptr) return false;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  if (stackSize != 0 && &pthread_attr_setstacksize != nullptr)
    pthread_attr_setstacksize(&attributes, stackSize + threadLocalSize);
  sigset_t blocked, before;
  sigfillset(&blocked);
  for (int fault : {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGSYS, SIGTRAP}) {
    sigdelset(&blocked, fault);
  }
  sigprocmask(SIG_SETMASK, &blocked, &before);
  bool isCreated = pthread_create(&thread, &attributes, run, argument) == 0;
  sigprocmask(SIG_SETMASK, &before, nullptr);
  pthread_attr_destroy(&attributes);
  return isCreated;
}

void joinHelperThread(pthread_t thread) { pthread_join(thread, nullptr); }
bool tryToJoinHelperThread(pthread_t thread) { return pthread_tryjoin_np(thread, nullptr) == 0; }
void detachHelperThread(pthread_t thread) { pthread_detach(thread); }

void keepApart(pthread_t thread, int &avoided) {
  int own = sched_getcpu();
  cpu_set_t allowed;
  if (own == avoided || own < 0 || sched_getaffinity(0, sizeof allowed, &allowed) != 0) return;
  avoided = own;
  CPU_CLR(own, &allowed);
  pthread_setaffinity_np(thread, sizeof allowed, &allowed);
}

// A thread that has inherited the policy for idle or real-time work keeps that.
void neverPreemptOthers() {
  sched_param none = {};
  if (sched_getscheduler(0) == SCHED_OTHER) sched_setscheduler(0, SCHED_BATCH, &none);
}

bool tryToLockSoon(pthread_mutex_t &mutex) {
  constexpr uint64_t kNanoseconds = 100'000;
  for (uint64_t start = nowInNanoseconds(); nowInNanoseconds() - start < kNanoseconds;) {
    if (pthread_mutex_trylock(&mutex) == 0) return true;
  }
  return false;
}

}  // namespace tenure
