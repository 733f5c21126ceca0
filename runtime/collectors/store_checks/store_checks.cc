// Ends a program that stores a reference where no collection will see it. The pass
// tenure-check-stores adds the calls.
//
// A right program must never be stopped, so a store is refused only if all of these fail:
//
// 1. Compiled code tests one range that the thread knows to be roots (threads/known_roots.h).
// 2. The thread searches what it can read while others run: its own frames, globals and blocks
//    (root_ranges.h), and the marks of objects that stay in place (held_objects.h).
// 3. It stops the other threads, and searches every stack for the slot and for a pin of the object.
// 4. A trace function may cover the slot (roots/unrooted_stores.h).
//
// The third step is slow. A program that passes it often in one cycle takes it for only a sample of
// its stores until the next, and the rest go unchecked. So does a store that meets another thread's
// collection there.

#include <atomic>
#include <iterator>

#include "collector/abi.h"
#include "runtime/base/address_map.h"
#include "runtime/base/keep_errno.h"
#include "runtime/base/words.h"
#include "runtime/collectors/store_checks/collector.h"
#include "runtime/collectors/store_checks/held_objects.h"
#include "runtime/collectors/store_checks/root_ranges.h"
#include "runtime/heap/collector.h"
#include "runtime/roots/unrooted_stores.h"
#include "runtime/threads/known_roots.h"
#include "runtime/threads/locks.h"
#include "runtime/threads/safepoints/safepoints.h"
#include "runtime/threads/safepoints/stacks.h"

namespace tenure {
namespace {

constexpr Range kEverything = {0, SIZE_MAX};
// It has no slot, but keeps compiled code from calling again for a value outside the heap.
constexpr Range kNothing = {0, 1};

// A thread's first glances of a cycle are free. Each later one lets this many stores pass, and more
// for each stack that it had to read.
constexpr size_t kFreeGlances = 64;
constexpr size_t kStoresPerGlance = 4096;
constexpr size_t kStoresPerStack = 16;

struct Budget {
  size_t cycle = 0;
  size_t glances = 0;
  size_t storesToPass = 0;
};
[[gnu::tls_model("initial-exec")]] constinit thread_local Budget budget;

constinit std::atomic<bool> hasBeenStuck;

// Headers that are known to be real. `blockMutex` guards the map, and the array caches it.
constinit AddressMap realHeaders;
constinit std::atomic<Word> recentHeaders[256];

bool isRealHeader(Word header) {
  std::atomic<Word> &recent =
      recentHeaders[header / TENURE_LAYOUT_ALIGNMENT % std::size(recentHeaders)];
  if (recent.load(std::memory_order_relaxed) == header) return true;
  MutexLock lock(blockMutex);
  if (!realHeaders.find(header)) return false;
  recent.store(header, std::memory_order_relaxed);
  return true;
}

// Calls `look` while the other threads are stopped, if the budget allows that.
template <typename Look>
void glance(Look look) {
  if (size_t cycle = cyclesOfStoreChecks(); cycle != budget.cycle) budget = {.cycle = cycle};
  if (budget.storesToPass != 0) {
    --budget.storesToPass;
    return;
  }
  if (hasBeenStuck.load(std::memory_order_relaxed)) return;
  auto lookAndCharge = [](void *context) {
    (*static_cast<Look *>(context))();
    if (++budget.glances < kFreeGlances) return;
    budget.storesToPass =
        kStoresPerGlance + kStoresPerStack * (mutators().size() + programStacks().size());
  };
  if (glanceAtWorld(lookAndCharge, &look) == Glance::kStuck)
    hasBeenStuck.store(true, std::memory_order_relaxed);
}

// The address in `value`, or zero if that is none in the heap.
Word targetOf(Word value) {
  Word address = untagged(tagging(), value);
  return isInHeap(address) && !isImmediate(tagging(), value) ? address : 0;
}

// Returns whether the slot is in a root.
bool checkStore(Word slot, Word value, TenureRange &known, Word frame, const char *location) {
  Range found = mayStoreAnywhere() ? kEverything : findInOwnFrames(slot);
  if (found.size != 0) rememberRange(tenure_known_roots[0], found);
  if (found.size == 0) found = findInTables(slot);
  if (Word target = targetOf(value); found.size == 0 && target != 0 && !isPlainlyHeld(target)) {
    glance([&] {
      found = findInAllThreads(slot);
      if (found.size == 0 && !isHeldAnywhere(target, frame))
        refuseStore({.location = location, .slot = slot});
    });
  }
  rememberRange(known, found.size != 0 ? found : kNothing);
  return found.size != 0;
}

bool isData(Object holder, Word slot) {
  return holder.encloses(slot + kWordSize) && slot >= holder.address() &&
         holder.kindOf(slot) == SlotKind::kData;
}

}  // namespace
}  // namespace tenure

using namespace tenure;

void tenure_check_store(uintptr_t slot, uintptr_t value, TenureRange *known, uintptr_t frame,
                        const char *location) {
  KeepErrno keepErrno;
  checkStore(slot, value, *known, frame, location);
}

// If one slot is in a root, the others are taken to be.
void tenure_check_copy(uintptr_t first, uint64_t stride, uintptr_t end, TenureRange *known,
                       uintptr_t frame, const char *location) {
  KeepErrno keepErrno;
  for (Word slot = first; slot + kWordSize <= end; slot += stride) {
    Word value = loadWord(slot);
    if ((slot == first || targetOf(value) != 0) && checkStore(slot, value, *known, frame, location))
      return;
  }
}

// `object` may be an interior pointer, so the word before it is a header only if a search of the
// heap has once found it to be. A store that has met a false one is not checked again.
void tenure_check_slot(uintptr_t slot, uintptr_t value, uintptr_t object, uintptr_t *passed,
                       uintptr_t frame, const char *location) {
  constexpr Word kGivenUp = 1;
  std::atomic_ref verdict(*passed);
  Word before = verdict.load(std::memory_order_relaxed);
  Word header = loadWord(object - kWordSize), target = targetOf(value);
  if (before == kGivenUp || header == 0) return;
  KeepErrno keepErrno;
  bool isKnown = isRealHeader(header);
  if (mayStoreAnywhere() || (isKnown && !isData(Object(object), slot))) {
    if (before == 0) verdict.store(header, std::memory_order_relaxed);
    return;
  }
  if (isKnown && (target == 0 || isPlainlyHeld(target))) return;
  glance([&] {
    Object holder = findAnyObject(slot + kWordSize);
    if (holder == Object(object)) {
      MutexLock lock(blockMutex);
      realHeaders[header] = 1;
    } else {
      verdict.store(kGivenUp, std::memory_order_relaxed);
    }
    if (holder && target != 0 && isData(holder, slot) && !isHeldAnywhere(target, frame))
      refuseStore({location, slot, holder.layout().name, slot - holder.address()});
  });
}
