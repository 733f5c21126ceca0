#include "runtime/collectors/generational/minor_collector.h"
#include "runtime/base/assertions.h"
#include "runtime/platform/publication.h"
#include "runtime/references/tables.h"

namespace tenure {
namespace {

// Added to a slot's address in the work list, if it need not point to an object's start.
constexpr Word kInteriorSlot = 1;
constexpr size_t kPairSize = 2 * kWordSize;
constexpr size_t kMaxQuickSize = 32 * kWordSize;  // The work list has room for its slots.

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

// A BackgroundMarker that reads the slot finds the copy whole.
[[gnu::always_inline]] inline void publish(Word *slot, Word value) {
  Publication::store(*slot, value);
}

}  // namespace

[[gnu::always_inline]] inline void MinorCollector::schedule(Word *slot, SlotKind kind) {
  TENURE_ASSERT(kind != SlotKind::kAmbiguous);
  if (condemned_.contains(addressIn(tagging_, *slot, kind))) {
    edges_.push({addressOf(slot) + (kind == SlotKind::kReference ? 0 : kInteriorSlot), *slot});
  }
}

void MinorCollector::scheduleSlotsOf(Object object) {
  object.forEachSlot([this](Word *slot, SlotKind kind)
                         __attribute__((always_inline)) { schedule(slot, kind); });
}

// Returns where the object is from now on.
Object MinorCollector::evacuate(Object object) {
  Word header = object.header();
  if (header & (kForwarded | kPinned | kFixed)) {
    if (header & kForwarded) return object.forwardee();
    pin(object);
    return object;
  }

  TENURE_ASSERT(condemned_.contains(object.address()) && (header & kHeaderFlags) == 0);
  noteLive(object);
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
void MinorCollector::visit(Word *slot, SlotKind kind) {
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
  publish(slot, relocated(value, object, copy));
}

void MinorCollector::pin(Object object) {
  if (!object || (object.header() & kPinned)) return;
  TENURE_ASSERT(!object.isForwarded());  // Pins come before anything moves.
  object.header() |= kPinned;
  pinned_.push(object);
  noteLive(object);
  scheduleSlotsOf(object);
}

// Each object's children wait for its header and its layout, so the loop is as fast as that chain
// of loads is short. It reads them from the original, since a load from the copy would wait for the
// stores.
void MinorCollector::drain() {
  RegionSpace &regions = spaces_.regions;
  const Range young = condemned_;
  const TenureTagging tagging = tagging_;
  const Bitmap headers = regions.tables().headers;
  RegionSpace::Hole hole = regions.hole();
  size_t moved = 0, survivors = 0;
  bool isWatched = newlyLive() != nullptr;

  // Returns false unless the object is small and has a plain layout, or has moved already.
  auto tryQuickly = [&](Edge edge, WorkList<Edge>::Top &top) __attribute__((always_inline)) {
    if ((edge.slot & kInteriorSlot) || isImmediate(tagging, edge.value)) return false;
    Object object(untagged(tagging, edge.value));
    Word header = object.header();
    if (header & kForwarded) {
      publish(wordsAt(edge.slot), relocated(edge.value, object, Object(header - kForwarded)));
      return true;
    }
    if ((header & kHeaderFlags) || isWatched) return false;
    const auto &layout = *reinterpret_cast<const TenureLayout *>(header);
    size_t size = layout.empty_size, before = kWordSize;
    uint64_t mask = layout.fixed_mask, elements = 0;
    if (layout.flags != 0) {
      if (layout.flags != TENURE_LAYOUT_TAIL) return false;
      size = cellSize(layout, object.count());
      before = headerSize(layout);
      elements = layout.tail_runs;
    }
    if (size < kPairSize || size > kMaxQuickSize) return false;
    Word memory = regions.allocate(size, hole);
    __builtin_prefetch(wordsAt(memory + kKiB), 1);
    Object copy(memory + before);
    auto schedule = [&](Word *slot, SlotKind /*kind*/) __attribute__((always_inline)) {
      if (young.contains(untagged(tagging, *slot)))
        top.push({relocated(addressOf(slot), object, copy), *slot});
    };
    if (elements != 0) forEachSlotOfElements(layout, object.tail(), object.count(), schedule);
    forEachSlotOfMask(object.address(), mask, schedule);
    copyPairs(memory, object.address() - before, size);
    object.forwardTo(copy);
    headers.publish(copy.headerAddress());
    publish(wordsAt(edge.slot), relocated(edge.value, object, copy));
    moved += size;
    ++survivors;
    return true;
  };
  edges_.drain([&](Edge edge) { return untagged(tagging, edge.value) - kWordSize; },
               [&](Edge edge, WorkList<Edge>::Top &top) __attribute__((always_inline)) {
                 if (tryQuickly(edge, top)) [[likely]] {
                   return true;
                 }
                 regions.hole() = hole;
                 top.aside([&] {
                   visit(wordsAt(edge.slot & ~kInteriorSlot),
                         edge.slot & kInteriorSlot ? SlotKind::kInterior : SlotKind::kReference);
                 });
                 hole = regions.hole();
                 return true;
               });
  regions.hole() = hole;
  moved_ += moved;
  survivors_ += survivors;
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
  TENURE_ASSERT(edges_.empty());

  for (Object object : pinned_) object.header() &= ~kPinned;
  nursery.reset(pinned_);
  return moved_;
}

}  // namespace tenure
