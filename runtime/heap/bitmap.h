// One bit for each word of an address range.

#ifndef TENURE_RUNTIME_HEAP_BITMAP_H_
#define TENURE_RUNTIME_HEAP_BITMAP_H_

#include <algorithm>
#include <atomic>
#include <bit>

#include "runtime/heap/side_table.h"
#include "runtime/platform/memory.h"
#include "runtime/platform/publication.h"

namespace tenure {

class Bitmap {
 public:
  // The bytes that one word of the bitmap covers.
  static constexpr size_t kGroupSize = 64 * kWordSize;

  void cover(Reservation &reservation, Range range) { groups_.cover(reservation, range); }
  void cover(const Extent &extent) { groups_.cover(extent); }

  Word &groupOf(Word address) const { return groups_[address]; }
  static Word bitOf(Word address) { return Word{1} << (address / kWordSize % 64); }

  bool test(Word address) const { return groupOf(address) & bitOf(address); }
  void set(Word address) const { groupOf(address) |= bitOf(address); }
  void reset(Word address) const { groupOf(address) &= ~bitOf(address); }

  // Of a set that one thread adds to, while others call testPublished or findAtOrBefore.
  void publish(Word address) const {
    Publication::store(groupOf(address), groupOf(address) | bitOf(address));
  }
  bool testPublished(Word address) const {
    return Publication::load(groupOf(address)) & bitOf(address);
  }

  // These three take whole groups. The second also returns their memory to the system.
  void clearGroups(Range range) const {
    std::fill_n(&groupOf(range.start), range.size / kGroupSize, 0);
  }
  void discardGroups(Range range) const {
    discardPages({addressOf(&groupOf(range.start)), range.size / kGroupSize * kWordSize});
  }

  // Clears the bits that `other` does not have. Other threads may meanwhile call testShared.
  void keepOnly(const Bitmap &other, Range range) const {
    for (Word group = range.start; group != range.end(); group += kGroupSize) {
      std::atomic_ref(groupOf(group))
          .store(groupOf(group) & other.groupOf(group), std::memory_order_relaxed);
    }
  }
  bool testShared(Word address) const {
    return std::atomic_ref(groupOf(address)).load(std::memory_order_relaxed) & bitOf(address);
  }

  // Calls visit(Word address) for each set word, in order.
  template <typename Visit>
  [[gnu::always_inline]] void forEachSet(Range range, Visit &&visit) const {
    for (Word group = range.start; group != range.end(); group += kGroupSize) {
      for (Word bits = groupOf(group); bits != 0; bits &= bits - 1)
        visit(group + std::countr_zero(bits) * kWordSize);
    }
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
    Word bits = Publication::load(groupOf(address)) & (2 * bitOf(address) - 1);
    while (bits == 0) {
      if (group <= floor) return 0;
      group -= kGroupSize;
      bits = Publication::load(groupOf(group));
    }
    Word found = group + (std::bit_width(bits) - 1) * kWordSize;
    return found >= floor ? found : 0;
  }

 private:
  SideTable<Word, kGroupSize> groups_;
};

}  // namespace tenure

#endif  // TENURE_RUNTIME_HEAP_BITMAP_H_
