#include "runtime/heap/allocation.h"

#include <atomic>

#include "runtime/inspect/reports.h"
#include "runtime/platform/no_unwinding.h"
#include "runtime/platform/publication.h"
#include "runtime/platform/symbolizer.h"
#include "runtime/references/finalizers.h"
#include "runtime/references/tables.h"
#include "runtime/references/trace_functions.h"
#include "runtime/tenure_references.h"
#include "runtime/threads/world.h"

// A walk of the stack starts at these functions' frames, so they must last.
#ifdef __clang__
#pragma clang attribute push([[clang::disable_tail_calls]], apply_to = function)
#else
#pragma GCC optimize("no-optimize-sibling-calls")
#endif

namespace tenure {

// The thread goes on as after a jump to the caller of the allocation.
TENURE_DEFINE_PERSONALITY(leaveHandler,
                          stopProtocol.abandonFramesBelow(currentMutator.handlerFrame + kWordSize))

namespace {

constinit std::atomic<TenureOutOfMemoryHandler *> outOfMemoryHandler;

// Calls `function` as native code, so that other threads may collect meanwhile.
template <typename Function>
[[gnu::always_inline]] inline auto callAsNative(const void *frame, Function &&function) {
  KeepErrno keepErrno;
  bool isManaged = tenure_thread.exit_frame == 0;
  if (isManaged) stopProtocol.becomeNative(addressOf(frame));
  auto result = function();
  if (isManaged) stopProtocol.becomeManaged();
  return result;
}

// The objects in the queue of finalizers can be freed only after their finalizers have run. This
// waits for the thread that runs them, if there is one, and returns whether to try again. A
// finalizer that adds itself anew would keep that up for ever, so the waits are few.
class FinalizerWaits {
 public:
  bool wait(const void *frame) {
    const FinalizerThread *thread = finalizerThread.load();
    if (!thread || waitsLeft_ == 0) return false;
    --waitsLeft_;
    uint64_t taken = callAsNative(frame, thread->await);
    return std::exchange(taken_, taken) != taken;
  }

 private:
  int waitsLeft_ = 8;
  uint64_t taken_ = 0;
};

// The handler is called with no lock held. Returns whether to try again.
[[gnu::noinline]] bool askHandler(const void *frame, size_t size) {
  TENURE_USE_PERSONALITY(leaveHandler);
  TenureOutOfMemoryHandler *handler = outOfMemoryHandler.load();
  Word &handlerFrame = currentMutator.handlerFrame;
  if (!handler || handlerFrame != 0) return false;
  handlerFrame = addressOf(frame);
  int answer = callAsNative(frame, [&] { return handler(size); });
  handlerFrame = 0;
  return answer != 0;
}

[[noreturn]] void reportFullHeap(const void *frame, size_t size) {
  WorldLock lock(frame);
  writeSnapshotOfFullHeap(lock);
  size_t live = heapStatistics(lock).live_bytes;
  TableLock tables;
  heapSettings().outOfMemory(size, live, queuedFinalizers());
}

// The object that an argument refers to, whatever its tag. Null and immediates have none.
Object objectOf(TenureRef reference) {
  Word value = addressOf(reference), address = untagged(tagging(), value);
  if (!isImmediate(tagging(), value)) return Object(address);
  // Where references need a tag, an object's bare address looks like an immediate.
  bool isBare = value == address && value % kWordSize == 0 && isImmediate(tagging(), kWordSize);
  return isBare && (isInHeap(value) || isInLoadedFile(value)) ? Object(value) : Object();
}

TenureRef referenceTo(Object object) { return wordsAt(object.address()); }

// A copy of a weak object would be in no list, and its fields would go stale.
const TenureLayout &layoutToCopy(Object object) {
  const TenureLayout &layout = object.layout();
  if (isWeakLayout(layout)) fatal("a %s cannot be copied; make a new one", layout.name);
  return layout;
}

const TenureLayout &required(const TenureLayout *layout) {
  if (!layout) fatal("an allocation is given a null layout");
  return *layout;
}

}  // namespace

Object allocate(const void *frame, const TenureLayout &layout, uint64_t count,
                Placement placement) {
  refuseInTraceFunction();
  size_t size = paddedCellSize(layout, count);
  FinalizerWaits finalizers;
  do {
    Object object =
        size == SIZE_MAX ? Object() : tryToAllocate(frame, layout, count, size, placement);
    if (!object) continue;
    // Even a thread that gets the reference through a race must see the header and the zeroes.
    Publication::precedePlainStore();
    return object;
  } while (finalizers.wait(frame) || askHandler(frame, size));
  reportFullHeap(frame, checkedCellSize(layout, count));
}

}  // namespace tenure

using namespace tenure;

void *tenure_allocate(const TenureLayout *layout, uint64_t count) {
  return referenceTo(allocate(__builtin_frame_address(0), *layout, count));
}

// The caller overwrites the header of this one object.
void *tenure_reserve(uint64_t size) {
  auto bytes = static_cast<uint32_t>(size);
  TenureLayout whole = {.empty_size = bytes, .fixed_size = bytes - 8, .alignment = kWordSize};
  return wordsAt(allocate(__builtin_frame_address(0), whole, 0).headerAddress());
}

TenureRef tenure_new(const TenureLayout *layout, uint64_t count) {
  return referenceTo(allocate(__builtin_frame_address(0), required(layout), count));
}

TenureRef tenure_new_fixed(const TenureLayout *layout, uint64_t count) {
  return referenceTo(
      allocate(__builtin_frame_address(0), required(layout), count, Placement::kFixed));
}

const TenureLayout *tenure_layout_of(TenureRef reference) {
  Object object = objectOf(reference);
  return object ? &object.layout() : nullptr;
}

TenureRef tenure_new_like(TenureRef reference, uint64_t count) {
  Object object = objectOf(reference);
  if (!object) fatal("tenure_new_like is given %p, which is no object", reference);
  Object like = allocate(__builtin_frame_address(0), layoutToCopy(object), count);
  return wordsAt(relocated(addressOf(reference), object, like));
}

TenureRef tenure_clone(TenureRef reference) {
  const void *frame = __builtin_frame_address(0);
  Object object = objectOf(reference);
  if (!object) return reference;
  const TenureLayout &layout = layoutToCopy(object);
  uint64_t count = object.count();
  HeldReference original(frame, referenceTo(object));
  Object copy = allocate(frame, layout, count);
  tenure_copy(referenceTo(copy), wordsAt(original.get()),
              layout.fixed_size + count * layout.element_size);
  copyHook(original.get(), copy.address());
  return wordsAt(relocated(addressOf(reference), object, copy));
}

TenureRef tenure_resize(TenureRef reference, const TenureLayout *layout, uint64_t count) {
  const void *frame = __builtin_frame_address(0);
  if (!reference) return referenceTo(allocate(frame, required(layout), count));
  Object object = objectOf(reference);
  if (!object || !isInHeap(object.address()))
    fatal("%p is resized, and is no object of the heap", reference);
  const TenureLayout &before = layoutToCopy(object);
  uint64_t size = before.fixed_size + object.count() * before.element_size;
  HeldReference original(frame, referenceTo(object));
  Object resized = allocate(frame, required(layout), count);
  tenure_copy(referenceTo(resized), wordsAt(original.get()),
              std::min(size, layout->fixed_size + resized.count() * layout->element_size));
  return referenceTo(resized);
}

void tenure_free_(TenureRef reference) {
  if (!isInHeap(addressOf(reference))) free(reference);
}

void *tenure_raw_(TenureRef reference) {
  if (isInHeap(addressOf(reference)))
    fatal("TENURE_RAW is given %p, which is in the heap; pin the object instead", reference);
  return reference;
}

void *tenure_fixed_address(TenureRef reference) {
  Object object = objectOf(reference);
  if (!object && untagged(tagging(), addressOf(reference)) != 0) {
    fatal("tenure_fixed_address is given %p, which is no object", reference);
  }
  if (isInHeap(object.address()) && !(object.header() & kFixed)) {
    fatal(
        "tenure_fixed_address is given a %s that may move; make it with tenure_new_fixed, or pin "
        "it",
        object.layout().name);
  }
  return referenceTo(object);
}

TenureOutOfMemoryHandler *tenure_on_out_of_memory(TenureOutOfMemoryHandler *handler) {
  return outOfMemoryHandler.exchange(handler);
}

void tenure_collect() {
  refuseInTraceFunction();
  WorldLock lock(__builtin_frame_address(0));
  if (hasStarted()) collectAll(lock);
}

#ifdef __clang__
#pragma clang attribute pop
#endif
