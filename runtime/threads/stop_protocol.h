// How threads are stopped for a collection, as far as the rest of the runtime can tell.
//
// There are two ways, and each collector chooses one:
//
//   Safepoints           A thread stops itself, at a poll or on its way back from native code.
//                        Native code runs on. The collector asks with a StoppedWorld.
//                        threads/safepoints/safepoints.h
//   boehm::StopSignals   Boehm's library interrupts every thread with a signal, at any instruction,
//                        whenever it decides to collect. collectors/boehm/stop_signals.h
//
// The way decides what a thread must record when it enters managed code, jumps, forks, handles a
// signal or switches stacks. Code that serves every collector reports those events here. Compiled
// code does not: it is built for one way, and calls that one's functions of collector/abi.h.

#ifndef TENURE_RUNTIME_THREADS_STOP_PROTOCOL_H_
#define TENURE_RUNTIME_THREADS_STOP_PROTOCOL_H_

#include <csignal>
#include "collector/abi.h"
#include "runtime/base/address.h"
#include "runtime/tenure.h"

namespace tenure {

class WorldLock;

// One that takes only the number ignores the other arguments.
using SignalHandler = void(int, siginfo_t *, void *);

class StopProtocol {
 public:
  // For WorldLock. The first also disables cancellation, and returns WorldLock::frame.
  virtual Word lockWorld(const void *frame, int &cancelStateBefore) const = 0;
  virtual void unlockWorld() const = 0;

  // These bracket a call from the runtime's own native code into managed code.
  virtual void enter(TenureEntry *entry, Word frame) const = 0;
  virtual void leave() const = 0;

  // Puts the thread in managed code, and returns the exit frame that it had.
  virtual Word becomeManaged() const = 0;

  // From now on another thread may collect, and walk this one's stack from `exitFrame`.
  virtual void becomeNative(Word exitFrame) const = 0;

  // Gives the thread the state that it had in the frame whose stack pointer is `target`.
  virtual void abandonFramesBelow(Word target) const = 0;

  // Has each thread find its copies of a new image's thread-locals before it uses them.
  virtual void announceImage(const WorldLock &lock, const TenureImage &image) const = 0;

  // After this, no collection reads the image.
  virtual void withdrawImage(const WorldLock &lock, const TenureImage &image) const = 0;

  // From now on the child of a fork has a heap that it can use.
  virtual void watchForForks() const = 0;

  // Changes an action that has a handler, before it is installed. Returns false if that handler is
  // the collector's own, which runs by itself.
  virtual bool adaptAction(int signal, struct sigaction &action) const = 0;

  // Runs one of the program's handlers.
  virtual void runHandler(SignalHandler *handler, int signal, siginfo_t *info,
                          ucontext_t *context) const = 0;

  // Whether the thread has managed frames that `suspend` could take now.
  virtual bool canSuspend() const = 0;

  // tenure_new_stack, tenure_suspend and tenure_free_stack. `frame` is as for a WorldLock.
  virtual TenureStack *newStack(const void *frame) const = 0;
  virtual void suspend(TenureStack *stack, void (*leave)(void *), void *context) const = 0;
  virtual void freeStack(const void *frame, TenureStack *stack) const = 0;

 protected:
  ~StopProtocol() = default;
};

// The collector's choice. It is defined beside tryToAllocate, so calls there are direct.
extern const StopProtocol &stopProtocol;

}  // namespace tenure

#endif  // TENURE_RUNTIME_THREADS_STOP_PROTOCOL_H_
