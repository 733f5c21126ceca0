// One bit for each word of an address range.

#ifndef TENURE_RUNTIME_HEAP_BITMAP_H_
#define TENURE_RUNTIME_HEAP_BITMAP_H_

#include <algorithm>
#include <bit>

#include "runtime/heap/side_table.h"
#include "runtime/platform/memory.h"

namespace tenure {

class Bitmap {
 public:
  // The bytes that one word of the bitmap covers.
  static constexpr size_t kGroupSize = 64 * kWordSize;

  // `range` starts on a multiple of kGroupSize.
  void cover(Range range) { groups_.cover(range); }

  Word &groupOf(Word address) const { return groups_[address]; }
  static Word bitOf(Word address) { return Word{1} << (address / kWordSize % 64); }

  bool test(Word address) const { return groupOf(address) & bitOf(address); }
  void set(Word address) const { groupOf(address) |= bitOf(address); }

  // Clears every group that `range` touches.
  void clearGroups(Range range) const {
    if (range.size == 0) return;
    clearTable(
        Range::between(addressOf(&groupOf(range.start)), addressOf(&groupOf(range.end() - 1) + 1)));
  }

  // Clears just the bits of `range`.
  void clear(Range range) const {
    forEachGroup(range, [](Word &group, Word bits) { group &= ~bits; });
  }

  // Calls visit(Word &group, Word bits) for each group, with the bits that lie in `range`.
  template <typename Visit>
  void forEachGroup(Range range, Visit &&visit) const {
    for (Word word = range.start; word < range.end();) {
      Word next = std::min(alignDown(word, kGroupSize) + kGroupSize, range.end());
      visit(groupOf(word), 2 * bitOf(next - kWordSize) - bitOf(word));
      word = next;
    }
  }

  // The highest set word in [floor, address], or 0.
  Word findAtOrBefore(Word address, Word floor) const {
    Word group = alignDown(address, kGroupSize);
    Word bits = groupOf(address) & (2 * bitOf(address) - 1);
    while (bits == 0) {
      if (group <= floor) return 0;
      group -= kGroupSize;
      bits = groupOf(group);
    }
    Word found = group + (std::bit_width(bits) - 1) * kWordSize;
    return found >= floor ? found : 0;
  }

 private:
  SideTable<Word, kGroupSize> groups_;
};

}  // namespace tenure

#endif  // TENURE_RUNTIME_HEAP_BITMAP_H_
