// A set of slots that the write barrier fills, such as those of old objects that may point to young
// ones.
//
// No safepoint falls between a store and its barrier, so a collection sees both or neither. A slot
// that has since been overwritten is harmless.

#ifndef TENURE_RUNTIME_COLLECTORS_GENERATIONAL_REMEMBERED_SET_H_
#define TENURE_RUNTIME_COLLECTORS_GENERATIONAL_REMEMBERED_SET_H_

#include <atomic>
#include <bit>
#include <initializer_list>
#include <utility>

#include "runtime/base/assertions.h"
#include "runtime/heap/bitmap.h"
#include "runtime/platform/memory.h"
#include "runtime/platform/process.h"

namespace tenure {

// A bit for each slot, and a list of the groups of 64 in which one is set. Its size is therefore
// bounded by the heap's, and adding never allocates or locks.
class RememberedSet {
 public:
  // With `drainsApart`, one thread may drain the set in steps while others add to it.
  void init(Reservation &reservation, Range old, bool drainsApart = false) {
    old_ = old;
    slots_.cover(reservation, old);
    drainingSlots_ = slots_;
    if (drainsApart) drainingSlots_.cover(reservation, old);
    for (Word **list : {&groups_, &draining_})
      *list = static_cast<Word *>(reservation.addList(old, Bitmap::kGroupSize, sizeof(Word)));
  }

  // Any thread may call this. A slot outside the old generation is ignored. Returns whether
  // the slot is new.
  //
  // Relaxed order is enough: a drain begins only in a pause, and stopping a thread orders all that
  // it did before.
  bool add(Word slot) {
    if (!old_.contains(slot)) return false;
    TENURE_ASSERT(slot % kWordSize == 0);
    return addToGroup(slot, Bitmap::bitOf(slot));
  }

  // The same for several slots of the group that `slot` is in.
  bool addToGroup(Word slot, Word bits) {
    std::atomic_ref group(slots_.groupOf(slot));
    Word before = group.load(std::memory_order_relaxed);
    // A locked instruction waits for every earlier store, and those often miss the cache.
    if (isOnlyThread()) {
      group.store(before | bits, std::memory_order_relaxed);
      size_t count = groupCount_.load(std::memory_order_relaxed);
      groups_[count] = alignDown(slot, Bitmap::kGroupSize);
      groupCount_.store(count + (before == 0), std::memory_order_relaxed);
    } else if ((bits & ~before) && group.fetch_or(bits, std::memory_order_relaxed) == 0) {
      groups_[groupCount_.fetch_add(1, std::memory_order_relaxed)] =
          alignDown(slot, Bitmap::kGroupSize);
    }
    return (bits & ~before) != 0;
  }

  void prefetch(Word slot) const { __builtin_prefetch(&slots_.groupOf(slot), 1); }

  // Any thread may call this too.
  bool hasAnyIn(Range range) const {
    bool found = false;
    slots_.forEachGroup(range, [&](Word &group, Word bits) {
      found |= (std::atomic_ref(group).load(std::memory_order_relaxed) & bits) != 0;
    });
    return found;
  }

  // Empties the set, calling visit(Word *slot) for each slot. `visit` may add slots. Each of
  // those either stays in the set, or is visited later in the same call.
  template <typename Visit>
  void drain(Visit &&visit) {
    for (beginDrain(); isDraining();) drainGroup(visit);
  }

  // The same in steps, between which threads may add slots.
  void beginDrain() {
    TENURE_ASSERT(!isDraining());
    drainCount_ = groupCount_.exchange(0, std::memory_order_relaxed);
    drained_ = 0;
    std::swap(groups_, draining_);
    std::swap(slots_, drainingSlots_);
  }
  bool isDraining() const { return drained_ != drainCount_; }
  template <typename Visit>
  [[gnu::always_inline]] void drainGroup(Visit &&visit) {
    if (drained_ + kLookAhead < drainCount_)
      __builtin_prefetch(&drainingSlots_.groupOf(draining_[drained_ + kLookAhead]));
    Word group = draining_[drained_++];
    TENURE_ASSERT(old_.contains(group) && drainingSlots_.groupOf(group) != 0);
    for (Word bits = std::exchange(drainingSlots_.groupOf(group), 0); bits != 0; bits &= bits - 1) {
      visit(wordsAt(group) + std::countr_zero(bits));
    }
  }

  // Empties the set, even if an `add` was cut short. `committed` has all its slots.
  void clear(std::initializer_list<Range> committed) {
    for (Range range : committed) {
      slots_.discardGroups(range);
      drainingSlots_.discardGroups(range);
    }
    groupCount_.store(0, std::memory_order_relaxed);
    drained_ = drainCount_;
  }

 private:
  static constexpr size_t kLookAhead = 8;

  Range old_;
  Bitmap slots_;
  Word *groups_ = nullptr;
  // Those two change places with these while they are read.
  Bitmap drainingSlots_;
  Word *draining_ = nullptr;
  std::atomic<size_t> groupCount_;
  size_t drainCount_ = 0;
  size_t drained_ = 0;
};

}  // namespace tenure

#endif  // TENURE_RUNTIME_COLLECTORS_GENERATIONAL_REMEMBERED_SET_H_
