// Handles lie in chunks that never move. A minor collection reads only those that have been set
// since the last one, or that still name a young object.

#include "runtime/base/assertions.h"
#include "runtime/platform/publication.h"
#include "runtime/references/purge.h"
#include "runtime/references/tables.h"
#include "runtime/references/trace_functions.h"
#include "runtime/tenure_references.h"

struct TenureHandle {
  enum Kind : uint32_t { kFree, kStrong, kWeak };

  tenure::Word value;  // In a free one, the next.
  Kind kind;
  bool isYoung;      // Whether it is in `youngHandles`.
  bool awaitsTrace;  // Whether it is in `untraced` or `agedSinceRetrace`.
};

namespace tenure {
namespace {

constexpr size_t kChunkLength = 256;

constinit Vector<TenureHandle *> chunks;
constinit Vector<TenureHandle *> youngHandles;
TenureHandle *firstFree = nullptr;
size_t counts[3];  // By kind, but for the free.

// What a marking in steps has yet to take: that many of the first chunks, and these handles.
size_t untracedChunks = 0;
constinit Vector<TenureHandle *> untraced;
bool isTracingInSteps = false;
constinit Vector<TenureHandle *> agedSinceRetrace;

size_t unpurgedChunks = 0;

void makeFree(TenureHandle &handle) {
  handle.value = addressOf(std::exchange(firstFree, &handle));
  handle.kind = TenureHandle::kFree;
}

void makeYoung(TenureHandle &handle) {
  if (handle.isYoung) return;
  youngHandles.push(&handle);
  __atomic_store_n(&handle.isYoung, true, __ATOMIC_RELAXED);
}

TenureHandle *newHandle(TenureRef value, TenureHandle::Kind kind) {
  ApiLock lock;
  if (!firstFree) {
    chunks.push(allocateZeroed<TenureHandle>(kChunkLength));
    for (size_t index = kChunkLength; index-- != 0;) makeFree(chunks.back()[index]);
  }
  TenureHandle *handle = firstFree;
  TENURE_ASSERT(handle->kind == TenureHandle::kFree);
  firstFree = reinterpret_cast<TenureHandle *>(handle->value);
  handle->value = addressOf(value);
  handle->kind = kind;
  makeYoung(*handle);
  ++counts[kind];
  return handle;
}

void requireInUse(const TenureHandle *handle) {
  if (!handle) fatal("a null handle is read or set");
  if (handle->kind != TenureHandle::kFree) return;
  fatal("the handle %p is used after tenure_free_handle", static_cast<const void *>(handle));
}

template <typename Update>
void updateAll(Tracer &tracer, TenureHandle::Kind kind, Reach reach, Update &&update) {
  if (counts[kind] == 0) return;
  auto visit = [&](TenureHandle &handle) {
    if (handle.kind == kind) handle.value = update(handle.value);
  };
  if (reach != Reach::kAll) {
    for (TenureHandle *handle : youngHandles) visit(*handle);
    return;
  }
  tracer.addWork(chunks.size() * kChunkLength);
  for (TenureHandle *chunk : chunks) std::ranges::for_each(std::span(chunk, kChunkLength), visit);
}

}  // namespace

void traceHandles(Tracer &tracer) {
  updateAll(tracer, TenureHandle::kStrong, tracer.isInSteps() ? Reach::kYoung : reachOf(tracer),
            [&](Word value) { return tracer.keep(value, {"a handle"}); });
}

void updateWeakHandles(Tracer &tracer, Reach reach) {
  updateAll(tracer, TenureHandle::kWeak, reach, [&](Word value) { return tracer.follow(value); });
  if (reach == Reach::kOldLater && counts[TenureHandle::kWeak] != 0) unpurgedChunks = chunks.size();
  youngHandles.truncate(std::remove_if(youngHandles.begin(), youngHandles.end(), [&](auto *handle) {
    handle->isYoung = handle->kind != TenureHandle::kFree && tracer.isYoung(handle->value);
    if (isTracingInSteps && !handle->isYoung && handle->kind == TenureHandle::kStrong &&
        !std::exchange(handle->awaitsTrace, true)) {
      agedSinceRetrace.push(handle);
    }
    return !handle->isYoung;
  }));
}

size_t purgeWeakHandles() {
  if (unpurgedChunks == 0) return 0;
  for (TenureHandle &handle : std::span(chunks[--unpurgedChunks], kChunkLength)) {
    if (handle.kind == TenureHandle::kWeak) handle.value = unlessPurged(handle.value);
  }
  return kChunkLength;
}

size_t handleCapacity() { return chunks.size() * kChunkLength; }

void beginTracingHandles() {
  isTracingInSteps = true;
  untracedChunks = chunks.size();
}

void retraceHandles() { untraced.swap(agedSinceRetrace); }

bool hasHandlesToTrace() { return untracedChunks != 0 || !untraced.empty(); }

// The program may set a handle meanwhile. That makes it young, so it is traced again.
size_t traceSomeHandles(Tracer &tracer) {
  TENURE_ASSERT(tableMutex.isHeld());
  size_t count = 1;
  auto trace = [&](const TenureHandle &handle) {
    if (handle.kind != TenureHandle::kStrong) return;
    tracer.keep(Publication::load(handle.value), {"a handle"});
    ++count;
  };
  if (untracedChunks != 0) {
    std::ranges::for_each(std::span(chunks[--untracedChunks], kChunkLength), trace);
  } else {
    for (size_t left = std::min(untraced.size(), kChunkLength); left != 0; --left) {
      untraced.back()->awaitsTrace = false;
      trace(*untraced.pop());
    }
  }
  return count;
}

void endTracingHandles() {
  isTracingInSteps = false;
  untracedChunks = 0;
  for (Vector<TenureHandle *> *list : {&untraced, &agedSinceRetrace}) {
    for (TenureHandle *handle : *list) handle->awaitsTrace = false;
    list->release();
  }
}

}  // namespace tenure

using namespace tenure;

TenureHandle *tenure_new_handle(TenureRef value) { return newHandle(value, TenureHandle::kStrong); }

TenureHandle *tenure_new_weak_handle(TenureRef value) {
  return newHandle(value, TenureHandle::kWeak);
}

TenureRef tenure_get_handle(const TenureHandle *handle) {
  requireInUse(handle);
  // Native code runs on while a purge ends, unless it has the lock.
  if (handle->kind == TenureHandle::kWeak && isPurging()) {
    ApiLock lock;
    return wordsAt(unlessPurged(Publication::load(handle->value)));
  }
  return wordsAt(Publication::load(handle->value));
}

void tenure_set_handle(TenureHandle *handle, TenureRef value) {
  requireInUse(handle);
  // No collection comes between this and the store, but a signal handler may jump away.
  if (!__atomic_load_n(&handle->isYoung, __ATOMIC_RELAXED)) {
    ApiLock lock;
    makeYoung(*handle);
  }
  Publication::store(handle->value, addressOf(value));  // With the object's fields.
}

void tenure_free_handle(TenureHandle *handle) {
  if (!handle) return;
  ApiLock lock;
  requireInUse(handle);
  --counts[handle->kind];
  makeFree(*handle);
}
