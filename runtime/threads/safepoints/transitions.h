// Moving a thread between native and managed code. collector/abi.h declares what compiled code
// calls.

#ifndef TENURE_RUNTIME_THREADS_SAFEPOINTS_TRANSITIONS_H_
#define TENURE_RUNTIME_THREADS_SAFEPOINTS_TRANSITIONS_H_

#include "collector/abi.h"
#include "runtime/base/address.h"

namespace tenure {

// Puts the thread in managed code, and returns the exit frame that it had.
Word becomeManaged();

// From now on another thread may collect, and walk this one's stack from `exitFrame`.
void becomeNative(Word exitFrame);

// Takes the thread's innermost calls into managed code off its list, until `kept` is first. The
// thread must be in managed code.
void abandonEntriesUpTo(const TenureEntry *kept);

// Gives the thread the state that it had in the frame whose stack pointer is `target`.
void abandonFramesBelow(Word target);

}  // namespace tenure

#endif  // TENURE_RUNTIME_THREADS_SAFEPOINTS_TRANSITIONS_H_
