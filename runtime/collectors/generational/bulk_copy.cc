// The barrier looks at the values that were written, not at the source, so it stays right while
// another thread stores into the source. It needs no type: words that look young are rare, and the
// target's layout then says which of them are references.

#include "runtime/collectors/generational/bulk_copy.h"

#include <algorithm>
#include <bit>

#include "runtime/base/words.h"
#include "runtime/collectors/generational/write_barrier.h"
#include "runtime/platform/processor.h"
#include "runtime/roots/images.h"

namespace tenure {
namespace {

constexpr size_t kPieceSize = 4 * kKiB;
constexpr size_t kLookAhead = 32 * kWordSize;

// Tests for the nursery, whose size is a power of two, with no unsigned comparison.
struct YoungTest {
  Word addressMask;
  Word start;
  Word outsideMask;
};

// Moves whole words, and returns whether any looks young.
[[gnu::always_inline]] inline bool moveAndTest(Word to, Word from, size_t size, YoungTest test) {
  WordVector found = {};
  moveWords(to, from, size, [&](const auto &words) __attribute__((always_inline)) {
    found |= (((words & test.addressMask) - test.start) & test.outsideMask) == 0;
  });
  return (found[0] | found[1] | found[2] | found[3]) != 0;
}

TENURE_WIDE_VECTORS bool moveAndTestWide(Word to, Word from, size_t size, YoungTest test) {
  return moveAndTest(to, from, size, test);
}

void logSlots(Spaces &spaces, Range written) {
  Object holder = spaces.holderOf(alignDown(written.start, kWordSize));
  if (!holder || !hasReferences(holder.layout())) return;
  const TenureLayout &layout = holder.layout();
  bool isArrayOfReferences =
      layout.fixed_size == 0 && layout.element_size == kWordSize && layout.tail_runs != 0;
  const Word addressBits = ~tagging().tag_mask & kWordAddressBits;
  const Range all = spaces.all();
  const Bitmap marks = spaces.regions.tables().marks;
  Word slot = alignDown(written.start, kWordSize);
  bool isScanned = spaces.hasMarks && mayBeScanned(spaces, slot);
  // A group of slots at a time, so that each takes one atomic operation.
  while (slot < written.end()) {
    Word first = slot, young = 0, dirty = 0;
    for (Word end = std::min(alignUp(slot + 1, Bitmap::kGroupSize), written.end()); slot < end;
         slot += kWordSize) {
      if (Word later = slot + kLookAhead; isScanned && later + kWordSize <= written.end())
        __builtin_prefetch(&marks.groupOf(loadRacing(later) & addressBits));
      Word target = loadRacing(slot) & addressBits;
      if (!all.contains(target)) continue;
      auto [isYoung, isDirty] = effectOf(spaces, isScanned, target);
      if (!isArrayOfReferences && (isYoung || isDirty) && holder.kindOf(slot) == SlotKind::kData)
        continue;
      young |= isYoung ? Bitmap::bitOf(slot) : 0;
      dirty |= isDirty ? Bitmap::bitOf(slot) : 0;
    }
    if (young != 0) spaces.remembered.addToGroup(first, young);
    if (dirty != 0) spaces.dirty.addToGroup(first, dirty);
  }
}

}  // namespace

void copyWithBarrier(Spaces &spaces, Word to, Word from, size_t size) {
  if (!spaces.old().contains(to) || spaces.youngLines.contains(to) || size == 0)
    return moveBytes(to, from, size);
  // Only the nursery has a quick test.
  if ((to | size) % kWordSize != 0 || spaces.youngLines.isActive() ||
      (spaces.hasMarks && mayBeScanned(spaces, to))) {
    moveBytes(to, from, size);
    return logSlots(spaces, {to, size});
  }

  Range young = spaces.nursery.range();
  YoungTest test = {~tagging().tag_mask & kWordAddressBits, young.start, ~(young.size - 1)};
  bool isWide = hasWideVectors();
  bool backwards = to - from < size;
  for (size_t done = 0; done < size; done += kPieceSize) {
    size_t piece = std::min(kPieceSize, size - done);
    size_t offset = backwards ? size - done - piece : done;
    if (isWide ? moveAndTestWide(to + offset, from + offset, piece, test)
               : moveAndTest(to + offset, from + offset, piece, test)) {
      logSlots(spaces, {to + offset, piece});
    }
  }
}

}  // namespace tenure
