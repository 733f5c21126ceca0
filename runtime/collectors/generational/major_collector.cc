#include "runtime/collectors/generational/major_collector.h"

#include <algorithm>
#include "runtime/base/assertions.h"
#include "runtime/references/tables.h"

namespace tenure {

// Returns where the object is from now on.
Object MajorCollector::mark(Object object, bool mayMove) {
  const RegionTables &tables = spaces_.regions.tables();
  if (!spaces_.regions.range().contains(object.headerAddress())) {
    if (!spaces_.large.mark(object)) return object;
    noteLive(object);
    unscanned_.push(object);
    return object;
  }
  TENURE_ASSERT(mayMove || !object.isForwarded());  // Pins come before anything moves.
  if (tables.isMarked(object)) return object;
  Object before = object;
  if (mayMove && tables.isEvacuating(object)) {
    if (object.isForwarded()) return object.forwardee();
    if (!(object.header() & (kFixed | kPinned))) object = evacuate(object);
  }
  noteLive(before);
  tables.mark(object);
  unscanned_.push(object);
  return object;
}

Object MajorCollector::evacuate(Object object) {
  size_t size = object.cell().size + paddingSize(object.layout());
  Object copy = object.moveTo(spaces_.regions.allocate(size));
  spaces_.noteOld(copy);
  TENURE_ASSERT(!spaces_.regions.tables().isEvacuating(copy));
  moved_ += size;
  return copy;
}

[[gnu::noinline]] void MajorCollector::visitUnusual(Word *slot, SlotKind kind) {
  Word value = *slot;
  Word address = addressIn(tagging_, value, kind);
  if (!spaces_.all().contains(address)) return;
  if (spaces_.nursery.range().contains(address)) return spaces_.remembered.add(addressOf(slot));
  Object object = kind == SlotKind::kReference ? Object(address) : spaces_.findOld(address);
  if (!object) return;
  Object copy = mark(object, true);
  TENURE_ASSERT(kind != SlotKind::kAmbiguous || copy == object);
  if (copy != object) *slot = relocated(value, object, copy);
}

// The usual slot is null, or points to the start of an object that stays in its region.
[[gnu::always_inline]] inline void MajorCollector::visit(const Context &context, Word *slot,
                                                         SlotKind kind) {
  Word value = *slot;
  if (value == 0) return;
  if (kind != SlotKind::kReference) return visitUnusual(slot, kind);
  if (isImmediate(context.tagging, value)) return;
  Object object(untagged(context.tagging, value));
  if (!context.regions.contains(object.headerAddress())) [[unlikely]] {
    return visitUnusual(slot, kind);
  }
  if (context.tables.isMarked(object)) return;
  if (context.tables.isEvacuating(object)) [[unlikely]] {
    return visitUnusual(slot, kind);
  }
  context.tables.mark(object);
  noteLive(object);
  unscanned_.push(object);
}

[[gnu::always_inline]] inline void MajorCollector::scan(const Context &context, Object object) {
  const TenureLayout &layout = object.layout();
  if (layout.flags != 0 || !context.regions.contains(object.headerAddress())) {
    return scanUnusual(object);
  }
  TENURE_ASSERT(context.tables.isMarked(object));
  context.tables.retain({object.headerAddress(), layout.empty_size});
  forEachSlotOfMask(object.address(), layout.fixed_mask,
                    [&](Word *slot, SlotKind kind)
                        __attribute__((always_inline)) { visit(context, slot, kind); });
}

[[gnu::noinline]] void MajorCollector::scanUnusual(Object object) {
  const TenureLayout &layout = object.layout();
  if (context_.regions.contains(object.headerAddress())) {
    context_.tables.retain(
        {object.address() - headerSize(layout), cellSize(layout, object.count())});
  }
  if (layout.fixed_runs != 0) {
    object.forEachFixedSlot([this](Word *slot, SlotKind kind) { visit(context_, slot, kind); });
  }
  if (layout.tail_runs != 0) scan({&layout, object.tail(), object.count()});
}

// A piece at a time, so that a long array does not put all its elements on the stack at once.
void MajorCollector::scan(Slice slice) {
  constexpr uint64_t kPiece = 512;
  if (slice.count > kPiece) {
    slices_.push(
        {slice.layout, slice.first + kPiece * slice.layout->element_size, slice.count - kPiece});
  }
  forEachSlotOfElements(*slice.layout, slice.first, std::min(slice.count, kPiece),
                        [this](Word *slot, SlotKind kind)
                            __attribute__((always_inline)) { visit(context_, slot, kind); });
}

// An ambiguous word must be seen before its target moves. So this reads them all first, also in
// objects that will turn out to be dead.
void MajorCollector::holdAmbiguousTargets() {
  auto hold = [this](Object holder) {
    if (!(holder.layout().flags & TENURE_LAYOUT_WORDS)) return;
    holder.forEachSlot([this](Word *slot, SlotKind kind) {
      Word address = addressIn(tagging_, *slot, kind);
      Object target = kind == SlotKind::kAmbiguous ? spaces_.regions.find(address) : Object();
      if (!target || (target.header() & kPinned)) return;
      target.header() |= kPinned;
      held_.push(target);
    });
  };
  spaces_.regions.forEachObject(hold);
  spaces_.large.forEachObject(hold);
  std::ranges::for_each(spaces_.nursery.residents(), hold);
}

void MajorCollector::drain() {
  // Nothing is evacuated then, so a slot that only looks like a pointer is not changed.
  if (hasTrait(TENURE_TRAIT_INTERIOR)) {
    unscanned_.drain([](Object object) { return object.headerAddress(); },
                     [this](Object object) {
                       if (context_.regions.contains(object.headerAddress()))
                         context_.tables.retain(object.cell());
                       object.forEachSlot([this](Word *slot, SlotKind kind) {
                         visitUnusual(slot,
                                      kind == SlotKind::kReference ? SlotKind::kInterior : kind);
                       });
                     });
  }
  for (const Context context = context_;; scan(slices_.pop())) {
    unscanned_.drain([](Object object) { return object.headerAddress(); },
                     [&](Object object) __attribute__((always_inline)) { scan(context, object); });
    if (slices_.empty()) return;
  }
}

Object MajorCollector::find(Word address) { return spaces_.findOld(address); }

Object MajorCollector::survivor(Object object) {
  const RegionSpace &regions = spaces_.regions;
  bool isInRegion = regions.range().contains(object.headerAddress());
  if (isInRegion ? regions.tables().isMarked(object) : spaces_.large.isMarked(object))
    return object;
  return object.isForwarded() ? object.forwardee() : Object();
}

Object MajorCollector::keepObject(Object object, Cause /*cause*/) { return mark(object, true); }

MajorCollector::Result MajorCollector::collect(const RootSet &roots, double occupancy,
                                               size_t headroom) {
  TENURE_ASSERT(spaces_.youngBytes() == 0);  // A minor collection has just emptied it.
  begin(spaces_.old(), spaces_.nursery.range(), true);
  context_ = {tagging_, spaces_.regions.range(), spaces_.regions.tables()};
  moved_ = 0;
  // The objects that hold remembered slots may die or move. Marking finds the slots again.
  spaces_.remembered.drain([](Word *) {});
  spaces_.youngLines.dropSpareLines();
  if (hasTrait(TENURE_TRAIT_INTERIOR)) occupancy = 0;
  if (occupancy != 0 && hasAmbiguousSlots()) holdAmbiguousTargets();
  spaces_.regions.beginMarking(occupancy, headroom);

  for (bool pins : {true, false}) {
    for (const TenureRoot &root : roots.roots()) {
      if ((root.pins != 0) != pins) continue;
      Object object = spaces_.findOld(addressIn(tagging_, root));
      if (!object) continue;
      Object copy = mark(object, !pins);
      if (!pins) *root.slot = relocated(root.value, object, copy);
    }
  }
  roots.updateDerived();
  for (Object resident : spaces_.nursery.residents()) unscanned_.push(resident);
  finishTrace(*this);
  TENURE_ASSERT(unscanned_.empty() && slices_.empty());

  while (!held_.empty()) held_.pop().header() &= ~kPinned;
  spaces_.large.sweep();
  return {spaces_.regions.sweep() + spaces_.large.footprint(), moved_};
}

}  // namespace tenure
