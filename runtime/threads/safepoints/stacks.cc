// A stack's frames pass between its thread and its TenureStack while that thread is in managed
// code, so each collection finds them in just one of the two.

#include "runtime/threads/safepoints/stacks.h"

#include <optional>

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

// The compiler takes the address of a thread-local to be the same throughout a function.
[[gnu::noinline]] TenureThread *runningThread() {
  asm volatile("");
  return &tenure_thread;
}

void setOwner(TenureStack &stack, Mutator *owner) {
  if (Mutator *before = stack.owner.exchange(owner, std::memory_order_relaxed)) {
    (stack.previous ? stack.previous->next : before->ownedStacks) = stack.next;
    if (stack.next) stack.next->previous = stack.previous;
  }
  if (!owner) return;
  stack.previous = nullptr;
  stack.next = std::exchange(owner->ownedStacks, &stack);
  if (stack.next) stack.next->previous = &stack;
}

void dropFrames(TenureStack &stack) {
  setOwner(stack, nullptr);
  stack.exitFrame = TENURE_NO_MANAGED_FRAMES;
  stack.entry = nullptr;
}

// The thread is in managed code, so no collection is reading the flag.
void noteSuspension(TenureStack &stack) {
  if (stack.isYoung && stack.owner.load(std::memory_order_relaxed) == &currentMutator) return;
  TableLock lock;
  setOwner(stack, &currentMutator);
  if (!std::exchange(stack.isYoung, true)) allYoungStacks.push(&stack);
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

bool isSuspended(const TenureEntry *entry) {
  TableLock lock;
  for (TenureStack *stack = currentMutator.ownedStacks; stack; stack = stack->next) {
    for (const TenureEntry *each = stack->entry; each; each = each->outer) {
      if (each == entry) return true;
    }
  }
  return false;
}

void reportLostFrames() {
  fatal(
      "a jump has gone back to managed frames whose stack was left; leave a stack through "
      "tenure_suspend, and call tenure_free_stack before you jump into it");
}

// After a fork the world is stopped, which holds the tables' lock.
void abandonStacksOf(Mutator &mutator) {
  TENURE_ASSERT(currentMutator.holdsLock);
  std::optional<TableLock> lock;
  if (!hasStoppedWorld()) lock.emplace();
  while (mutator.ownedStacks) dropFrames(*mutator.ownedStacks);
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
  TenureThread *thread = runningThread();
  // Such a stack has no roots, and its thread may not have joined.
  if (!thread->entry) return leave(context);
  currentMutator.entryAtJump = nullptr;
  if (stack->entry) fatal("tenure_suspend is given a TenureStack that is suspended already");
  stack->exitFrame = becomeManaged();
  if (stack->exitFrame == 0) fatal("tenure_suspend may collect, so its call cannot be a leaf");
  noteSuspension(*stack);
  TenureEntry *entry = stack->entry = std::exchange(thread->entry, nullptr);
  becomeNative(TENURE_NO_MANAGED_FRAMES);
  leave(context);
  if (runningThread() != thread) fatal("a suspended stack is resumed on another thread");
  if (stack->entry != entry)
    fatal("a suspended stack is resumed after tenure_free_stack, or after its thread has ended");
  // A coroutine may end with a jump.
  if (thread->entry && thread->entry != currentMutator.entryAtJump) {
    fatal("a stack with managed frames was left without tenure_suspend");
  }
  becomeManaged();
  abandonEntriesUpTo(nullptr);
  thread->entry = std::exchange(stack->entry, nullptr);
  becomeNative(std::exchange(stack->exitFrame, TENURE_NO_MANAGED_FRAMES));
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
