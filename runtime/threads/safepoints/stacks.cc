// A stack's frames pass between its thread and its TenureStack while that thread is in managed
// code, so each collection finds them in just one of the two. The two threads may differ: compiled
// code finds its thread anew after each call.

#include "runtime/threads/safepoints/stacks.h"

#include <algorithm>

#include "runtime/base/address_map.h"
#include "runtime/base/assertions.h"
#include "runtime/base/fatal.h"
#include "runtime/platform/no_unwinding.h"
#include "runtime/threads/known_roots.h"
#include "runtime/threads/safepoints/safepoints.h"

namespace tenure {
namespace {

// A change takes both the world's lock and that of the tables.
constinit Vector<TenureStack *> allStacks;
// Freed ones are kept for use again, so that frames which are resumed all the same can tell.
constinit Vector<TenureStack *> freeStacks;
constinit Vector<TenureStack *> allYoungStacks;

// The thread is in managed code, so no collection is reading the flag.
void noteSuspension(TenureStack &stack) {
  if (stack.isYoung) return;
  TableLock lock;
  stack.isYoung = true;
  allYoungStacks.push(&stack);
}

// Nothing is known of a stack's bounds but where its frames are. Those of an entry that seems to
// lie on another stack are left out.
void measure(TenureStack &stack, Word bottom) {
  constexpr size_t kMaxSize = kGiB;
  stack.frames = {bottom, 0};
  stack.upperStamp = bottom;
  stack.entryCount = 0;
  for (TenureEntry *entry = stack.entry; entry; entry = entry->outer, ++stack.entryCount) {
    if (entry->frame - stack.frames.end() >= kMaxSize) continue;
    stack.frames.size = entry->frame - bottom;
    stack.upperStamp = addressOf(static_cast<void *>(&entry->function));  // Only entering reads it.
  }
}

void setAside(TenureStack &stack, volatile Word &stamp) {
  Mutator &self = currentMutator;
  self.entryAtJump = nullptr;
  if (stack.entry) fatal("tenure_suspend is given a TenureStack that is suspended already");
  Word bottom = addressOf(const_cast<Word *>(&stamp));
  bool isOwn = !self.hasInnerStacks && !self.ownSuspended.load(std::memory_order_relaxed) &&
               self.ownStack().contains(bottom);
  Word exitFrame = kSafepoints.becomeManaged();
  if (exitFrame == 0) fatal("tenure_suspend may collect, so its call cannot be a leaf");
  noteSuspension(stack);
  stack.exitFrame = exitFrame;
  stack.entry = std::exchange(tenure_thread.entry, nullptr);
  measure(stack, bottom);
  stamp = *wordsAt(stack.upperStamp) = stack.stamp = scramble(stack.stamp + addressOf(&stack));
  if (isOwn) {
    stack.owner.store(&self, std::memory_order_relaxed);
    self.ownSuspended.store(&stack, std::memory_order_relaxed);
  }
  kSafepoints.becomeNative(TENURE_NO_MANAGED_FRAMES);
}

// The thread is in managed code. Returns the exit frame.
Word takeFrames(TenureStack &stack) {
  abandonEntriesUpTo(nullptr);
  tenure_thread.entry = stack.entry;
  Word exitFrame = stack.exitFrame;
  dropFrames(stack);
  return exitFrame;
}

// Out of line, since the compiler takes a thread-local's address to last for a whole function.
[[gnu::noinline]] void resume(TenureStack &stack, Word stamp) {
  joinIfNeeded();
  // A coroutine may end with a jump.
  if (tenure_thread.entry && tenure_thread.entry != currentMutator.entryAtJump)
    fatal("a stack with managed frames was left without swapcontext or tenure_suspend");
  kSafepoints.becomeManaged();
  if (!stack.entry || stack.stamp != stamp || *wordsAt(stack.upperStamp) != stamp) {
    fatal(
        "a suspended stack is resumed after tenure_free_stack, for a second time, or after its "
        "memory was used again; give each fiber a stack of its own, and do not copy it");
  }
  kSafepoints.becomeNative(takeFrames(stack));
}

}  // namespace

Vector<TenureStack *> &youngStacks() {
  TENURE_ASSERT(hasStoppedWorld());
  return allYoungStacks;
}

const Vector<TenureStack *> &programStacks() {
  TENURE_ASSERT(currentMutator.holdsLock);
  return allStacks;
}

void dropFrames(TenureStack &stack) {
  if (Mutator *owner = stack.owner.load(std::memory_order_relaxed)) {
    owner->ownSuspended.store(nullptr, std::memory_order_relaxed);
    stack.owner.store(nullptr, std::memory_order_relaxed);
  }
  stack.exitFrame = TENURE_NO_MANAGED_FRAMES;
  stack.entry = nullptr;
  stack.frames = {};
}

void abandonOwnStack(Mutator &mutator) {
  TENURE_ASSERT(currentMutator.holdsLock);
  if (TenureStack *own = mutator.ownSuspended.load(std::memory_order_relaxed)) dropFrames(*own);
}

void resumeOwnStackFor(Word target) {
  TenureStack *own = currentMutator.ownSuspended.load(std::memory_order_relaxed);
  // A target inside the suspension returns from it in the usual way.
  if (!own || target <= own->frames.start) return;
  // A coroutine's stack may lie in a frame of that one.
  Word here = addressOf(__builtin_frame_address(0));
  if (!currentMutator.ownStack().contains(target) || (own->frames.start < here && here < target))
    return;
  kSafepoints.becomeManaged();
  kSafepoints.becomeNative(takeFrames(*own));
}

bool isSuspended(const TenureEntry *entry) {
  TableLock lock;
  return std::ranges::any_of(allStacks, [&](const TenureStack *stack) {
    return stack->frames.contains(addressOf(entry));
  });
}

void reportLostFrames() {
  fatal(
      "a jump has gone back to managed frames whose stack was left; leave a stack through "
      "tenure_suspend, and call tenure_free_stack before you jump into it");
}

// A signal handler or a leaf has no frame from which the managed ones could be found.
bool Safepoints::canSuspend() const {
  return tenure_thread.entry && tenure_thread.exit_frame != 0 && !isInSignalHandler();
}

TenureStack *Safepoints::newStack(const void *frame) const {
  WorldLock lock(frame);
  TableLock listLock;
  TenureStack *stack = freeStacks.empty() ? allocateZeroed<TenureStack>() : freeStacks.pop();
  stack->exitFrame = TENURE_NO_MANAGED_FRAMES;
  stack->index = allStacks.size();
  allStacks.push(stack);
  return stack;
}

[[gnu::noinline]] void Safepoints::suspend(TenureStack *stack, void (*leave)(void *),
                                           void *context) const {
  TENURE_REFUSE_UNWINDING();
  // Such a stack has no roots, and its thread may not have joined.
  if (!tenure_thread.entry) return leave(context);
  volatile Word stamp = 0;
  setAside(*stack, stamp);
  leave(context);
  resume(*stack, stamp);
}

void Safepoints::freeStack(const void *frame, TenureStack *stack) const {
  WorldLock lock(frame);
  TableLock listLock;
  allStacks.back()->index = stack->index;
  allStacks.removeUnordered(&allStacks[stack->index]);
  dropFrames(*stack);
  freeStacks.push(stack);
  for (Mutator *mutator : mutators()) forgetRanges(mutator->knownRoots);
}

}  // namespace tenure
