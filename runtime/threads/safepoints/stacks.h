// Stacks that the program switches itself.

#ifndef TENURE_RUNTIME_THREADS_SAFEPOINTS_STACKS_H_
#define TENURE_RUNTIME_THREADS_SAFEPOINTS_STACKS_H_

#include "runtime/tenure.h"
#include "runtime/threads/world.h"

// A thread's own fields while it is suspended. Otherwise there are no frames.
struct TenureStack {
  tenure::Word exitFrame;
  TenureEntry *entry;
  size_t index;  // In programStacks().

  // The thread that suspended it last, and its place in the list of that one's stacks.
  std::atomic<tenure::Mutator *> owner;
  TenureStack *next, *previous;

  bool isYoung;  // Whether it is in youngStacks(). That lasts while it is free, too.
};

namespace tenure {

// These need the world's lock.
const Vector<TenureStack *> &programStacks();

// Those that a minor collection must read. Suspending a stack adds it. Some may be free by now.
Vector<TenureStack *> &youngStacks();

// No other thread may resume them, and their memory may be used again.
void abandonStacksOf(Mutator &mutator);

// Whether `entry` is in the frames of a stack that is suspended.
bool isSuspended(const TenureEntry *entry);

// For managed frames that run again after the runtime took them to be gone, or to be suspended.
[[noreturn]] void reportLostFrames();

}  // namespace tenure

#endif  // TENURE_RUNTIME_THREADS_SAFEPOINTS_STACKS_H_
