// Stacks that the program switches itself.

#ifndef TENURE_RUNTIME_THREADS_SAFEPOINTS_STACKS_H_
#define TENURE_RUNTIME_THREADS_SAFEPOINTS_STACKS_H_

#include "runtime/tenure.h"
#include "runtime/threads/world.h"

struct TenureStack {
  // A thread's own fields while it is suspended. Otherwise there are no frames.
  tenure::Word exitFrame;
  TenureEntry *entry;
  size_t entryCount;

  // Its first word and the one at `upperStamp` hold `stamp`, for as long as the program has not
  // used that memory again.
  tenure::Range frames;
  tenure::Word upperStamp;
  tenure::Word stamp;

  // The thread whose own stack this is, if any. Only that memory is sure to last.
  std::atomic<tenure::Mutator *> owner;

  size_t index;  // In programStacks().
  bool isYoung;  // Whether it is in youngStacks(). That lasts while it is free, too.
};

namespace tenure {

// These need the world's lock.
const Vector<TenureStack *> &programStacks();

// Those that a minor collection must read. Suspending a stack adds it. Some may be free by now.
Vector<TenureStack *> &youngStacks();

// It can no longer be resumed.
void dropFrames(TenureStack &stack);

// For a thread that ends: its own stack may be used again.
void abandonOwnStack(Mutator &mutator);

// For a jump to `target`: if that is in the thread's own stack, which it has left, the stack runs
// again.
void resumeOwnStackFor(Word target);

// Whether `entry` is in the frames of a stack that is suspended.
bool isSuspended(const TenureEntry *entry);

// For managed frames that run again after the runtime took them to be gone, or to be suspended.
[[noreturn]] void reportLostFrames();

}  // namespace tenure

#endif  // TENURE_RUNTIME_THREADS_SAFEPOINTS_STACKS_H_
