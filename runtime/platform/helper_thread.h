// Threads of the runtime's own, which take none of the program's signals.

#ifndef TENURE_RUNTIME_PLATFORM_HELPER_THREAD_H_
#define TENURE_RUNTIME_PLATFORM_HELPER_THREAD_H_

#include <pthread.h>

namespace tenure {

// Returns false if the system has no thread to give. A stack size of zero is the usual one.
bool startHelperThread(pthread_t &thread, void *(*run)(void *), void *argument,
                       size_t stackSize = 0);
void joinHelperThread(pthread_t thread);

}  // namespace tenure

#endif  // TENURE_RUNTIME_PLATFORM_HELPER_THREAD_H_
