// The runtime's record of each thread, and the world's lock. Both serve either way of stopping
// threads, which stop_protocol.h describes.

#ifndef TENURE_RUNTIME_THREADS_WORLD_H_
#define TENURE_RUNTIME_THREADS_WORLD_H_

#include <atomic>
#include <optional>

#include <pthread.h>
#include <utility>
#include "collector/abi.h"
#include "runtime/base/address.h"
#include "runtime/base/keep_errno.h"
#include "runtime/base/vector.h"
#include "runtime/platform/stack_bounds.h"
#include "runtime/threads/locks.h"
#include "runtime/threads/stop_protocol.h"

namespace tenure {

// A reference that a function of the runtime needs after it has allocated.
struct HeldRoot {
  Word frame;
  Word value;
};

// Where a walk of a thread's managed frames starts. There is none while `exitFrame` is zero.
struct StackTop {
  Word exitFrame;
  TenureEntry *entry;
};

// A signal handler that is running. It lives in that one's frame, and safepoints/signals.cc has the
// protocol.
struct Interruption {
  Interruption *outer;
  StackTop interrupted;
  StackTop outermost;  // What a collection takes for the thread's state.
  Range frames;        // The handler's own.
  bool isInRuntime;    // Whether it has interrupted a critical section.
};

// The runtime's side of a thread that has entered managed code.
struct Mutator {
  Vector<HeldRoot> held;
  Word handlerFrame = 0;   // Of the allocation whose out-of-memory handler is running.
  bool holdsLock = false;  // Through a WorldLock.
  bool isExiting = false;
  bool hasInnerStacks = false;  // Whether it has started a coroutine in a frame of its own stack.
  std::optional<Range> stackBounds;

  // Only Safepoints sets the rest.
  TenureThread *thread = nullptr;  // Null until it has joined.
  pthread_t id = {};
  TenureRange *knownRoots = nullptr;
  StackTop stopped = {};  // Valid while `isStopped`.
  std::atomic<bool> isStopped = false;
  std::atomic<Interruption *> interruption = nullptr;  // The innermost.
  std::atomic<unsigned> interruptionChanges = 0;
  TenureEntry *entryAtJump = nullptr;  // Its innermost, when it last made a longjmp or the like.
  bool isInVfork = false;              // It holds the world's lock, and so does its child.
  std::atomic<bool> waitsForLock = false;  // Set only once its `exit_frame` is.
  Vector<TenureGlobalRoot> threadLocalRoots;
  Vector<Word> storeLog;  // For the collector's barrier. It does not grow.
  std::atomic<TenureStack *> ownSuspended = nullptr;  // While it is away from its own stack.
  size_t epochSeen = 0;  // The threadLocalEpoch that those are right for.

  // These two are for the calling thread's.
  Range ownStack() {
    if (!stackBounds) stackBounds = stackBoundsOf(pthread_self());
    return *stackBounds;
  }
  void noteSwitch(Range newStack) {
    hasInnerStacks |= newStack.size != 0 && ownStack().contains(newStack.start);
  }

  // For the destructor of the runtime's `key`. Those of the program's own keys may come after it,
  // and read thread-locals. So the first call asks for a second.
  bool putsOffLeaving(pthread_key_t key) {
    return !std::exchange(isExiting, true) && pthread_setspecific(key, this) == 0;
  }

  // For a longjmp to the frame whose stack pointer is `target`.
  void abandonCallsBelow(Word target) {
    while (!held.empty() && held.back().frame < target) held.pop();
    if (handlerFrame < target) handlerFrame = 0;
  }
};

[[gnu::tls_model("initial-exec")]] extern constinit thread_local Mutator currentMutator;

inline bool isInSignalHandler() {
  return currentMutator.interruption.load(std::memory_order_relaxed) != nullptr;
}

// Holds the world's lock. While the thread waits for it, another may collect, or load managed code.
// The thread-locals of that code are roots once this is constructed. The thread cannot be cancelled
// meanwhile.
class WorldLock {
 public:
  // `frame` is the frame pointer of the runtime function that the program called. It is needed only
  // if the caller is managed code.
  explicit WorldLock(const void *frame) : frame_(stopProtocol.lockWorld(frame, cancelState_)) {}
  WorldLock(const WorldLock &) = delete;
  ~WorldLock() {
    stopProtocol.unlockWorld();
    pthread_setcancelstate(cancelState_, nullptr);
  }

  // Where a walk of this thread's stack starts.
  Word frame() const { return frame_; }

 private:
  KeepErrno keepErrno_;
  int cancelState_ = 0;
  Word frame_;
};

// What a collector may need to be told. Each is called under the world's lock.
struct CollectorHooks {
  // Ends any thread of its own that reads the heap: before a fork, before the images change, and
  // before the program's last thread ends.
  void (*endBackgroundWork)() = [] {};

  // For a thread that ends.
  void (*emptyStoreLog)(Vector<Word> &log) = [](Vector<Word> &) {};
};
extern constinit CollectorHooks collectorHooks;

using PollWork = void(const WorldLock &);

// Has the calling thread's next poll call `work`, for a leaf function that cannot collect. The
// request lapses if the thread takes the world's lock first.
void requestWorkAtPoll(PollWork *work);

// Takes that request back. Null if there is none.
PollWork *takeWorkAtPoll();

}  // namespace tenure

#endif  // TENURE_RUNTIME_THREADS_WORLD_H_
