// Heap objects as the collectors see them. collector/abi.h has the format.

#ifndef TENURE_RUNTIME_OBJECT_OBJECT_H_
#define TENURE_RUNTIME_OBJECT_OBJECT_H_

#include <algorithm>
#include <bit>
#include <cstring>
#include <span>

#include "collector/abi.h"
#include "collector/slot_kind.h"
#include "runtime/base/address.h"
#include "runtime/base/assertions.h"
#include "runtime/object/traits.h"

namespace tenure {

// Header flags. The first two are set only during a collection.
inline constexpr Word kForwarded = 1;  // The other bits are the object's new address.
inline constexpr Word kPinned = 4;
inline constexpr Word kFixed = 8;  // It never moves.
inline constexpr Word kHeaderFlags = (1 << TENURE_HEADER_FLAG_BITS) - 1;

inline constexpr uint32_t kKnownLayoutFlags = TENURE_LAYOUT_TAIL | TENURE_LAYOUT_OVERALIGNED |
                                              TENURE_LAYOUT_INTERIOR | TENURE_LAYOUT_WIDE |
                                              TENURE_LAYOUT_WORDS;

[[noreturn]] void reportUnknownFlags(const TenureLayout &layout);

// A flag from a later compiler may stand for slots that this runtime would miss. Compiled code
// allocates inline, so the runtime may first meet such a layout in a trace. There the fast paths
// are only for layouts whose flags they know, and each slow path calls this.
inline void requireKnownFlags(const TenureLayout &layout) {
  if (layout.flags & ~kKnownLayoutFlags) [[unlikely]] {
    reportUnknownFlags(layout);
  }
}

inline bool hasTail(const TenureLayout &layout) { return layout.flags & TENURE_LAYOUT_TAIL; }
inline bool hasReferences(const TenureLayout &layout) {
  return layout.fixed_runs != 0 || layout.tail_runs != 0;
}
inline std::span<const TenureRun> fixedRuns(const TenureLayout &layout) {
  return {reinterpret_cast<const TenureRun *>(&layout + 1), layout.fixed_runs};
}
inline std::span<const TenureRun> tailRuns(const TenureLayout &layout) {
  return {fixedRuns(layout).data() + layout.fixed_runs, layout.tail_runs};
}

// The bytes before the payload.
inline size_t headerSize(const TenureLayout &layout) {
  return hasTail(layout) ? 2 * kWordSize : kWordSize;
}

// The bytes that an object takes, header included. The count must have passed checkedCellSize.
inline size_t cellSize(const TenureLayout &layout, uint64_t count) {
  return alignUp(layout.empty_size + count * layout.element_size, kWordSize);
}

// The most padding that aligning the payload can take.
inline size_t paddingSize(const TenureLayout &layout) { return layout.alignment - kWordSize; }

// The cell size plus padding of a new object, or SIZE_MAX if no heap could hold that.
size_t paddedCellSize(const TenureLayout &layout, uint64_t count);

// The same, but that ends the program.
size_t checkedCellSize(const TenureLayout &layout, uint64_t count);

inline SlotKind kindOfSlots(const TenureRun &run) {
  if (run.interior >= TENURE_RUN_GUARDED) return SlotKind::kGuarded;
  if (run.interior == TENURE_RUN_AMBIGUOUS) return SlotKind::kAmbiguous;
  return run.interior ? SlotKind::kInterior : SlotKind::kReference;
}

inline bool isImmediate(const TenureTagging &tagging, Word value) {
  return ((value & tagging.immediate_mask) == tagging.immediate_value) !=
         (tagging.immediate_negated != 0);
}

// What a slot of a guarded run is now: kGuarded, kAmbiguous or kData.
inline SlotKind evaluateGuard(const TenureLayout &layout, const TenureRun &run, Word slot) {
  const TenureRun *end = tailRuns(layout).data() + layout.tail_runs;
  const auto *guard =
      reinterpret_cast<const TenureGuard *>(end) + run.interior - TENURE_RUN_GUARDED;
  for (;; ++guard) {
    if (guard->distance != 0 && hasTrait(TENURE_TRAIT_TORN_VARIANTS)) return SlotKind::kAmbiguous;
    if ((*wordsAt(slot + guard->distance) & guard->mask) != guard->value) return SlotKind::kData;
    if (!(guard->flags & TENURE_GUARD_AND_NEXT)) break;
  }
  bool isNumber =
      (guard->flags & TENURE_GUARD_IMMEDIATES) && isImmediate(tagging(), *wordsAt(slot));
  if (!isNumber) return SlotKind::kGuarded;
  return hasTrait(TENURE_TRAIT_INTERIOR) ? SlotKind::kAmbiguous : SlotKind::kData;
}

// Calls visit(Word *slot, SlotKind) for each slot of `runs` in the record at `base`. It passes over
// those whose guards fail.
template <typename Visit>
[[gnu::always_inline]] inline void forEachSlotOfRuns(const TenureLayout &layout, Word base,
                                                     std::span<const TenureRun> runs,
                                                     Visit &&visit) {
  for (const TenureRun &run : runs) {
    Word slot = base + run.offset;
    for (uint32_t i = 0; i < run.count; ++i, slot += run.stride) {
      SlotKind kind = kindOfSlots(run);
      if (kind == SlotKind::kGuarded) kind = evaluateGuard(layout, run, slot);
      if (kind != SlotKind::kData) visit(wordsAt(slot), kind);
    }
  }
}

// Calls visit(Word *slot, SlotKind) for each slot that a `fixed_mask` names in the record at
// `base`. The last comes first, so that a stack gives them back in order.
template <typename Visit>
[[gnu::always_inline]] inline void forEachSlotOfMask(Word base, uint64_t mask, Visit &&visit) {
  while (mask != 0) {
    int index = std::bit_width(mask) - 1;
    mask &= ~(uint64_t{1} << index);
    visit(wordsAt(base) + index, SlotKind::kReference);
  }
}

// As forEachSlotOfRuns, for `count` tail elements from `first`.
template <typename Visit>
[[gnu::always_inline]] inline void forEachSlotOfElements(const TenureLayout &layout, Word first,
                                                         uint64_t count, Visit &&visit) {
  if (layout.tail_runs == 0) return;
  if (layout.element_size == kWordSize && !tailRuns(layout)[0].interior) {
    for (Word &slot : std::span(wordsAt(first), count)) visit(&slot, SlotKind::kReference);
    return;
  }
  for (uint64_t i = 0; i < count; ++i) {
    forEachSlotOfRuns(layout, first + i * layout.element_size, tailRuns(layout), visit);
  }
}

// An object, by the address of its payload. It converts to false if there is none.
class Object {
 public:
  constexpr Object() = default;
  constexpr explicit Object(Word address) : address_(address) {}

  // Where an object goes in the checkedCellSize bytes at `memory`.
  static Object placedAt(Word memory, const TenureLayout &layout) {
    return Object(alignUp(memory + headerSize(layout), layout.alignment));
  }

  // Makes an object in zeroed memory.
  static Object create(Word memory, const TenureLayout &layout, uint64_t count) {
    Object object = placedAt(memory, layout);
    TENURE_ASSERT((addressOf(&layout) & kHeaderFlags) == 0);
    object.header() = addressOf(&layout);
    if (hasTail(layout)) object.countWord() = count << TENURE_HEADER_FLAG_BITS | TENURE_COUNT_TAG;
    return object;
  }

  explicit operator bool() const { return address_ != 0; }
  auto operator<=>(const Object &) const = default;

  Word address() const { return address_; }
  Word headerAddress() const { return address_ - kWordSize; }
  Word &header() const { return *wordsAt(headerAddress()); }

  bool isForwarded() const { return header() & kForwarded; }
  Object forwardee() const {
    TENURE_ASSERT(isForwarded());
    return Object(header() - kForwarded);
  }
  void forwardTo(Object copy) const {
    TENURE_ASSERT((header() & (kForwarded | kPinned | kFixed)) == 0);
    header() = copy.address_ + kForwarded;
  }

  // Where a copying collection has left the object, if it has reached it.
  Object forwardeeOrPinned() const {
    return isForwarded() ? forwardee() : header() & kPinned ? *this : Object();
  }

  // Not for a forwarded object.
  const TenureLayout &layout() const {
    TENURE_ASSERT(!isForwarded());
    return *reinterpret_cast<const TenureLayout *>(header() & ~kHeaderFlags);
  }
  uint64_t count() const { return hasTail(layout()) ? countWord() >> TENURE_HEADER_FLAG_BITS : 0; }
  Word tail() const { return address_ + layout().fixed_size; }

  // The object's memory, header included. A forwarded object still knows it.
  Range cell() const {
    Object current = isForwarded() ? forwardee() : *this;
    return {address_ - headerSize(current.layout()), cellSize(current.layout(), current.count())};
  }

  // Whether `address` is in the payload or one past its end.
  bool encloses(Word address) const { return address >= address_ && address <= cell().end(); }

  // Copies the object into cell().size + paddingSize bytes at `memory`, and forwards to the copy.
  Object moveTo(Word memory) const {
    Object copy = placedAt(memory, layout());
    Range from = cell();
    memcpy(wordsAt(copy.address_ - (address_ - from.start)), wordsAt(from.start), from.size);
    forwardTo(copy);
    return copy;
  }

  // Calls visit(Word *slot, SlotKind) for each reference slot.
  template <typename Visit>
  [[gnu::always_inline]] void forEachSlot(Visit &&visit) const {
    forEachFixedSlot(visit);
    if (layout().tail_runs != 0) forEachSlotOfElements(layout(), tail(), count(), visit);
  }

  template <typename Visit>
  [[gnu::always_inline]] void forEachFixedSlot(Visit &&visit) const {
    const TenureLayout &shape = layout();
    if (shape.flags & ~(TENURE_LAYOUT_TAIL | TENURE_LAYOUT_OVERALIGNED)) [[unlikely]] {
      requireKnownFlags(shape);
      forEachSlotOfRuns(shape, address_, fixedRuns(shape), visit);
      return;
    }
    for (uint64_t mask = shape.fixed_mask; mask != 0; mask &= mask - 1) {
      visit(wordsAt(address_) + std::countr_zero(mask), SlotKind::kReference);
    }
  }

  // What the layout says of the word at `slot`, which is at or after the payload's start.
  SlotKind kindOf(Word slot) const;

  // The same, with its guards evaluated.
  SlotKind currentKindOf(Word slot) const;

 private:
  template <typename KindInRun>
  SlotKind findKind(Word slot, KindInRun kindInRun) const;

  Word &countWord() const { return wordsAt(address_)[-2]; }

  Word address_ = 0;
};

// The address in a slot's value: the value without its tag bits.
inline Word untagged(const TenureTagging &tagging, Word value) { return value & ~tagging.tag_mask; }

// The same, for a slot of any kind. A word may have the language's own bits above its address.
inline Word addressIn(const TenureTagging &tagging, Word value, SlotKind kind) {
  return isWord(kind) ? value & kWordAddressBits : untagged(tagging, value);
}

// `value`, which points into `from`, with the same tag bits and offset into `to`.
inline Word relocated(Word value, Object from, Object to) {
  return value + (to.address() - from.address());
}

}  // namespace tenure

#endif  // TENURE_RUNTIME_OBJECT_OBJECT_H_
