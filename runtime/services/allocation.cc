#include "runtime/services/allocation.h"

#include <atomic>
#include <cstdio>

#include "runtime/services/snapshot.h"
#include "runtime/services/tables.h"
#include "runtime/support/no_unwinding.h"
#include "runtime/tenure_references.h"
#include "runtime/threads/transitions.h"

// A walk of the stack starts at these functions' frames, so they must last.
#ifdef __clang__
#pragma clang attribute push([[clang::disable_tail_calls]], apply_to = function)
#else
#pragma GCC optimize("no-optimize-sibling-calls")
#endif

namespace tenure {
namespace {

constinit std::atomic<TenureOutOfMemoryHandler *> outOfMemoryHandler;

// The handler is called as native code, with no lock held. Returns whether to try again.
[[gnu::noinline]] bool askHandler(const void *frame, size_t size) {
  TENURE_REFUSE_UNWINDING();
  TenureOutOfMemoryHandler *handler = outOfMemoryHandler.load();
  Word &handlerFrame = currentMutator().handlerFrame;
  if (!handler || handlerFrame != 0) return false;
  KeepErrno keepErrno;
  handlerFrame = addressOf(frame);
  bool isManaged = tenure_thread.exit_frame == 0;
  if (isManaged) becomeNative(addressOf(frame));
  int answer = handler(size);
  if (isManaged) becomeManaged();
  handlerFrame = 0;
  return answer != 0;
}

[[noreturn]] void reportFullHeap(const void *frame, size_t size) {
  WorldLock lock(frame);
  const Settings &settings = heapSettings();
  if (int error = settings.snapshotPath ? writeSnapshot(lock, settings.snapshotPath) : 0) {
    dprintf(2, "tenure: TENURE_SNAPSHOT=%s cannot be written: %s\n", settings.snapshotPath,
            strerror(error));
  }
  settings.outOfMemory(size, heapStatistics(lock).live_bytes);
}

TenureRef referenceTo(Object object) { return wordsAt(object.address()); }

// A copy of a weak object would be in no list, and its fields would go stale.
const TenureLayout &layoutToCopy(TenureRef object) {
  const TenureLayout &layout = *tenure_layout_of(object);
  if (isWeakLayout(layout)) fatal("a %s cannot be copied; make a new one", layout.name);
  return layout;
}

}  // namespace

Object allocate(const void *frame, const TenureLayout &layout, uint64_t count,
                Placement placement) {
  size_t size = paddedCellSize(layout, count);
  do {
    Object object =
        size == SIZE_MAX ? Object() : tryToAllocate(frame, layout, count, size, placement);
    if (object) return object;
  } while (askHandler(frame, size));
  reportFullHeap(frame, checkedCellSize(layout, count));
}

}  // namespace tenure

using namespace tenure;

void *tenure_allocate(const TenureLayout *layout, uint64_t count) {
  return referenceTo(allocate(__builtin_frame_address(0), *layout, count));
}

TenureRef tenure_new(const TenureLayout *layout, uint64_t count) {
  return referenceTo(allocate(__builtin_frame_address(0), *layout, count));
}

TenureRef tenure_new_fixed(const TenureLayout *layout, uint64_t count) {
  return referenceTo(allocate(__builtin_frame_address(0), *layout, count, Placement::kFixed));
}

const TenureLayout *tenure_layout_of(TenureRef object) {
  return &Object(addressOf(object)).layout();
}

TenureRef tenure_new_like(TenureRef object, uint64_t count) {
  return referenceTo(allocate(__builtin_frame_address(0), layoutToCopy(object), count));
}

TenureRef tenure_clone(TenureRef object) {
  const void *frame = __builtin_frame_address(0);
  const TenureLayout &layout = layoutToCopy(object);
  uint64_t count = Object(addressOf(object)).count();
  HeldReference original(frame, object);
  TenureRef copy = referenceTo(allocate(frame, layout, count));
  tenure_copy(copy, wordsAt(original.get()), layout.fixed_size + count * layout.element_size);
  copyHook(original.get(), addressOf(copy));
  return copy;
}

void *tenure_fixed_address(TenureRef object) {
  if (isInHeap(addressOf(object)) && !(Object(addressOf(object)).header() & kFixed)) {
    fatal(
        "tenure_fixed_address is given a %s that may move; make it with tenure_new_fixed, or pin "
        "it",
        tenure_layout_of(object)->name);
  }
  return object;
}

TenureOutOfMemoryHandler *tenure_on_out_of_memory(TenureOutOfMemoryHandler *handler) {
  return outOfMemoryHandler.exchange(handler);
}

void tenure_collect() {
  WorldLock lock(__builtin_frame_address(0));
  if (hasStarted()) collectAll(lock);
}

#ifdef __clang__
#pragma clang attribute pop
#endif
