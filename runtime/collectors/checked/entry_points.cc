// What compiled code and the rest of the runtime call in the `tenure-checked` collector.

#include "runtime/base/words.h"
#include "runtime/collectors/checked/barriers.h"
#include "runtime/collectors/checked/heap.h"
#include "runtime/collectors/store_checks/collector.h"
#include "runtime/inspect/reports.h"
#include "runtime/roots/images.h"
#include "runtime/roots/pins.h"

extern "C" const char tenure_abi_v3_for_tenure_checked = 0;
TenureRange tenure_heap;

namespace tenure {
namespace {

constinit CheckedHeap heap;

}  // namespace

constinit const StopProtocol &stopProtocol = kSafepoints;

void startCollector() {
  heap.init();
  startReports(heap.settings());
}

Object tryToAllocate(const void *frame, const TenureLayout &layout, uint64_t count, size_t size,
                     Placement placement) {
  return heap.allocate(WorldLock(frame), layout, count, size, placement);
}

void collectAll(const WorldLock &lock) { heap.collect(lock); }
const Settings &heapSettings() { return heap.settings(); }
TenureStatistics heapStatistics(const WorldLock & /*lock*/) { return heap.statistics(); }
bool isInHeap(Word address) { return heapRange().contains(address); }
Range heapRange() { return heap.space().range(); }
Object findObject(Word address) { return heap.space().find(address); }
Object findOldObject(Word address) { return findObject(address); }
Object findAnyObject(Word address) { return findObject(address); }
Word loadSlot(Word *slot) { return loadBarrier(heap.space(), addressOf(slot), *slot); }

}  // namespace tenure

using namespace tenure;

void *tenure_checked_load(void *slot, void *stored) {
  return wordsAt(loadBarrier(heap.space(), addressOf(slot), addressOf(stored)));
}

void *tenure_checked_encode(void *slot, void *value) {
  return wordsAt(storeBarrier(heap.space(), addressOf(slot), addressOf(value)));
}

void tenure_expose(uintptr_t number) { heap.expose(number & kWordAddressBits); }

// No address is used twice, so an object that has this one had it all along.
void tenure_recover(uintptr_t number, const char *location) {
  if (!heap.space().find(number & kWordAddressBits)) checkUnexposed(number, location);
}

void tenure_copy(void *to, const void *from, uint64_t size) {
  checkedCopy(heap.space(), addressOf(to), addressOf(from), size);
}

void tenure_clear(void *to, uint64_t size) { clearBytes(addressOf(to), size); }
