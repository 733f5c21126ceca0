#include "runtime/collectors/generational/spaces.h"

#include <algorithm>
#include "runtime/platform/memory.h"
#include "runtime/roots/images.h"

namespace tenure {

void Spaces::init(Settings &settings) {
  // Each space has more addresses than the limit lets it fill, so that a collection never runs out
  // halfway and the gaps between large objects rarely matter.
  constexpr size_t kSlack = 2 * kHugePageSize;
  Range all = settings.reserveHeap(8, 8 * kSlack, Access::kReadWrite);
  size_t limit = alignUp(settings.heapLimit, kHugePageSize);
  nursery.init({all.start, std::bit_floor(limit + kSlack)});
  regions.init({nursery.range().end(), alignUp(limit + limit / 2, kHugePageSize) + kSlack});
  large.init(Range::between(regions.range().end(), all.end()));
  remembered.init(old());
  nearUnusualSlots_ = reserveArray<bool>(old().size / RegionSpace::kRegionSize);
}

void Spaces::rebuildRemembered() {
  remembered.clear();
  auto scan = [this](Object object) {
    object.forEachSlot([this](Word *slot, SlotKind kind) {
      if (isYoung(addressIn(tagging(), *slot, kind))) remembered.add(addressOf(slot));
    });
  };
  regions.forEachObject(scan);
  large.forEachObject(scan);
}

void Spaces::noteOld(Object object) {
  if (!(object.layout().flags & (TENURE_LAYOUT_INTERIOR | TENURE_LAYOUT_WORDS))) return;
  Range cell = object.cell();
  std::fill(&nearUnusualSlots(cell.start), &nearUnusualSlots(cell.end() - 1) + 1, true);
}

}  // namespace tenure
