// Stopping threads at safepoints.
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
// handshake.h has each of these steps.

#ifndef TENURE_RUNTIME_THREADS_SAFEPOINTS_SAFEPOINTS_H_
#define TENURE_RUNTIME_THREADS_SAFEPOINTS_SAFEPOINTS_H_

#include "runtime/threads/stop_protocol.h"
#include "runtime/threads/world.h"

namespace tenure {

// Its functions are in the files beside this one, by subject.
class Safepoints final : public StopProtocol {
 public:
  Word lockWorld(const void *frame, int &cancelStateBefore) const override;
  void unlockWorld() const override;
  void enter(TenureEntry *entry, Word frame) const override;
  void leave() const override;
  Word becomeManaged() const override;
  void becomeNative(Word exitFrame) const override;
  void abandonFramesBelow(Word target) const override;
  void announceImage(const WorldLock &lock, const TenureImage &image) const override;
  void withdrawImage(const WorldLock &lock, const TenureImage &image) const override;
  void watchForForks() const override;
  bool adaptAction(int signal, struct sigaction &action) const override;
  void runHandler(SignalHandler *handler, int signal, siginfo_t *info,
                  ucontext_t *context) const override;
  bool canSuspend() const override;
  TenureStack *newStack(const void *frame) const override;
  void suspend(TenureStack *stack, void (*leave)(void *), void *context) const override;
  void freeStack(const void *frame, TenureStack *stack) const override;
};

inline constexpr Safepoints kSafepoints;

// Keeps every other thread out of managed code for its lifetime, and holds `tableMutex`.
class StoppedWorld {
 public:
  explicit StoppedWorld(const WorldLock &lock);
  StoppedWorld(const StoppedWorld &) = delete;
  ~StoppedWorld();
};

// Stops the other threads from a leaf function, which cannot wait for a collection, and calls
// `look` under the world's lock. That may move nothing. It is not called if another thread is
// stopping the world, or if one does not stop, as when it spins until the caller goes on.
enum class Glance { kTaken, kBusy, kStuck };
Glance glanceAtWorld(void (*look)(void *), void *context);

// For `look`: retireAllocationBuffers, with the size left for the next collection to count.
void endAllocationBuffers();

// Whether the calling thread has a StoppedWorld.
bool hasStoppedWorld();

// Takes the thread's innermost calls into managed code off its list, until `kept` is first. The
// thread must be in managed code.
void abandonEntriesUpTo(const TenureEntry *kept);

// Makes the collector aware of the calling thread, and of its copies of each image's thread-locals.
void joinIfNeeded();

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

#endif  // TENURE_RUNTIME_THREADS_SAFEPOINTS_SAFEPOINTS_H_
