#include "runtime/checked/heap.h"

#include <algorithm>

#include "runtime/checked/barriers.h"
#include "runtime/checked/report.h"
#include "runtime/roots/images.h"

namespace tenure {
namespace {

// Small, so that even a short run collects.
constexpr size_t kMinGrowth = 256 * kKiB;

}  // namespace

void CheckedHeap::init() {
  settings_ = Settings::fromEnvironment();
  space_.init(settings_);
  threshold_ = std::min(kMinGrowth, settings_.heapLimit);
  catchFaultsIn(space_);
}

Object CheckedHeap::allocate(const WorldLock &lock, const TenureLayout &layout, uint64_t count) {
  size_t size = checkedCellSize(layout, count);
  bool stress = settings_.stressInterval && ++allocationsSinceStress_ == settings_.stressInterval;
  if (stress) allocationsSinceStress_ = 0;
  if (stress || space_.used() + size > threshold_) {
    collect(lock);
    // With less free than this, the program would do little but collect.
    if (space_.used() + size > settings_.heapLimit - settings_.heapLimit / 64) {
      settings_.outOfMemory(size, space_.used());
    }
  }
  Object object = Object::create(space_.take(size), layout, count);
  space_.add(object);
  statistics_.allocatedBytes += size;
  statistics_.peakHeapBytes = std::max(statistics_.peakHeapBytes, space_.used());
  return object;
}

void CheckedHeap::collect(const WorldLock &lock) {
  PauseTimer timer(statistics_);
  StoppedWorld world(lock);
  roots_.gather(world, space_.range());
  space_.beginCollection();
  moveRoots();
  for (Object object : pinned_) scan(object);
  for (size_t i = 0; i < space_.survivors().size(); ++i) scan(space_.survivors()[i]);
  statistics_.movedBytes += space_.used();
  for (Object object : pinned_) object.header() &= ~kPinned;
  space_.endCollection(pinned_);

  ++statistics_.majorCollections;
  size_t growth = std::max({space_.used(), 16 * roots_.work(), kMinGrowth});
  threshold_ = std::min(space_.used() + growth, settings_.heapLimit);
}

void CheckedHeap::moveRoots() {
  for (const TenureRoot &root : roots_.roots()) {
    if (!root.pins) continue;
    Object object = space_.find(untagged(tagging(), root.value));
    if (!object || (object.header() & kPinned)) continue;
    object.header() |= kPinned;
    pinned_.push(object);
  }
  // A root that is already stale may never be read again. It faults if it is.
  for (const TenureRoot &root : roots_.roots()) {
    if (root.pins) continue;
    if (Object object = space_.find(untagged(tagging(), root.value))) {
      *root.slot = relocated(root.value, object, evacuate(object));
    }
  }
  roots_.updateDerived();
}

Object CheckedHeap::evacuate(Object object) {
  if (object.isForwarded()) return object.forwardee();
  if (object.header() & kPinned) return object;
  Object copy = object.moveTo(space_.take(object.cell().size + paddingSize(object.layout())));
  space_.add(copy);
  return copy;
}

void CheckedHeap::scan(Object holder) {
  holder.forEachSlot([&](Word *slot, bool interior) {
    SlotKind kind = interior ? SlotKind::kInterior : SlotKind::kReference;
    Word value = decode(space_, {holder, addressOf(slot), kind}, *slot);
    if (value == *slot) return;
    Object object = space_.find(untagged(tagging(), value));
    if (!object) {
      reportFault(
          "stale reference: offset %zu of a %s was copied as plain bytes across a collection",
          addressOf(slot) - holder.address(), holder.layout().name);
    }
    *slot = relocated(*slot, object, evacuate(object));
  });
}

}  // namespace tenure
