#include "runtime/collectors/generational/compactor.h"

#include "runtime/base/assertions.h"
#include "runtime/references/tables.h"

namespace tenure {

bool Compactor::isEvacuating(Word inside) const {
  const RegionSpace &regions = spaces_.regions;
  return regions.extent().isCommitted(inside) && regions.tables().regions[inside].isEvacuating;
}

void Compactor::pin(Word address) {
  Object object = find(address);
  if (!object || (object.header() & kPinned)) return;
  object.header() |= kPinned;
  pinned_.push(object);
}

void Compactor::pinAmbiguousTargets() {
  auto pinTargets = [this](Object holder) {
    if (!(holder.layout().flags & TENURE_LAYOUT_WORDS)) return;
    holder.forEachSlot([this](Word *slot, SlotKind kind) {
      if (kind == SlotKind::kAmbiguous) pin(addressIn(tagging_, *slot, kind));
    });
  };
  spaces_.forEachOldObject(pinTargets);
  std::ranges::for_each(spaces_.nursery.residents(), pinTargets);
}

template <typename Visit>
void Compactor::forEachEvacuee(Visit &&visit) const {
  for (Word region : spaces_.regions.evacuating()) {
    if (isEvacuating(region))
      spaces_.regions.tables().forEachObject({region, RegionSpace::kRegionSize}, visit);
  }
}

size_t Compactor::move() {
  size_t moved = 0;
  forEachEvacuee([&](Object object) {
    if ((object.header() & (kFixed | kPinned)) || !spaces_.regions.tryToPrepare(0)) return;
    size_t size = object.cell().size + paddingSize(object.layout());
    Object copy = object.moveTo(spaces_.regions.allocate(size));
    TENURE_ASSERT(!isEvacuating(copy.headerAddress()));
    spaces_.regions.add(copy);
    spaces_.noteOld(copy);
    moved += size;
  });
  return moved;
}

[[gnu::always_inline]] inline void Compactor::update(Word *slot, SlotKind kind) const {
  Word value = *slot;
  Word address = addressIn(tagging_, value, kind);
  bool isExact = kind == SlotKind::kReference;
  if (!isEvacuating(address - kWordSize) || (isExact && isImmediate(tagging_, value))) return;
  Object object = isExact ? Object(address) : spaces_.regions.find(address);
  if (!object || !object.isForwarded()) return;
  TENURE_ASSERT(kind != SlotKind::kAmbiguous);
  *slot = relocated(value, object, object.forwardee());
}

void Compactor::updateSlotsOf(Object object) const {
  object.forEachSlot([this](Word *slot, SlotKind kind)
                         __attribute__((always_inline)) { update(slot, kind); });
}

Object Compactor::find(Word address) {
  return isEvacuating(address - kWordSize) ? spaces_.regions.find(address) : Object();
}

Object Compactor::survivor(Object object) {
  return object.isForwarded() ? object.forwardee() : object;
}

Object Compactor::keepObject(Object object, Cause /*cause*/) { return survivor(object); }

size_t Compactor::compact(const RootSet &roots, const WorkStack<Word> *slots) {
  TENURE_ASSERT(!hasTrait(TENURE_TRAIT_INTERIOR) && (!slots || !hasAmbiguousSlots()));
  begin(spaces_.regions.range(), spaces_.nursery.range(), true);
  for (const TenureRoot &root : roots.roots()) {
    if (root.pins) pin(addressIn(tagging_, root));
  }
  if (hasAmbiguousSlots()) pinAmbiguousTargets();
  size_t moved = move();
  while (!pinned_.empty()) pinned_.pop().header() &= ~kPinned;
  if (moved == 0) return 0;

  for (const TenureRoot &root : roots.roots()) {
    Object object = root.pins ? Object() : find(addressIn(tagging_, root));
    if (object) *root.slot = relocated(root.value, object, survivor(object));
  }
  roots.updateDerived();
  for (Object resident : spaces_.nursery.residents()) updateSlotsOf(resident);
  forEachEvacuee([this](Object object) {
    Object now = survivor(object);
    now.forEachSlot([this](Word *slot, SlotKind kind) {
      update(slot, kind);
      if (spaces_.isYoung(addressIn(tagging_, *slot, kind)))
        spaces_.remembered.add(addressOf(slot));
    });
  });
  if (slots) {
    for (Word slot : *slots) __builtin_prefetch(wordsAt(slot));
    for (Word slot : *slots) {
      SlotKind kind = isEvacuating(slot) ? SlotKind::kData : spaces_.kindOfOldSlot(slot);
      if (kind != SlotKind::kData) update(wordsAt(slot), kind);
    }
  } else {
    spaces_.forEachOldObject([this](Object object) {
      if (!isEvacuating(object.headerAddress())) updateSlotsOf(object);
    });
  }
  finishTrace(*this);
  return moved;
}

}  // namespace tenure
