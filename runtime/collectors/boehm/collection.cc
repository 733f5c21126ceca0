// Boehm's marker finds what is strongly reachable. Before the other threads go on, a Tracer does
// the rest by setting mark bits itself, so the tables follow the same rules as on the other
// collectors.

#include "runtime/collectors/boehm/collection.h"

#include <functional>
#include <memory>

#include "runtime/collectors/boehm/heap.h"
#include "runtime/collectors/boehm/library.h"
#include "runtime/collectors/boehm/roots.h"
#include "runtime/collectors/boehm/stand_ins.h"
#include "runtime/collectors/boehm/threads.h"
#include "runtime/heap/collector.h"
#include "runtime/inspect/reports.h"
#include "runtime/references/tables.h"
#include "runtime/roots/blocks.h"
#include "runtime/roots/pins.h"

namespace tenure {
namespace boehm {
namespace {

std::span<Word> wordsOfCell(void *cell) {
  return {static_cast<Word *>(cell), GC_size(cell) / kWordSize};
}

// For a cell that is free, or that native code took, this is just some address in it.
Object objectInCell(void *cell) {
  std::span<Word> words = wordsOfCell(cell);
  auto first = std::ranges::find_if(words.first(words.size() - 1), std::identity());
  size_t index = first - words.begin() + ((*first & kHeaderFlags) == TENURE_COUNT_TAG ? 2 : 1);
  return Object(addressOf(&words[std::min(index, words.size() - 1)]));
}

class TableTracer final : Tracer {
 public:
  void run() {
    begin({0, ~Word{0}}, {}, true);
    finishTrace(*this);
  }

 private:
  static void *cellAt(Word address) { return GC_base(wordsAt(address)); }

  Object find(Word address) override {
    void *cell = cellAt(address);
    return cell ? objectInCell(cell) : Object();
  }

  Object survivor(Object object) override {
    return GC_is_marked(cellAt(object.address())) ? object : Object();
  }

  Object keepObject(Object object, Cause /*cause*/) override {
    mark(cellAt(object.address()));
    return object;
  }

  void mark(void *cell) {
    if (!cell || GC_is_marked(cell)) return;
    GC_set_mark_bit(cell);
    noteLive(objectInCell(cell));
    if (GC_get_kind_and_size(cell, nullptr) != GC_I_PTRFREE) unscanned_.push(cell);
  }

  void drain() override {
    while (!unscanned_.empty()) {
      for (Word value : wordsOfCell(unscanned_.pop())) {
        if (Word address = candidateIn(value)) mark(cellAt(address));
      }
    }
  }

  Vector<void *> unscanned_;
};

// Boehm's lock guards these.
constinit TableTracer tracer;
constinit TenureStatistics statistics = {};
alignas(PauseTimer) char pause[sizeof(PauseTimer)];

void *readSizes(void *copy) {
  GC_prof_stats_s sizes;
  GC_get_prof_stats_unsafe(&sizes, sizeof sizes);
  statistics.allocated_bytes = sizes.allocd_bytes_before_gc + sizes.bytes_allocd_since_gc;
  statistics.heap_bytes = sizes.heapsize_full - sizes.free_bytes_full;
  statistics.peak_heap_bytes = std::max(statistics.peak_heap_bytes, statistics.heap_bytes);
  statistics.limit_bytes = heapSettings().heapLimit;
  if (copy) *static_cast<TenureStatistics *>(copy) = statistics;
  return nullptr;
}

// What a trace function finds is right only between safepoints, and a signal waits for none.
void refuseHiddenReferences() {
  if (threads.size() == (threads.find(pthread_self()) ? 1 : 0) || !hasTraceFunctions()) return;
  fatal(
      "tenure-boehm cannot use tenure_add_roots or tenure_barrier while several threads run "
      "managed code; use handles, or another collector");
}

// The marker is done with pins and blocks, and a trace function may have a use for their locks.
void runTracer() {
  for (Mutex *mutex : {&blockMutex, &pinMutex}) mutex->unlock();
  tracer.run();
  for (Mutex *mutex : {&pinMutex, &blockMutex}) mutex->lock();
}

void takePart(GC_EventType event) {
  auto *timer = reinterpret_cast<PauseTimer *>(pause);
  if (event == GC_EVENT_PRE_STOP_WORLD) {
    readSizes(nullptr);
    lockTables();
    refuseHiddenReferences();
    std::construct_at(timer, statistics);
  } else if (event == GC_EVENT_MARK_END) {
    runTracer();
    ++statistics.major_collections;
  } else if (event == GC_EVENT_POST_START_WORLD) {
    unlockTables();
    std::destroy_at(timer);
  } else if (event == GC_EVENT_RECLAIM_END) {
    readSizes(nullptr);
    statistics.live_bytes = statistics.heap_bytes;
  }
}

// The program's hook finds the tables unlocked whenever the other threads run, and the marks whole.
void onEvent(GC_EventType event) {
  if (event != GC_EVENT_PRE_STOP_WORLD) takePart(event);
  if (GC_on_collection_event_proc hook = programHooks.onEvent) hook(event);
  if (event == GC_EVENT_PRE_STOP_WORLD) takePart(event);
}

}  // namespace

void watchCollections() {
  addRoots();
  TENURE_BOEHMS_OWN(GC_set_on_collection_event)(onEvent);
}

void lockTables() {
  for (Mutex *mutex : {&tableMutex, &pinMutex, &blockMutex}) mutex->lock();
}

void unlockTables() {
  for (Mutex *mutex : {&blockMutex, &pinMutex, &tableMutex}) mutex->unlock();
}

}  // namespace boehm

TenureStatistics heapStatistics(const WorldLock & /*lock*/) {
  TenureStatistics now;
  GC_call_with_alloc_lock(boehm::readSizes, &now);
  return now;
}

}  // namespace tenure
