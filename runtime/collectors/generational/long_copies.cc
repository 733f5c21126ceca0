// Copies and fills that poll between their pieces.
//
// An object that is this long is born in the large space, so neither side moves. Each piece is
// whole before the poll, barriers included, and no poll falls inside a word or a variant. The
// program may write a tag after the copy, so one that has a part of an element has no poll at all.

#include <algorithm>

#include "runtime/base/words.h"
#include "runtime/collectors/store_checks/collector.h"
#include "runtime/heap/allocation.h"
#include "runtime/references/deferrable_poll.h"

namespace tenure {
namespace {

constexpr size_t kPieceSize = 64 * kKiB;

class Pieces {
 public:
  explicit Pieces(Range all) : all_(all) {
    Object holder = isInHeap(all.start) ? findOldObject(all.start + kWordSize) : Object();
    isPlain_ = holder && !hasReferences(holder.layout());
    if (!holder || !(holder.layout().flags & TENURE_LAYOUT_WORDS)) return;
    size_t element = holder.layout().element_size;
    firstCut_ = holder.tail();
    if (all.start < firstCut_ || element == 0 || (all.start - firstCut_) % element != 0 ||
        all.size % element != 0)
      firstCut_ = all.end();
    size_t unit = std::max<size_t>(element, 1) * kWordSize;
    step_ = (kPieceSize / unit + 1) * unit;
  }

  // Whether the target is known to have no references.
  bool isPlain() const { return isPlain_; }

  // Calls visit(size_t offset, size_t size) for each, and polls between them.
  template <typename Visit>
  void forEach(const void *frame, bool backwards, Visit &&visit) const {
    for (Range left = all_; left.size != 0;) {
      Range piece = backwards
                        ? Range::between(std::max(cutBefore(left.end()), left.start), left.end())
                        : Range::between(left.start, std::min(cutAfter(left.start), left.end()));
      visit(piece.start - all_.start, piece.size);
      left = {backwards ? left.start : piece.end(), left.size - piece.size};
      if (left.size != 0 && __atomic_load_n(&tenure_thread.stop_requested, __ATOMIC_RELAXED))
        pollDeferrably(frame);
    }
  }

 private:
  Word cutAfter(Word address) const {
    return address < firstCut_ ? firstCut_ : address + step_ - (address - firstCut_) % step_;
  }
  Word cutBefore(Word address) const {
    return address <= firstCut_ ? 0 : address - 1 - (address - 1 - firstCut_) % step_;
  }

  Range all_;
  Word firstCut_ = 0;
  size_t step_ = kPieceSize;
  bool isPlain_ = false;
};

}  // namespace
}  // namespace tenure

using namespace tenure;

void tenure_long_copy(void *to, const void *from, uint64_t size) {
  const void *frame = __builtin_frame_address(0);
  HeldReference target(frame, to), source(frame, const_cast<void *>(from));
  Pieces pieces({addressOf(to), size});
  pieces.forEach(frame, addressOf(to) - addressOf(from) < size, [&](size_t offset, size_t part) {
    void *partTo = static_cast<char *>(to) + offset;
    const void *partFrom = static_cast<const char *>(from) + offset;
    pieces.isPlain() ? static_cast<void>(memmove(partTo, partFrom, part))
                     : tenure_copy(partTo, partFrom, part);
  });
}

void tenure_long_fill(void *to, int byte, uint64_t size) {
  const void *frame = __builtin_frame_address(0);
  HeldReference target(frame, to);
  Pieces pieces({addressOf(to), size});
  pieces.forEach(frame, false, [&](size_t offset, size_t part) {
    void *partTo = static_cast<char *>(to) + offset;
    byte != 0 || pieces.isPlain() ? static_cast<void>(memset(partTo, byte, part))
                                  : tenure_clear(partTo, part);
  });
}
