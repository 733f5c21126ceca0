// What the system knows of this process and its threads.

#ifndef TENURE_RUNTIME_PLATFORM_PROCESS_H_
#define TENURE_RUNTIME_PLATFORM_PROCESS_H_

#include <pthread.h>
#include <algorithm>
#include <cstddef>
#include "runtime/base/address.h"
#include "runtime/base/fatal.h"

// NOLINTNEXTLINE(bugprone-reserved-identifier): glibc has it from 2.32 on.
extern "C" [[gnu::weak]] char __libc_single_threaded;

namespace tenure {

// Whether the program has rights that whoever set its environment may lack, as a setuid one does.
// It must then take no path from there.
bool isPrivileged();

// How many processors the calling thread may run on, or zero if that is unknown.
size_t availableProcessors();

// The same, or fewer if its control group has a quota of time; at least one.
size_t usableProcessors();

// From a clock that never goes back.
uint64_t nowInNanoseconds();

// The number by which the system's tools know the calling thread.
long threadId();

// It may be false for a process that has only one.
inline bool isOnlyThread() { return &__libc_single_threaded && __libc_single_threaded; }

// The rest are inline, so that a program which does not use them needs no libpthread.

inline void nameOwnThread(const char *name) { pthread_setname_np(pthread_self(), name); }

inline Range findOwnStack() {
  // With no limit set, libc counts all the room down to the next mapping, which others may take.
  constexpr size_t kMaxSize = 64 * kGiB;
  pthread_attr_t attributes;
  void *start;
  size_t size;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0 ||
      pthread_attr_getstack(&attributes, &start, &size) != 0) {
    fatal("cannot find this thread's stack");
  }
  pthread_attr_destroy(&attributes);
  Word end = addressOf(start) + size;
  return Range::between(end - std::min(size, kMaxSize), end);
}

}  // namespace tenure

#endif  // TENURE_RUNTIME_PLATFORM_PROCESS_H_
