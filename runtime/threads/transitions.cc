// world.h has the protocol.

#include "runtime/threads/transitions.h"

#include <pthread.h>
#include <unwind.h>

#include <atomic>

#include "collector/abi.h"
#include "runtime/threads/world.h"

// Before glibc 2.34 these are in libpthread. A program without that library has no other threads,
// and should not need it.
#pragma weak pthread_key_create
#pragma weak pthread_setspecific

namespace tenure {
namespace {

pthread_key_t exitKey;

void onThreadExit(void * /*mutator*/) {
  // pthread_exit may have left managed frames behind. They are gone now. A collection may be
  // reading `entry`, unless the thread is in managed code.
  becomeManaged();
  tenure_thread.entry = nullptr;
  becomeNative(TENURE_NO_MANAGED_FRAMES);
  if (currentMutator().putsOffLeaving(exitKey)) return;
  WorldLock lock(nullptr);
  clearRoots(currentMutator().threadLocalRoots);
  removeMutator(currentMutator());
}

void watchForThreadExit() {
  static bool hasKey = false;
  if (&pthread_key_create == nullptr) return;
  if (!std::exchange(hasKey, true) && pthread_key_create(&exitKey, onThreadExit) != 0) {
    fatal("the process has no thread-specific key left");
  }
  pthread_setspecific(exitKey, &currentMutator());
}

// Makes the collector aware of this thread, and of its copies of each image's thread-locals.
void join() {
  WorldLock lock(nullptr);
  if (currentMutator().thread) return;
  watchForThreadExit();
  addCurrentMutator();
}

}  // namespace

Word becomeManaged() {
  std::atomic_ref exitFrame(tenure_thread.exit_frame);
  Word frame = exitFrame.load(std::memory_order_relaxed);
  if (frame == 0) return 0;
  exitFrame.store(0, std::memory_order_relaxed);
  std::atomic_signal_fence(std::memory_order_seq_cst);
  if (std::atomic_ref(tenure_thread.stop_requested).load(std::memory_order_acquire)) {
    tenure_park(frame);
  }
  return frame;
}

void becomeNative(Word exitFrame) {
  std::atomic_ref(tenure_thread.exit_frame).store(exitFrame, std::memory_order_release);
}

void abandonFramesBelow(Word target) {
  Mutator &self = currentMutator();
  if (!self.thread) return;
  Word exitFrame = becomeManaged();
  self.abandonCallsBelow(target);
  TenureEntry *&entry = tenure_thread.entry;
  for (; entry && entry->frame < target; entry = entry->outer) exitFrame = entry->exit_frame;
  // The target is native if the call out of managed code is still there above it.
  if (exitFrame == TENURE_NO_MANAGED_FRAMES || exitFrame >= target) becomeNative(exitFrame);
}

}  // namespace tenure

using namespace tenure;

void tenure_enter(TenureEntry *entry, uintptr_t frame) {
  if (currentMutator().epochSeen != threadLocalEpoch()) [[unlikely]] {
    join();
  }
  Word exitFrame = becomeManaged();
  *entry = {tenure_thread.entry, exitFrame, frame};
  tenure_thread.entry = entry;
}

void tenure_leave() {
  TenureEntry *entry = tenure_thread.entry;
  tenure_thread.entry = entry->outer;
  becomeNative(entry->exit_frame);
}

void tenure_park(uintptr_t frame) { WorldLock lock(wordsAt(frame)); }

void tenure_poll() { WorldLock lock(__builtin_frame_address(0)); }

void tenure_resume(TenureEntry *entry) {
  becomeManaged();
  tenure_thread.entry = entry;
}

int tenure_entry_personality(int /*version*/, int actions) {
  if (actions & _UA_CLEANUP_PHASE) tenure_leave();
  return _URC_CONTINUE_UNWIND;
}

// The thread is managed again before the unwinder frees the frames that a collection may be
// walking, so a landing pad in managed code has nothing to do.
int tenure_exit_personality(int /*version*/, int actions) {
  if (actions & _UA_CLEANUP_PHASE) becomeManaged();
  return _URC_CONTINUE_UNWIND;
}
