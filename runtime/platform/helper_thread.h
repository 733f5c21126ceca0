// Threads of the runtime's own, which take none of the program's signals.

#ifndef TENURE_RUNTIME_PLATFORM_HELPER_THREAD_H_
#define TENURE_RUNTIME_PLATFORM_HELPER_THREAD_H_

#include <pthread.h>

namespace tenure {

// Call this first, if any of them is to have a stack size of its own.
void prepareForHelperThreads();

// Returns false if the system has no thread to give. A stack size of zero is the usual one.
bool startHelperThread(pthread_t &thread, void *(*run)(void *), void *argument,
                       size_t stackSize = 0);
void joinHelperThread(pthread_t thread);
bool tryToJoinHelperThread(pthread_t thread);
void detachHelperThread(pthread_t thread);

// Keeps `thread` off the caller's processor, which `avoided` remembers for the next call. The
// system would wake it there, rather than wait for a processor that sleeps.
void keepApart(pthread_t thread, int &avoided);

// From now on the calling thread waits for its turn when it wakes.
void neverPreemptOthers();

// Spins for about as long as a batch of marking takes, and never sleeps.
bool tryToLockSoon(pthread_mutex_t &mutex);

}  // namespace tenure

#endif  // TENURE_RUNTIME_PLATFORM_HELPER_THREAD_H_
