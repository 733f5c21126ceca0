// Stacks that the program switches itself.

#ifndef TENURE_RUNTIME_THREADS_SAFEPOINTS_STACKS_H_
#define TENURE_RUNTIME_THREADS_SAFEPOINTS_STACKS_H_

#include "runtime/tenure.h"
#include "runtime/threads/world.h"

// A thread's own fields while it is suspended. Otherwise there are no frames.
struct TenureStack {
  tenure::Word exitFrame;
  TenureEntry *entry;
  const TenureThread *thread;
  size_t index;  // In programStacks().
};

namespace tenure {

// These need the world's lock.
const Vector<TenureStack *> &programStacks();

// No other thread may resume them, and their memory may be used again.
void abandonStacksOf(const TenureThread &thread);

// Whether `entry` is in the frames of a stack that is suspended.
bool isSuspended(const TenureEntry *entry);

// For managed frames that run again after the runtime took them to be gone, or to be suspended.
[[noreturn]] void reportLostFrames();

}  // namespace tenure

#endif  // TENURE_RUNTIME_THREADS_SAFEPOINTS_STACKS_H_
