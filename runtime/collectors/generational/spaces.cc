#include "runtime/collectors/generational/spaces.h"

#include <algorithm>
#include "runtime/platform/memory.h"
#include "runtime/roots/images.h"

namespace tenure {

void Spaces::init(Settings &settings) {
  isLimited_ = processMemoryLimit() != SIZE_MAX;
  // Such a limit also covers stacks, malloc and side tables.
  if (settings.heapLimitIsDefault) {
    settings.heapLimit = std::max(std::min(settings.heapLimit, processMemoryLimit() / 4 * 3),
                                  Settings::kMinHeapLimit);
  }
  // The first touch of a huge page may take many milliseconds: the system may have to make room for
  // it, or a virtual machine's host to back it.
  bool usesHugePages = settings.pauseGoal == 0 || settings.pauseGoal >= 20'000'000;
  // Each space has more addresses than the limit lets it fill, so that a collection never runs out
  // halfway and the gaps between large objects rarely matter.
  settings.reserveHeap([&](size_t heapLimit) {
    constexpr size_t kSlack = 2 * kHugePageSize;
    size_t limit = alignUp(heapLimit, kHugePageSize);
    size_t nurserySize = std::bit_floor(limit + kSlack);
    size_t regionsSize = alignUp(limit + limit / 2, kHugePageSize) + kSlack;
    size_t largeSize = std::min(5 * (limit + kSlack), LargeSpace::kMaxSize);
    if (!reservation.tryToReserve(nurserySize + regionsSize + largeSize, usesHugePages))
      return false;
    nursery.init(reservation, nurserySize);
    regions.init(reservation, regionsSize);
    large.init(reservation, largeSize);
    return true;
  });
  remembered.init(reservation, old());
  dirty.init(reservation, old(), true);
  nearUnusualSlots_.cover(reservation, old());
}

void Spaces::sweep(size_t bytes) {
  regions.sweep(bytes / RegionSpace::kRegionSize);
  large.sweep(bytes / RegionSpace::kRegionSize);
}

void Spaces::rebuildRemembered() {
  remembered.clear({regions.extent().committed(), large.extent().committed()});
  forEachOldObject([this](Object object) {
    object.forEachSlot([this](Word *slot, SlotKind kind) {
      if (isYoung(addressIn(tagging(), *slot, kind))) remembered.add(addressOf(slot));
    });
  });
}

void Spaces::pruneRemembered() {
  remembered.drain([this](Word *slot) {
    if (holderOf(addressOf(slot))) remembered.add(addressOf(slot));
  });
}

void Spaces::noteOld(Object object) {
  if (!(object.layout().flags & (TENURE_LAYOUT_INTERIOR | TENURE_LAYOUT_WORDS))) return;
  Range cell = object.cell();
  std::fill(&nearUnusualSlots_[cell.start], &nearUnusualSlots_[cell.end() - 1] + 1, true);
}

}  // namespace tenure
