// The threads that run managed code, and stopping them.
//
// A thread is in managed code while its `exit_frame` is zero, and only then does it touch the heap.
// One lock guards the heap and the list of threads, and a collection holds it throughout. The
// collecting thread sets every `stop_requested`, and waits until it has seen each other thread
// outside managed code. A thread that comes back clears its `exit_frame`, then reads its
// `stop_requested`, and if that is set waits for the lock. A poll reads it too, and leaves managed
// code while it waits.
//
// Those two sides each store and then load, which needs a fence on both. Returns from native calls
// are frequent and have none: the collecting thread runs one on their behalf, through membarrier.
// It can do without that if all others wait for the lock, since none of those can go on.
//
// Boehm's collector stops threads itself, and boehm/world.cc has what the services use of this.

#ifndef TENURE_RUNTIME_THREADS_WORLD_H_
#define TENURE_RUNTIME_THREADS_WORLD_H_

#include <atomic>

#include "collector/abi.h"
#include "runtime/base/address.h"
#include "runtime/base/keep_errno.h"
#include "runtime/base/mutex.h"
#include "runtime/base/vector.h"
#include "runtime/roots/blocks.h"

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

// A signal handler that is running. It lives in that one's frame, and signals.cc has the protocol.
struct Interruption {
  Interruption *outer;
  StackTop interrupted;
  StackTop outermost;  // What a collection takes for the thread's state.
  Range frames;        // The handler's own.
  bool isInRuntime;    // Whether it has interrupted a critical section.
};

// The runtime's side of a thread that has entered managed code.
struct Mutator {
  TenureThread *thread = nullptr;
  StackTop stopped = {};  // Valid while `isStopped`.
  std::atomic<bool> isStopped = false;
  std::atomic<Interruption *> interruption = nullptr;  // The innermost.
  std::atomic<unsigned> interruptionChanges = 0;
  TenureEntry *entryAtJump = nullptr;  // Its innermost, when it last made a longjmp or the like.
  bool holdsLock = false;              // Through a WorldLock.
  bool isInVfork = false;              // It holds the world's lock, and so does its child.
  std::atomic<bool> waitsForLock = false;  // Set only once its `exit_frame` is.
  Vector<TenureGlobalRoot> threadLocalRoots;
  size_t epochSeen = 0;  // The threadLocalEpoch that those are right for.
  Vector<HeldRoot> held;
  Word handlerFrame = 0;  // Of the allocation whose out-of-memory handler is running.

  bool isExiting = false;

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

// Calls visit(Word &slot). For a thread-local, `root` must have one thread's address.
template <typename Visit>
void forEachSlotOf(const TenureGlobalRoot &root, Visit &&visit) {
  for (size_t index = 0; index < root.count; ++index) {
    visit(*wordsAt(addressOf(root.address) + index * root.stride));
  }
}

// For the thread-locals of a thread that leaves, which a later destructor would find stale.
inline void clearRoots(const Vector<TenureGlobalRoot> &roots) {
  for (const TenureGlobalRoot &root : roots) forEachSlotOf(root, [](Word &slot) { slot = 0; });
}

// The calling thread's. Its `thread` is null until it has joined.
Mutator &currentMutator();

inline bool isInSignalHandler() {
  return currentMutator().interruption.load(std::memory_order_relaxed) != nullptr;
}

// Guards the tables of handles, weak references and the like. No thread stops for a collection
// while it holds this, and a collection holds it once all have stopped.
extern Mutex tableMutex;

// For a change to a table outside a collection.
struct TableLock {
  KeepErrno keepErrno;
  MutexLock lock{tableMutex};
};

// Holds the lock. While the thread waits for it, another may collect, or load managed code. The
// thread-locals of that code are roots once this is constructed. The thread cannot be cancelled
// meanwhile.
class WorldLock {
 public:
  // `frame` is the frame pointer of the runtime function that the program called. It is needed only
  // if the caller is managed code.
  explicit WorldLock(const void *frame);
  ~WorldLock();

  // Where a walk of this thread's stack starts.
  Word frame() const { return frame_; }

 private:
  KeepErrno keepErrno_;
  Word frame_;
  [[maybe_unused]] int cancelState_ = 0;
};

// Keeps every other thread out of managed code for its lifetime.
class StoppedWorld {
 public:
  explicit StoppedWorld(const WorldLock &lock);
  ~StoppedWorld();

 private:
  DeferredFrees deferredFrees_;  // Threads in native code run on, and may free blocks.
};

// Has each thread find its copies of a new image's thread-locals before it uses them.
void announceImage(const WorldLock &lock, const TenureImage &image);

// After this, no collection reads the image.
void withdrawImage(const WorldLock &lock, const TenureImage &image);

// Zero until the first image, and greater after each one with thread-locals. It needs no lock.
size_t threadLocalEpoch();

// These need the lock.
const Vector<Mutator *> &mutators();
void addCurrentMutator();
void removeMutator(Mutator &mutator);

// Takes back the memory that the calling thread, or a stopped one, was given and has not allocated.
// Returns its size.
size_t retireBuffer(TenureThread &thread);

// The same for every thread. The world must be stopped.
size_t retireAllocationBuffers();

}  // namespace tenure

#endif  // TENURE_RUNTIME_THREADS_WORLD_H_
