// Moving a thread between native and managed code. safepoints.h has the protocol.

#include "runtime/threads/safepoints/safepoints.h"

#include <pthread.h>
#include <unwind.h>

#include <atomic>

#include "collector/abi.h"
#include "runtime/base/assertions.h"
#include "runtime/base/fatal.h"
#include "runtime/object/globals.h"
#include "runtime/threads/safepoints/handshake.h"
#include "runtime/threads/safepoints/signals.h"
#include "runtime/threads/safepoints/stacks.h"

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
  kSafepoints.becomeManaged();
  tenure_thread.entry = nullptr;
  kSafepoints.becomeNative(TENURE_NO_MANAGED_FRAMES);
  if (currentMutator.putsOffLeaving(exitKey)) return;
  WorldLock lock(nullptr);
  clearRoots(currentMutator.threadLocalRoots);
  removeMutator(currentMutator);
}

void watchForThreadExit() {
  static bool hasKey = false;
  if (&pthread_key_create == nullptr) return;
  if (!std::exchange(hasKey, true) && pthread_key_create(&exitKey, onThreadExit) != 0) {
    fatal("the process has no thread-specific key left");
  }
  pthread_setspecific(exitKey, &currentMutator);
}

// It and tenure_park are out of line, so that the usual entry saves no registers for them.
[[gnu::noinline]] void join() {
  WorldLock lock(nullptr);
  if (currentMutator.thread) return;
  watchForThreadExit();
  addCurrentMutator();
}

// In the place of an entry's frame, once no collection walks the frames under it.
constexpr Word kAbandoned = 0;

// The state of a thread that jumps to `target` from `top`.
StackTop topAt(Word target, StackTop top) {
  Word own = addressOf(__builtin_frame_address(0));
  if (own <= target && target <= top.exitFrame) return top;
  // The entries may lie on several stacks, so their order says nothing of their addresses.
  for (StackTop each = top; each.entry; each = {each.entry->exit_frame, each.entry->outer}) {
    if ((each.exitFrame ? each.exitFrame : own) < target && target <= each.entry->frame)
      return {0, each.entry};
  }
  while (top.entry && top.entry->frame < target) top = {top.entry->exit_frame, top.entry->outer};
  return top;
}

void pushEntry(TenureEntry *entry, Word frame) {
  Word exitFrame = kSafepoints.becomeManaged();
  *entry = {tenure_thread.entry, exitFrame, frame};
  tenure_thread.entry = entry;
}

}  // namespace

void joinIfNeeded() {
  if (currentMutator.epochSeen != threadLocalEpoch()) [[unlikely]] {
    join();
  }
}

void Safepoints::enter(TenureEntry *entry, Word frame) const { tenure_enter(entry, frame); }
void Safepoints::leave() const { tenure_leave(); }

Word Safepoints::becomeManaged() const {
  Word frame = std::atomic_ref(tenure_thread.exit_frame).load(std::memory_order_relaxed);
  if (frame != 0 && Handshake::mustParkOnReturn(tenure_thread)) tenure_park(frame);
  return frame;
}

void Safepoints::becomeNative(Word exitFrame) const {
  TENURE_ASSERT(tenure_thread.exit_frame == 0);
  Handshake::leave(tenure_thread, exitFrame);
}

void abandonEntriesUpTo(const TenureEntry *kept) {
  TENURE_ASSERT(tenure_thread.exit_frame == 0);
  for (TenureEntry *&entry = tenure_thread.entry; entry != kept; entry = entry->outer)
    entry->frame = kAbandoned;
}

void Safepoints::abandonFramesBelow(Word target) const {
  leaveSignalHandlersFor(target);
  Mutator &self = currentMutator;
  self.abandonCallsBelow(target);
  resumeOwnStackFor(target);
  if (!tenure_thread.entry) return;

  StackTop top = topAt(target, {becomeManaged(), tenure_thread.entry});
  abandonEntriesUpTo(top.entry);
  self.entryAtJump = top.entry;
  if (top.exitFrame != 0) becomeNative(top.exitFrame);
}

}  // namespace tenure

using namespace tenure;

void tenure_enter(TenureEntry *entry, uintptr_t frame) {
  if (isInSignalHandler()) [[unlikely]] {
    leaveHandlerOrRefuse(entry->function);
  }
  joinIfNeeded();
  pushEntry(entry, frame);
}

void tenure_enter_plain(TenureEntry *entry, uintptr_t frame) {
  isInSignalHandler() ? pushEntry(entry, frame) : tenure_enter(entry, frame);
}

void tenure_leave() {
  TENURE_ASSERT(tenure_thread.entry);
  TenureEntry *entry = tenure_thread.entry;
  tenure_thread.entry = entry->outer;
  kSafepoints.becomeNative(entry->exit_frame);
}

// A signal handler does not wait: the collection may be waiting for the code that it interrupted.
[[gnu::noinline]] void tenure_park(uintptr_t frame) {
  if (!isInSignalHandler()) WorldLock lock(wordsAt(frame));
}

void tenure_poll() {
  if (isInSignalHandler()) return;
  PollWork *work = takeWorkAtPoll();
  WorldLock lock(__builtin_frame_address(0));
  if (work) work(lock);
}

void tenure_resume(TenureEntry *entry) {
  kSafepoints.becomeManaged();
  // They differ after a jump from another stack, or one that the runtime has not seen.
  if (entry != tenure_thread.entry && (entry->frame == kAbandoned || isSuspended(entry)))
    reportLostFrames();
  tenure_thread.entry = entry;
}

int tenure_entry_personality(int /*version*/, int actions) {
  if (actions & _UA_CLEANUP_PHASE) tenure_leave();
  return _URC_CONTINUE_UNWIND;
}

// The thread is managed again before the unwinder frees the frames that a collection may be
// walking, so a landing pad in managed code has nothing to do.
int tenure_exit_personality(int /*version*/, int actions) {
  if (actions & _UA_CLEANUP_PHASE) kSafepoints.becomeManaged();
  return _URC_CONTINUE_UNWIND;
}
