// Where the system has put a thread's stack.

#ifndef TENURE_RUNTIME_PLATFORM_STACK_BOUNDS_H_
#define TENURE_RUNTIME_PLATFORM_STACK_BOUNDS_H_

#include <pthread.h>

#include "runtime/base/address.h"

namespace tenure {

// At most its outermost GiB. It is empty if the system does not say.
Range stackBoundsOf(pthread_t thread);

}  // namespace tenure

#endif  // TENURE_RUNTIME_PLATFORM_STACK_BOUNDS_H_
