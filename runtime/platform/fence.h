// A memory fence on every thread of the process, so that none needs one of its own.

#ifndef TENURE_RUNTIME_PLATFORM_FENCE_H_
#define TENURE_RUNTIME_PLATFORM_FENCE_H_

namespace tenure {

// One thread at a time may call it. It ends the program if the system allows no way.
void fenceAllThreads();

}  // namespace tenure

#endif  // TENURE_RUNTIME_PLATFORM_FENCE_H_
