#include "runtime/collectors/generational/minor_collector.h"
#include "runtime/base/assertions.h"
#include "runtime/references/tables.h"

namespace tenure {
namespace {

// Added to a slot's address in the work list, if it need not point to an object's start.
constexpr Word kInteriorSlot = 1;
constexpr size_t kPairSize = 2 * kWordSize;

// Objects are a few words long, and a call to memcpy would take longer than this. `size` is at
// least a pair.
[[gnu::always_inline]] inline void copyPairs(Word to, Word from, size_t size) {
  auto copyPair = [&](size_t offset) {
    __builtin_memcpy(wordsAt(to + offset), wordsAt(from + offset), kPairSize);
  };
  copyPair(0);
  copyPair(size - kPairSize);
#ifdef __clang__
#pragma clang loop vectorize(disable) unroll(disable)
#endif
  for (size_t offset = kPairSize; offset + kPairSize < size; offset += kPairSize) {
    copyPair(offset);
    asm("");  // Or the loop becomes that call.
  }
}

}  // namespace

[[gnu::always_inline]] inline void MinorCollector::schedule(Word *slot, SlotKind kind) {
  TENURE_ASSERT(kind != SlotKind::kAmbiguous);
  if (condemned_.contains(addressIn(tagging_, *slot, kind))) {
    slots_.push(addressOf(slot) + (kind == SlotKind::kReference ? 0 : kInteriorSlot));
  }
}

void MinorCollector::scheduleSlotsOf(Object object) {
  object.forEachSlot([this](Word *slot, SlotKind kind)
                         __attribute__((always_inline)) { schedule(slot, kind); });
}

// Returns where the object is from now on.
[[gnu::always_inline]] inline Object MinorCollector::evacuate(Object object) {
  Word header = object.header();
  if (header & (kForwarded | kPinned | kFixed)) {
    if (header & kForwarded) return object.forwardee();
    pin(object);
    return object;
  }

  TENURE_ASSERT(condemned_.contains(object.address()) && (header & kHeaderFlags) == 0);
  noteLive(object);
  const auto &layout = *reinterpret_cast<const TenureLayout *>(header);
  size_t size = layout.empty_size, before = kWordSize;
  if (layout.flags != 0) {
    if (layout.flags != TENURE_LAYOUT_TAIL) return promoteUnusual(object);
    size = cellSize(layout, object.count());
    before = headerSize(layout);
  }
  if (size < kPairSize || size > RegionSpace::kLineSize) [[unlikely]] {
    return promoteUnusual(object);
  }
  Word memory = spaces_.regions.allocate(size);
  __builtin_prefetch(wordsAt(memory + kKiB), 1);
  copyPairs(memory, object.address() - before, size);
  Object copy(memory + before);
  object.forwardTo(copy);
  spaces_.regions.add(copy);
  moved_ += size;
  ++survivors_;
  if (layout.tail_runs != 0) {
    scheduleSlotsOf(copy);
  } else {
    forEachSlotOfMask(copy.address(), layout.fixed_mask,
                      [this](Word *slot, SlotKind kind)
                          __attribute__((always_inline)) { schedule(slot, kind); });
  }
  return copy;
}

Object MinorCollector::promoteUnusual(Object object) {
  const TenureLayout &layout = object.layout();
  requireKnownFlags(layout);
  size_t size = object.cell().size + paddingSize(layout);
  Object copy;
  if (size <= RegionSpace::kMaxCellSize) {
    copy = object.moveTo(spaces_.regions.allocate(size));
    spaces_.regions.add(copy);
  } else {
    Word memory = spaces_.large.allocate(size, layout);
    if (memory == 0) fatal("out of memory: the old generation is full");
    copy = object.moveTo(memory);
  }
  spaces_.noteOld(copy);
  moved_ += size;
  ++survivors_;
  scheduleSlotsOf(copy);
  return copy;
}

// A slot may come here twice, and then no longer points into the nursery.
[[gnu::always_inline]] inline void MinorCollector::visit(Word *slot, SlotKind kind) {
  Word value = *slot;
  Word address = untagged(tagging_, value);
  Object object(address);
  if (kind == SlotKind::kInterior) [[unlikely]] {
    address &= kWordAddressBits;
    object = condemned_.contains(address) ? spaces_.nursery.find(address) : Object();
    if (!object) return;
  } else if (!condemned_.contains(address) || isImmediate(tagging_, value)) {
    return;
  }
  Object copy = evacuate(object);
  TENURE_ASSERT(copy == object ? (object.header() & kPinned) != 0
                               : spaces_.old().contains(copy.address()));
  if (copy == object) [[unlikely]] {
    spaces_.remembered.add(addressOf(slot));  // The object is pinned, so it is still young.
    return;
  }
  *slot = relocated(value, object, copy);
}

void MinorCollector::pin(Object object) {
  if (!object || (object.header() & kPinned)) return;
  TENURE_ASSERT(!object.isForwarded());  // Pins come before anything moves.
  object.header() |= kPinned;
  pinned_.push(object);
  noteLive(object);
  scheduleSlotsOf(object);
}

void MinorCollector::drain() {
  auto slotOf = [](Word item) { return wordsAt(item & ~kInteriorSlot); };
  slots_.drain([&](Word item) { return untagged(tagging_, *slotOf(item)) - kWordSize; },
               [&](Word item) __attribute__((always_inline)) {
                 visit(slotOf(item),
                       item & kInteriorSlot ? SlotKind::kInterior : SlotKind::kReference);
                 return true;
               });
}

// The slots are scattered. A batch at a time, their cache misses overlap.
void MinorCollector::visitRemembered() {
  Word *batch[128];
  size_t count = 0;
  auto visitBatch = [&] {
    while (count != 0) {
      Word *slot = batch[--count];
      TENURE_ASSERT(spaces_.holderOf(addressOf(slot)));
      SlotKind kind = spaces_.kindOfOldSlot(addressOf(slot));
      if (kind != SlotKind::kData) schedule(slot, kind);
    }
    drain();
  };
  spaces_.remembered.drain([&](Word *slot) {
    __builtin_prefetch(slot);
    batch[count++] = slot;
    if (count == std::size(batch)) visitBatch();
  });
  visitBatch();
}

Object MinorCollector::find(Word address) { return spaces_.nursery.find(address); }

Object MinorCollector::survivor(Object object) { return object.forwardeeOrPinned(); }

Object MinorCollector::keepObject(Object object, Cause /*cause*/) { return evacuate(object); }

size_t MinorCollector::collect(const RootSet &roots) {
  Nursery &nursery = spaces_.nursery;
  begin(nursery.range(), nursery.range(), false);
  moved_ = survivors_ = 0;

  for (const TenureRoot &root : roots.roots()) {
    if (root.pins) pin(nursery.find(addressIn(tagging_, root)));
  }
  for (const TenureRoot &root : roots.roots()) {
    if (root.pins) continue;
    if (Object object = nursery.find(untagged(tagging_, root.value))) {
      *root.slot = relocated(root.value, object, evacuate(object));
    }
  }
  roots.updateDerived();
  visitRemembered();
  finishTrace(*this);
  TENURE_ASSERT(slots_.empty());

  for (Object object : pinned_) object.header() &= ~kPinned;
  nursery.reset(pinned_);
  return moved_;
}

}  // namespace tenure
