// What compiled code and the rest of the runtime call in the `tenure` collector.

#include "runtime/base/words.h"
#include "runtime/collectors/generational/bulk_copy.h"
#include "runtime/collectors/generational/heap.h"
#include "runtime/collectors/generational/stepping.h"
#include "runtime/collectors/generational/store_log.h"
#include "runtime/collectors/generational/write_barrier.h"
#include "runtime/collectors/store_checks/collector.h"
#include "runtime/inspect/reports.h"
#include "runtime/platform/helper_thread.h"
#include "runtime/roots/images.h"
#include "runtime/roots/pins.h"

extern "C" const char tenure_abi_v3_for_tenure = 0;

// Every barrier reads this, so nothing that threads write shares its cache line.
alignas(64) TenureRange tenure_young[2];
TenureRange tenure_heap;

namespace tenure {
namespace {

alignas(64) constinit GenerationalHeap heap;

// Allocation pays for marking. A thread that only stores would keep the slower barrier for good, so
// it marks a slice after this many stores, which take about as long.
constexpr size_t kStoresPerSlice = 256 * kKiB;
[[gnu::tls_model("initial-exec")]] constinit thread_local size_t storesSinceAllocation = 0;

void payForStores(const WorldLock &lock) {
  constexpr size_t kMaxSlices = 4;
  size_t owed = std::exchange(storesSinceAllocation, 0) / kStoresPerSlice;
  for (owed = std::min(owed, kMaxSlices); owed != 0; --owed) heap.workToDropMarks(lock);
}

// A poll may turn the request down, so it is made again only after as many stores.
void countStores(size_t count) {
  if (!heap.spaces().hasMarks) return;
  size_t before = std::exchange(storesSinceAllocation, storesSinceAllocation + count);
  if (before / kStoresPerSlice != storesSinceAllocation / kStoresPerSlice)
    requestWorkAtPoll(payForStores);
}

// A thread that has never run managed code has no log.
[[gnu::noinline]] void rememberAll(Word slot, Word value) {
  countStores(1 + currentMutator.storeLog.size());
  emptyStoreLog(heap.spaces(), currentMutator.storeLog);
  logStore(heap.spaces(), slot, untagged(tagging(), value));
}

}  // namespace

constinit const StopProtocol &stopProtocol = kSafepoints;

void startCollector() {
  heap.init();
  prepareForHelperThreads();
  collectorHooks = {.endBackgroundWork = [] { heap.backgroundMarker().stop(); },
                    .emptyStoreLog = [](Vector<Word> &log) { emptyStoreLog(heap.spaces(), log); }};
  atexit([] { heap.backgroundMarker().detach(); });
  startReports(heap.settings());
}

Object tryToAllocate(const void *frame, const TenureLayout &layout, uint64_t count, size_t size,
                     Placement placement) {
  TenureThread &thread = tenure_thread;
  if (placement == Placement::kFixed || size > thread.limit - thread.cursor) {
    GenerationalHeap::Grant grant;
    {
      WorldLock lock(frame);
      payForStores(lock);
      grant = heap.allocate(lock, layout, count, size, placement);
    }
    if (grant.memory.size == 0) return {};
    if (!grant.isYoung) return Object::placedAt(grant.memory.start, layout);
    memset(wordsAt(grant.memory.start), 0, grant.memory.size);
    thread.cursor = grant.memory.start;
    thread.limit = grant.memory.end();
  }
  return Object::create(std::exchange(thread.cursor, thread.cursor + size), layout, count);
}

bool hasDied(Word value) {
  const Spaces &spaces = heap.spaces();
  Word address = untagged(tagging(), value);
  return spaces.old().contains(address) && !isImmediate(tagging(), value) &&
         !spaces.isYoung(address) && !spaces.findOld(address);
}

void stepMarking(size_t steps) { heap.stepMarking(WorldLock(__builtin_frame_address(0)), steps); }
bool hasMarks() { return heap.spaces().hasMarks; }

void collectAll(const WorldLock &lock) { heap.collectAll(lock); }
const Settings &heapSettings() { return heap.settings(); }
TenureStatistics heapStatistics(const WorldLock & /*lock*/) { return heap.statistics(); }
bool isInHeap(Word address) { return heapRange().contains(address); }
Range heapRange() { return heap.spaces().all(); }

Object findObject(Word address) {
  Spaces &spaces = heap.spaces();
  return spaces.old().contains(address) ? spaces.findOld(address) : spaces.nursery.find(address);
}

Object findOldObject(Word address) {
  return heap.spaces().isYoung(address) ? Object() : findObject(address);
}

Object findAnyObject(Word address) {
  if (!heap.spaces().isYoung(address)) return findObject(address);
  endAllocationBuffers();  // The search remembers where it has found no object.
  return heap.spaces().findYoung(address);
}

Word loadSlot(Word *slot) { return *slot; }

}  // namespace tenure

using namespace tenure;

void tenure_remember(void *slot, void *value) {
  Vector<Word> &log = currentMutator.storeLog;
  if (!heap.spaces().old().contains(addressOf(slot))) return;
  if (log.size() == log.capacity()) return rememberAll(addressOf(slot), addressOf(value));
  log.push(addressOf(slot));
}

void tenure_remember_word(void *slot, uintptr_t word) {
  countStores(1);
  logStore(heap.spaces(), addressOf(slot), word & kWordAddressBits, [&] {
    Object holder = heap.spaces().holderOf(addressOf(slot));
    return holder && holder.kindOf(addressOf(slot)) != SlotKind::kData;
  });
}

void tenure_expose(uintptr_t number) { heap.exposures().add(number & kWordAddressBits); }

void tenure_recover(uintptr_t number, const char *location) {
  if (!heap.exposures().isValid(number & kWordAddressBits)) checkUnexposed(number, location);
}

void tenure_copy(void *to, const void *from, uint64_t size) {
  countStores(size / kWordSize);
  copyWithBarrier(heap.spaces(), addressOf(to), addressOf(from), size);
}

void tenure_clear(void *to, uint64_t size) { clearBytes(addressOf(to), size); }
