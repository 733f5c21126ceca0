#include "runtime/platform/helper_thread.h"

#include <csignal>
#include <initializer_list>

// Before glibc 2.34 these are in libpthread, which a program with one thread should not need.
#pragma weak pthread_attr_setstacksize
#pragma weak pthread_create
#pragma weak pthread_join

namespace tenure {

// The new thread blocks every signal but those of its own faults.
bool startHelperThread(pthread_t &thread, void *(*run)(void *), void *argument, size_t stackSize) {
  if (&pthread_create == nullptr || &pthread_join == nullptr) return false;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  if (stackSize != 0 && &pthread_attr_setstacksize != nullptr)
    pthread_attr_setstacksize(&attributes, stackSize);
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

}  // namespace tenure
