#include "runtime/collectors/checked/barriers.h"

#include <atomic>

#include "runtime/base/words.h"
#include "runtime/collectors/checked/report.h"
#include "runtime/roots/images.h"

namespace tenure {
namespace {

[[noreturn]] void reportSlot(const char *fault, const HeapSlot &slot, const char *detail) {
  reportFault("%s: offset %zu of the %s at %p %s", fault, slot.address - slot.holder.address(),
              slot.holder.layout().name, static_cast<void *>(wordsAt(slot.holder.address())),
              detail);
}

bool pointsInto(Range range, SlotKind kind, Word value) {
  return range.contains(addressIn(tagging(), value, kind)) &&
         (kind != SlotKind::kReference || !isImmediate(tagging(), value));
}

[[noreturn]] void reportInterior(const HeapSlot &slot) {
  reportSlot("interior pointer", slot, "is given one, and is not marked as an interior slot");
}

// Whether a value that looks like an immediate is a pointer into an object. A number has those bits
// only if it is made from the object's address, and taking that has fixed the object.
bool isOddPointer(const CheckedSpace &space, Word value) {
  Object object = space.range().contains(value) ? space.find(value) : Object();
  return object && value != object.address() &&
         !(std::atomic_ref(object.header()).load(std::memory_order_relaxed) & kFixed);
}

// The object that holds the `size` bytes at `address`. There is none if they are outside the heap.
Object holderOf(const CheckedSpace &space, Word address, size_t size) {
  if (!space.range().contains(address)) return {};
  Object holder = space.find(address);
  void *pointer = wordsAt(address);
  if (!holder) reportFault("stale reference: no object is at %p now", pointer);
  if (size > holder.cell().end() - address) {
    reportFault("out of bounds: %zu bytes at offset %zu of the %s at %p run past its end", size,
                address - holder.address(), holder.layout().name,
                static_cast<void *>(wordsAt(holder.address())));
  }
  return holder;
}

HeapSlot referenceSlot(Object holder, Word address) {
  HeapSlot slot = {holder, address, holder.kindOf(address)};
  if (slot.kind == SlotKind::kData) {
    reportSlot("wrong layout", slot, "is used as a reference, and its layout says plain data");
  }
  return slot;
}

}  // namespace

bool isUnchecked(SlotKind kind) {
  return isWord(kind) || (kind == SlotKind::kReference && hasTrait(TENURE_TRAIT_INTERIOR));
}

Word decode(const CheckedSpace &space, const HeapSlot &slot, Word stored) {
  if (isWord(slot.kind)) return stored;
  if (pointsInto(space.mirror(), slot.kind, stored)) return stored - space.range().size;
  if (!isUnchecked(slot.kind) && pointsInto(space.range(), slot.kind, stored)) {
    reportSlot("missing store barrier", slot,
               "was written without one, as plain bytes or by native code");
  }
  return stored;
}

Word encode(const CheckedSpace &space, const HeapSlot &slot, Word value) {
  if (isWord(slot.kind)) return value;
  if (pointsInto(space.mirror(), slot.kind, value)) {
    reportSlot("missing load barrier", slot, "is given a reference that was read without one");
  }
  // The trait may come with a library. A reference is stored the same way before and after that, as
  // compare-exchange needs.
  bool mayBeInterior = slot.kind == SlotKind::kInterior || isUnchecked(slot.kind);
  if (!pointsInto(space.range(), slot.kind, value)) {
    if (!mayBeInterior && isOddPointer(space, value)) reportInterior(slot);
    return value;
  }
  Word address = untagged(tagging(), value);
  Object object = space.find(address);
  if (!object) reportSlot("stale reference", slot, "is given an address at which no object is now");
  if (!mayBeInterior && object.address() != address) reportInterior(slot);
  return value + space.range().size;
}

Word loadBarrier(const CheckedSpace &space, Word slot, Word stored) {
  Object holder = holderOf(space, slot, kWordSize);
  // The optimizer may load a word as a reference on a path where it turns out to be data, so a load
  // from a plain slot is no error.
  SlotKind kind = holder ? holder.kindOf(slot) : SlotKind::kData;
  return kind == SlotKind::kData ? stored : decode(space, {holder, slot, kind}, stored);
}

Word storeBarrier(const CheckedSpace &space, Word slot, Word value) {
  Object holder = holderOf(space, slot, kWordSize);
  if (!holder) return value;
  if (holder.kindOf(slot) == SlotKind::kData &&
      !pointsInto(space.range(), SlotKind::kReference, value)) {
    return value;
  }
  return encode(space, referenceSlot(holder, slot), value);
}

void checkedCopy(const CheckedSpace &space, Word to, Word from, size_t size) {
  if (size == 0) return;
  Object target = holderOf(space, to, size);
  Object source = holderOf(space, from, size);
  auto holdsReferences = [](Object object) { return object && hasReferences(object.layout()); };
  if (!holdsReferences(target) && !holdsReferences(source)) return moveBytes(to, from, size);

  // Words are counted on a side that has references. The bytes around them are plain.
  Word anchor = holdsReferences(target) ? to : from;
  size_t head = std::min(size, alignUp(anchor, kWordSize) - anchor);
  size_t words = (size - head) / kWordSize;
  size_t tail = head + words * kWordSize;
  bool backwards = to - from < size;
  backwards ? moveBytes(to + tail, from + tail, size - tail) : moveBytes(to, from, head);
  for (size_t i = 0; i < words; ++i) {
    size_t offset = head + (backwards ? words - 1 - i : i) * kWordSize;
    Word value = loadWord(from + offset);
    SlotKind kind = source ? source.kindOf(from + offset) : SlotKind::kData;
    if (kind != SlotKind::kData) value = decode(space, {source, from + offset, kind}, value);
    if (target &&
        (target.kindOf(to + offset) != SlotKind::kData ||
         (kind != SlotKind::kData && !isWord(kind) && pointsInto(space.range(), kind, value)))) {
      value = encode(space, referenceSlot(target, to + offset), value);
    }
    storeWord(to + offset, value);
  }
  backwards ? moveBytes(to, from, head) : moveBytes(to + tail, from + tail, size - tail);
}

}  // namespace tenure
