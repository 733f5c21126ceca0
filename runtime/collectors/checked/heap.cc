#include "runtime/collectors/checked/heap.h"

#include <algorithm>

#include "runtime/base/assertions.h"
#include "runtime/collectors/checked/barriers.h"
#include "runtime/collectors/checked/report.h"
#include "runtime/inspect/reports.h"
#include "runtime/references/tables.h"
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
  tenure_heap = {space_.range().start, space_.range().size};
  catchFaultsIn(space_);
}

Object CheckedHeap::allocate(const WorldLock &lock, const TenureLayout &layout, uint64_t count,
                             size_t size, Placement placement) {
  bool stress = settings_.stressInterval && ++allocationsSinceStress_ == settings_.stressInterval;
  if (stress) allocationsSinceStress_ = 0;
  if (stress || space_.used() + size > threshold_) {
    collect(lock);
    if (space_.used() + size > settings_.heapLimit - settings_.minFreeBytes()) return {};
  }
  Object object = Object::create(space_.take(size), layout, count);
  if (placement == Placement::kFixed) object.header() |= kFixed;
  space_.add(object);
  statistics_.allocated_bytes += size;
  statistics_.peak_heap_bytes = std::max(statistics_.peak_heap_bytes, space_.used());
  return object;
}

void CheckedHeap::collect(const WorldLock &lock) {
  PauseTimer timer(statistics_);
  FrozenRoots frozen(lock);
  if (Object object = space_.findOverrun()) {
    reportFault("buffer overflow: the program has written past the end of a %s of %zu bytes",
                object.layout().name, object.cell().end() - object.address());
  }
  roots_.gather(frozen, space_.range());
  space_.beginCollection();
  if (hasAmbiguousSlots()) findAmbiguousTargets();
  begin(space_.range(), space_.range(), false);  // No object is ever old.
  pinnedScanned_ = survivorsScanned_ = 0;
  moveRoots();
  finishTrace(*this);
  statistics_.moved_bytes += space_.used();
  for (Object object : pinned_) object.header() &= ~kPinned;
  statistics_.pinned_objects += pinned_.size();
  space_.endCollection(pinned_);
  ambiguousTargets_.release();

  ++statistics_.major_collections;
  statistics_.live_bytes = space_.used();
  size_t growth = std::max({space_.used(), 16 * (roots_.work() + work()), kMinGrowth});
  threshold_ = std::min(space_.used() + growth, settings_.heapLimit);
}

// An ambiguous word must be seen before its target moves. So this reads them all first, also in
// objects that will turn out to be dead.
void CheckedHeap::findAmbiguousTargets() {
  space_.forEachObject([this](Object holder) {
    holder.forEachSlot([this](Word *slot, SlotKind kind) {
      if (kind == SlotKind::kGuarded || !isUnchecked(kind)) return;
      Object target = space_.find(addressIn(tagging(), *slot, kind));
      if (!target) return;
      ambiguousTargets_[target.address()] = 1;
      ++statistics_.ambiguous_words;
    });
  });
}

void CheckedHeap::expose(Word address) {
  Object object = space_.find(address);
  if (object &&
      !(std::atomic_ref(object.header()).fetch_or(kFixed, std::memory_order_relaxed) & kFixed))
    exposedObjects_.fetch_add(1, std::memory_order_relaxed);
}

void CheckedHeap::moveRoots() {
  for (const TenureRoot &root : roots_.roots()) {
    if (!root.pins) continue;
    Object object = space_.find(addressIn(tagging(), root));
    if (object && !(object.header() & kPinned)) pin(object);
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

void CheckedHeap::pin(Object object) {
  TENURE_ASSERT((object.header() & (kForwarded | kPinned)) == 0);
  object.header() |= kPinned;
  pinned_.push(object);
}

Object CheckedHeap::evacuate(Object object) {
  if (Object now = survivor(object)) return now;
  noteLive(object);
  if ((object.header() & kFixed) || ambiguousTargets_.find(object.address())) {
    pin(object);
    return object;
  }
  Object copy = object.moveTo(space_.take(object.cell().size + paddingSize(object.layout())));
  space_.add(copy);
  return copy;
}

void CheckedHeap::scan(Object holder) {
  holder.forEachSlot([&](Word *slot, SlotKind kind) {
    Word value = decode(space_, {holder, addressOf(slot), kind}, *slot);
    bool isAddress = value != *slot;
    if (!isAddress && !isUnchecked(kind)) return;
    Object object = space_.find(addressIn(tagging(), value, kind));
    if (!object && !isAddress) return;
    if (!object) {
      reportFault(
          "stale reference: offset %zu of a %s was copied as plain bytes across a collection",
          addressOf(slot) - holder.address(), holder.layout().name);
    }
    *slot = relocated(*slot, object, evacuate(object));
  });
}

void CheckedHeap::drain() {
  while (pinnedScanned_ < pinned_.size() || survivorsScanned_ < space_.survivors().size()) {
    scan(pinnedScanned_ < pinned_.size() ? pinned_[pinnedScanned_++]
                                         : space_.survivors()[survivorsScanned_++]);
  }
}

Object CheckedHeap::find(Word address) { return space_.find(address); }

Object CheckedHeap::survivor(Object object) { return object.forwardeeOrPinned(); }

Object CheckedHeap::keepObject(Object object, Cause /*cause*/) { return evacuate(object); }

TenureStatistics CheckedHeap::statistics() const {
  TenureStatistics now = statistics_;
  now.heap_bytes = space_.used();
  now.exposed_objects = exposedObjects_.load(std::memory_order_relaxed);
  now.limit_bytes = settings_.heapLimit;
  return now;
}

}  // namespace tenure
