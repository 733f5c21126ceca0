// Stopping threads as Boehm's collector does: by a signal, in native and managed code alike. So a
// thread has no state to change between the two, and only joins before its first managed code.

#ifndef TENURE_RUNTIME_COLLECTORS_BOEHM_STOP_SIGNALS_H_
#define TENURE_RUNTIME_COLLECTORS_BOEHM_STOP_SIGNALS_H_

#include "runtime/threads/stop_protocol.h"

namespace tenure::boehm {

// signals.cc has the functions for signals, and threads.cc those for images and stacks.
class StopSignals final : public StopProtocol {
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

inline constexpr StopSignals kStopSignals;

}  // namespace tenure::boehm

#endif  // TENURE_RUNTIME_COLLECTORS_BOEHM_STOP_SIGNALS_H_
