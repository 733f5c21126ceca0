#include "runtime/collectors/boehm/roots.h"

#include "runtime/collectors/boehm/heap.h"
#include "runtime/collectors/boehm/library.h"
#include "runtime/collectors/boehm/stand_ins.h"
#include "runtime/collectors/boehm/threads.h"
#include "runtime/platform/cautious_reader.h"
#include "runtime/roots/blocks.h"
#include "runtime/roots/images.h"
#include "runtime/roots/lent_roots.h"
#include "runtime/roots/pins.h"

// Null unless the program has AddressSanitizer.
extern "C" [[gnu::weak]] void *findFakeFrame(void *fakeStack, void *address, void **start,
                                             void **end) asm("__asan_addr_is_in_fake_stack");

namespace tenure::boehm {
namespace {

GC_push_other_roots_proc pushThreadStacks;

void push(Word value) {
  if (Word address = candidateIn(value)) GC_push_all_eager(&address, &address + 1);
}

std::span<const Word> wordsIn(Range range) {
  Word start = alignUp(range.start, kWordSize);
  return {wordsAt(start), start < range.end() ? (range.end() - start) / kWordSize : 0};
}

// AddressSanitizer moves locals to a frame on its fake stack, which the real frame points to.
void pushFromFrame(Word value, void *fakeStack) {
  push(value);
  void *start, *end;
  if (fakeStack && findFakeFrame(fakeStack, wordsAt(value), &start, &end)) {
    std::ranges::for_each(wordsIn(Range::between(addressOf(start), addressOf(end))), push);
  }
}

// The program may have unmapped them.
void pushCautiously(CautiousReader &memory, Range frames, void *fakeStack) {
  for (Word address = alignUp(frames.start, kWordSize); address < frames.end();
       address += kWordSize) {
    std::optional<Word> value = memory.read(address);
    if (!value) return;
    pushFromFrame(*value, fakeStack);
  }
}

// As in a cell, any word may be a raw pointer.
void pushBlock(Object block, void * /*context*/) {
  Word end = block.layout().element_size >= kWordSize ? block.cell().end() : block.tail();
  std::ranges::for_each(wordsIn(Range::between(block.address(), end)), push);
}

// A thread may be on its way back into tenure_suspend, from a coroutine that has just ended. Its
// `top` is still that one's. Returns where the suspended frames start, or else zero.
Word endOfSwitch(const Thread &thread, Word pointer) {
  constexpr size_t kMaxSwitchFrames = 16 * kKiB;  // With a signal's.
  for (const TenureStack *stack : stacks) {
    Range below = Range::between(pointer, stack->frames.start);
    if (below.size < kMaxSwitchFrames && !below.contains(thread.top)) return below.end();
  }
  return 0;
}

// `start` is the thread's stack pointer. Its registers are saved above that.
void pushThread(const Thread &thread, Word start) {
  for (void *cell : thread.freeCells) push(addressOf(cell));
  for (const TenureGlobalRoot &root : thread.threadLocalRoots) forEachSlotOf(root, push);

  if (thread.ownStack.contains(start)) {
    for (Word value : wordsIn(Range::between(start, thread.ownStack.end())))
      pushFromFrame(value, thread.fakeStack);
    return;
  }
  if (thread.top == 0) return;
  Word end = endOfSwitch(thread, start);
  bool isBelowTop = thread.top != thread.ownStack.end() && start < thread.top;
  if (end == 0 && !isBelowTop) reportUnknownStack();
  // Those suspended frames may be what is left of an earlier coroutine on the same stack.
  constexpr size_t kMaxStackSize = 64 * kMiB;
  if (end == 0 || (isBelowTop && thread.top - start < kMaxStackSize)) end = thread.top;
  CautiousReader memory;
  pushCautiously(memory, Range::between(start, end), thread.fakeStack);
}

// The collector calls this before it reads a thread's stack, from `*pointer` up to the bottom that
// it knows. Unless the program tells it of others, that is the bottom of the thread's own stack.
void onThreadStack(void **pointer, void *id) {
  const Word *found = threads.find(addressOf(id));
  if (found) pushThread(threadAt(*found), addressOf(*pointer));
  if (GC_sp_corrector_proc hook = programHooks.correctStackPointer) hook(pointer, id);
  if (!found || programHooks.setsStackBottoms) return;
  Range own = threadAt(*found).ownStack;
  if (!own.contains(addressOf(*pointer))) *pointer = wordsAt(own.end() - kWordSize);
}

void pushRoots() {
  __builtin_unwind_init();
  noteFakeStack();
  pushThreadStacks();
  if (GC_push_other_roots_proc hook = programHooks.pushRoots) hook();
  CautiousReader memory;
  for (const TenureStack *stack : stacks) {
    if (stack->thread && memory.read(stack->stampAt) == stack->stamp)
      pushCautiously(memory, stack->frames, stack->fakeStack);
  }
  for (const LentRoot &root : lentRoots()) std::ranges::for_each(wordsIn(root.memory), push);
  for (const TenureImage *image : scannedImages) {
    for (const TenureGlobalRoot &root : globalRoots(*image)) {
      if (!root.is_thread_local) forEachSlotOf(root, push);
    }
  }
  forEachRootBlock(pushBlock, nullptr);
  pinCounts().forEach([](Word address) { push(address); });
}

}  // namespace

void addRoots() {
  pushThreadStacks = TENURE_BOEHMS_OWN(GC_get_push_other_roots)();
  TENURE_BOEHMS_OWN(GC_set_push_other_roots)(pushRoots);
  TENURE_BOEHMS_OWN(GC_set_sp_corrector)(onThreadStack);
  if (!TENURE_BOEHMS_OWN(GC_get_sp_corrector)())
    fatal("this build of Boehm's collector has no GC_set_sp_corrector");
}

}  // namespace tenure::boehm
