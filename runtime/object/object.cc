#include "runtime/object/object.h"

#include <cinttypes>

#include "runtime/base/fatal.h"
#include "runtime/platform/memory.h"

namespace tenure {

void reportUnknownFlags(const TenureLayout &layout) {
  fatal("the layout '%s' has flags that this runtime does not know (%#" PRIx32
        "); rebuild the program with this release of Tenure, or link a newer runtime",
        layout.name, layout.flags & ~kKnownLayoutFlags);
}

size_t paddedCellSize(const TenureLayout &layout, uint64_t count) {
  if (layout.flags == 0) return cellSize(layout, 0) + paddingSize(layout);
  requireKnownFlags(layout);
  if (!hasTail(layout)) count = 0;
  if (count >= kAddressSpace / std::max(layout.element_size, 1U)) return SIZE_MAX;
  return cellSize(layout, count) + paddingSize(layout);
}

size_t checkedCellSize(const TenureLayout &layout, uint64_t count) {
  size_t size = paddedCellSize(layout, count);
  if (size != SIZE_MAX) return size;
  if (static_cast<int64_t>(count) < 0) {
    fatal("cannot allocate memory for %s: its count is negative, %" PRId64, layout.name,
          static_cast<int64_t>(count));
  }
  fatal("out of memory: cannot allocate %s with %" PRIu64 " elements of %" PRIu32 " bytes",
        layout.name, count, layout.element_size);
}

// The cases of a variant may each have a run for one slot.
template <typename KindInRun>
SlotKind Object::findKind(Word slot, KindInRun kindInRun) const {
  const TenureLayout &shape = layout();
  bool isFixed = slot < tail();
  if (!isFixed && slot - tail() >= count() * shape.element_size) return SlotKind::kData;
  size_t offset = isFixed ? slot - address_ : (slot - tail()) % shape.element_size;
  for (const TenureRun &run : isFixed ? fixedRuns(shape) : tailRuns(shape)) {
    if (offset < run.offset) continue;
    size_t distance = offset - run.offset;
    if (distance % run.stride != 0 || distance / run.stride >= run.count) continue;
    if (SlotKind kind = kindInRun(run); kind != SlotKind::kData) return kind;
  }
  return SlotKind::kData;
}

SlotKind Object::kindOf(Word slot) const { return findKind(slot, kindOfSlots); }

SlotKind Object::currentKindOf(Word slot) const {
  return findKind(slot, [&](const TenureRun &run) {
    SlotKind kind = kindOfSlots(run);
    return kind == SlotKind::kGuarded ? evaluateGuard(layout(), run, slot) : kind;
  });
}

}  // namespace tenure
