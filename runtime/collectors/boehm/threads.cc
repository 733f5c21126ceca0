#include "runtime/collectors/boehm/threads.h"

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <memory>
#include <optional>

#include "runtime/base/assertions.h"
#include "runtime/collectors/boehm/heap.h"
#include "runtime/collectors/boehm/library.h"
#include "runtime/collectors/boehm/signals.h"
#include "runtime/collectors/boehm/stand_ins.h"
#include "runtime/collectors/boehm/stop_signals.h"
#include "runtime/platform/no_unwinding.h"
#include "runtime/platform/process.h"
#include "runtime/roots/images.h"

[[gnu::tls_model("initial-exec")]] __thread uintptr_t tenure_known_frames = 0;

// Null unless the program has AddressSanitizer.
extern "C" [[gnu::weak]] void *currentFakeStack() asm("__asan_get_current_fake_stack");

namespace tenure::boehm {

[[gnu::tls_model("initial-exec")]] constinit thread_local Thread ownThread;
constinit AddressMap threads;
constinit Vector<TenureStack *> stacks;
constinit Vector<const TenureImage *> scannedImages;

namespace {

pthread_key_t exitKey;
Word suspensions = 0;                                // It needs `tableMutex`.
constinit Vector<TenureGlobalRoot> allThreadLocals;  // It needs `tableMutex`.

void forgetKnownFrames(Thread &thread) {
  std::atomic_ref(*thread.knownFrames).store(0, std::memory_order_relaxed);
}

void onThreadExit(void * /*thread*/) {
  if (currentMutator.putsOffLeaving(exitKey)) return;
  currentMutator.held.release();
  bool mustUnregister = ownThread.mustUnregister;
  {
    TableLock lock;
    clearRoots(ownThread.threadLocalRoots);
    forget(pthread_self());
  }
  if (mustUnregister) GC_unregister_my_thread();
}

size_t countThreads() {
  TableLock lock;
  return threads.size();
}

// The library keeps a record of each thread in its heap, and aborts if there is no room for one.
// The thread that runs finalizers often starts when the heap is full. So for each thread there is
// one page that holds an anchor of a record's kind and size, and whose rest no managed object can
// take.
void keepRoomForRecords() {
  constexpr size_t kHeapPage = 4 * kKiB;
  static constinit std::atomic<void *> anchors[256];
  GC_stack_base base;
  void *record = GC_get_my_stackbottom(&base);
  std::atomic<void *> &anchor = anchors[countThreads() % std::size(anchors)];
  if (GC_base(record) != record || GC_size(record) > kHeapPage / 2) return;
  while (!anchor) {
    void *cell = GC_malloc(GC_size(record) - 1);
    if (!cell) return;
    auto sharesPage = [&](void *other) { return (addressOf(other) ^ addressOf(cell)) < kHeapPage; };
    if (std::ranges::none_of(anchors, sharesPage)) anchor = cell;
  }
}

void registerThread() {
  startLibrary();
  if (ownThread.ownStack.size != 0) return;
  Range stack = findOwnStack();
  pthread_setspecific(exitKey, &ownThread);
  {
    TableLock lock;
    ownThread.ownStack = stack;
    ownThread.knownFrames = &tenure_known_frames;
    threads[pthread_self()] = addressOf(&ownThread);
  }
  noteFakeStack();
  unblockCollectorSignals();
  GC_stack_base base = {.mem_base = wordsAt(stack.end())};
  ownThread.mustUnregister = GC_register_my_thread(&base) == GC_SUCCESS;
  keepRoomForRecords();
}

// Only a thread itself can find its copies, and it may have to wait for the loader to do so.
void addThreadLocalRoot(TenureGlobalRoot root) {
  root.address = ownCopyOf(root);
  TableLock lock;
  ownThread.threadLocalRoots.push(root);
}

// Returns a thread-local that the thread must see first, if there is one.
std::optional<TenureGlobalRoot> tryToEnter(Word frame) {
  TableLock lock;
  if (ownThread.threadLocalsSeen < allThreadLocals.size()) {
    return allThreadLocals[ownThread.threadLocalsSeen++];
  }
  if (ownThread.ownStack.contains(frame)) {
    frame = ownThread.ownStack.end();
  } else if (ownThread.top == ownThread.ownStack.end()) {
    reportUnknownStack();
  }
  tenure_known_frames = ownThread.top = std::max(ownThread.top, frame);
  return std::nullopt;
}

// Its caller has saved every register in its frame, which lies above this one.
[[gnu::noinline]] void setAside(TenureStack &stack, volatile Word &stamp) {
  Word frame = addressOf(__builtin_frame_address(0));
  tenure_join(frame);
  TableLock lock;
  if (stack.thread) fatal("tenure_suspend is given a TenureStack that is suspended already");
  noteFakeStack();
  stack.fakeStack = ownThread.fakeStack;
  stack.thread = &ownThread;
  stack.stampAt = addressOf(const_cast<Word *>(&stamp));
  stamp = stack.stamp = scramble(++suspensions);
  stack.frames = Range::between(frame, std::exchange(ownThread.top, 0));
  forgetKnownFrames(ownThread);
}

// Out of line, since the compiler takes a thread-local's address to last for a whole function.
[[gnu::noinline]] void resume(TenureStack &stack, Word stamp) {
  registerThread();
  {
    TableLock lock;
    if (stack.index >= stacks.size() || stacks[stack.index] != &stack || stack.stamp != stamp)
      fatal("a stack is resumed after tenure_free_stack, or for a second time");
    ownThread.top = stack.frames.end();
    forgetKnownFrames(ownThread);
    stack = {.index = stack.index};
  }
  tenure_join(addressOf(__builtin_frame_address(0)));
}

// For a program whose only managed code is in libraries, which any thread may open. In a library
// that has a copy of the runtime, the call leads to the program's copy.
[[gnu::constructor]] void startOnMainThread() { startLibrary(); }

}  // namespace

void noteFakeStack() {
  if (currentFakeStack) ownThread.fakeStack = currentFakeStack();
}

void startThreads() {
  if (pthread_key_create(&exitKey, onThreadExit) != 0) {
    fatal("the process has no thread-specific key left");
  }
  GC_allow_register_threads();
  registerThread();
  ownThread.mustUnregister = true;
}

void forget(pthread_t id) {
  TENURE_ASSERT(tableMutex.isHeld() && threads.find(id));
  Thread &thread = threadAt(*threads.find(id));
  threads.erase(id);
  for (TenureStack *stack : stacks) {
    if (stack->thread != &thread) continue;
    stack->fakeStack = nullptr;
    if (thread.ownStack.contains(stack->frames.start)) *stack = {.index = stack->index};
  }
  forgetKnownFrames(thread);
  thread.threadLocalRoots.release();
  std::construct_at(&thread);
}

void reportUnknownStack() {
  fatal(
      "a thread is on a stack that tenure-boehm does not know; make every switch through "
      "swapcontext or tenure_suspend, and do without sigaltstack");
}

// Each thread then comes to tenure_join before it runs any of the image's managed code.
void StopSignals::announceImage(const WorldLock & /*lock*/, const TenureImage &image) const {
  TableLock lock;
  scannedImages.push(&image);
  for (const TenureGlobalRoot &root : globalRoots(image)) {
    if (root.is_thread_local) allThreadLocals.push(root);
  }
  threads.forEach([](Word /*id*/, Word thread) { forgetKnownFrames(threadAt(thread)); });
}

void StopSignals::withdrawImage(const WorldLock & /*lock*/, const TenureImage &image) const {
  TableLock lock;
  scannedImages.removeUnordered(std::ranges::find(scannedImages, &image));
}

// A program that tells the library of its stacks does without this.
bool StopSignals::canSuspend() const {
  return ownThread.top != 0 && !programHooks.setsStackBottoms;
}

TenureStack *StopSignals::newStack(const void * /*frame*/) const {
  TableLock lock;
  auto *stack = allocateZeroed<TenureStack>();
  stack->index = stacks.size();
  stacks.push(stack);
  return stack;
}

[[gnu::noinline]] void StopSignals::suspend(TenureStack *stack, void (*leave)(void *),
                                            void *context) const {
  TENURE_REFUSE_UNWINDING();
  __builtin_unwind_init();
  volatile Word stamp = 0;
  setAside(*stack, stamp);
  leave(context);
  resume(*stack, stamp);
}

void StopSignals::freeStack(const void * /*frame*/, TenureStack *stack) const {
  TableLock lock;
  stacks.back()->index = stack->index;
  stacks.removeUnordered(&stacks[stack->index]);
  free(stack);
}

}  // namespace tenure::boehm

using namespace tenure;
using namespace tenure::boehm;

void tenure_join(uintptr_t frame) {
  KeepErrno keepErrno;
  registerThread();
  while (std::optional<TenureGlobalRoot> root = tryToEnter(frame)) addThreadLocalRoot(*root);
}

uintptr_t tenure_end_of_frames() { return ownThread.top; }

void tenure_rejoin(uintptr_t end) {
  if (ownThread.top == end) return;
  TableLock lock;
  Word frame = addressOf(__builtin_frame_address(0));
  for (TenureStack *stack : stacks) {
    if (!stack->frames.contains(frame)) continue;
    if (!ownThread.ownStack.contains(frame))
      fatal("a longjmp leads into a stack that is still suspended; call tenure_free_stack first");
    *stack = {.index = stack->index};
  }
  ownThread.top = end;
  forgetKnownFrames(ownThread);
}
