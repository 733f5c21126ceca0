#include "runtime/collectors/generational/in_place_collector.h"

#include "runtime/references/tables.h"

namespace tenure {

// Returns whether it had not been reached.
bool InPlaceCollector::mark(Object object) {
  if (survivor(object)) return false;
  if (spaces_.nursery.range().contains(object.address())) {
    object.header() |= kPinned;
    residents_.push(object);
  } else {
    spaces_.regions.add(object);
    ++result_.survivors;
    result_.promotedBytes += spaces_.youngLines.keepLinesOf(object);
    spaces_.noteOld(object);
  }
  result_.pinnedObjects += (object.header() & kFixed) != 0;
  noteLive(object);
  if (hasReferences(object.layout())) unscanned_.push(object);
  return true;
}

[[gnu::always_inline]] inline void InPlaceCollector::visit(Word *slot, SlotKind kind) {
  Word value = *slot;
  Word address = addressIn(tagging_, value, kind);
  if (!spaces_.isYoung(address)) return;
  bool isExact = kind == SlotKind::kReference && !isAllAmbiguous_;
  if (isExact && isImmediate(tagging_, value)) return;
  Object object = isExact ? Object(address) : find(address);
  if (!object) return;
  result_.ambiguousWords += kind == SlotKind::kAmbiguous || isAllAmbiguous_;
  mark(object);
  if (spaces_.nursery.range().contains(address)) spaces_.remembered.add(addressOf(slot));
}

void InPlaceCollector::drain() {
  while (!unscanned_.empty()) {
    unscanned_.pop().forEachSlot([this](Word *slot, SlotKind kind)
                                     __attribute__((always_inline)) { visit(slot, kind); });
  }
}

Object InPlaceCollector::find(Word address) { return spaces_.findYoung(address); }

Object InPlaceCollector::survivor(Object object) {
  bool isLive = spaces_.nursery.range().contains(object.address()) ? object.header() & kPinned
                                                                   : spaces_.regions.has(object);
  return isLive ? object : Object();
}

Object InPlaceCollector::keepObject(Object object, Cause /*cause*/) {
  mark(object);
  return object;
}

InPlaceCollector::Result InPlaceCollector::collect(const RootSet &roots) {
  begin(spaces_.mayBeYoung(), spaces_.nursery.range(), false);
  result_ = {};
  isAllAmbiguous_ = hasTrait(TENURE_TRAIT_INTERIOR);

  for (bool pins : {true, false}) {
    for (const TenureRoot &root : roots.roots()) {
      Object object = (root.pins != 0) == pins ? find(addressIn(tagging_, root)) : Object();
      if (object && mark(object) && pins && !(object.header() & kFixed)) ++result_.pinnedObjects;
    }
  }
  spaces_.remembered.drain([this](Word *slot) {
    SlotKind kind = spaces_.kindOfOldSlot(addressOf(slot));
    if (kind != SlotKind::kData) visit(slot, kind);
  });
  finishTrace(*this);

  for (Object resident : residents_) resident.header() &= ~kPinned;
  spaces_.nursery.reset(residents_);
  result_.retainedBytes = spaces_.youngLines.reset();
  return result_;
}

}  // namespace tenure
