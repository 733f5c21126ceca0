// A slot's target is usually marked when it leaves the work list, not when it enters, so that its
// mark is prefetched along with it.
//
// A fill needs no barrier, and memset may write a word in two parts. So a worker that runs beside
// the program may read a reference that is half cleared. It then checks that each names an object.
//
// Workers that share the marks publish theirs a group at a time, so two may both scan one object.
// That is harmless: the second to publish finds the bit set, and takes the object off its count.

#include "runtime/collectors/generational/mark_worker.h"

#include <algorithm>
#include <atomic>

#include "runtime/base/assertions.h"
#include "runtime/collectors/generational/budget.h"
#include "runtime/platform/processor.h"
#include "runtime/platform/publication.h"

namespace tenure {
namespace {

// A piece of a long array is the address of its first element with this bit set. Its top byte is
// the logarithm of its length.
constexpr Word kPiece = 1;
constexpr Word kIsMarked = 2;  // For an object that was marked when it was pushed.
constexpr int kSpanShift = 56;
constexpr int kShortestSpanBits = 8;
constexpr Word kItemAddress = (Word{1} << kSpanShift) - 1 - kPiece - kIsMarked;

constexpr size_t kRegionSize = RegionSpace::kRegionSize;
constexpr size_t kSlotsPerStep = 4;

// A neighbour is in the cache only where objects lie in the order in which they are scanned. After
// a batch in which many did not, even neighbours wait for their memory for a while.
constexpr size_t kNear = 128;
constexpr size_t kScatteredBatches = 15;

// On a deeper stack an object is marked as it is pushed, so that it is there only once.
constexpr size_t kDeepStack = 4096;

// A region with more than this is not evacuated after all, so that the pause stays short.
constexpr size_t kMaxIncoming = 4096;
constexpr size_t kMaxSlotsToUpdate = 32768;

}  // namespace

template <bool kIsShared>
void MarkWorker<kIsShared>::prepare(bool isBesideProgram) {
  isBesideProgram_ = isBesideProgram;
  mayBeTorn_ |= isBesideProgram;
  const RegionSpace &regions = spaces_.regions;
  context_ = {tagging(),
              regions.extent().committed(),
              regions.tables(),
              isBesideProgram || spaces_.youngLines.used() != 0 || !regions.evacuating().empty(),
              false,
              mayBeTorn_};
  while (kIsShared && regionBytes_.size() < regions.extent().committed().size / kRegionSize)
    regionBytes_.push(0);
  if (!hasTrait(TENURE_TRAIT_INTERIOR)) return;
  // Any slot may point into an object, even one that looks like an immediate.
  context_.tagging = {.tag_mask = tagging().tag_mask, .immediate_value = 1};
  context_.exactRegions = {};
}

template <bool kIsShared>
void MarkWorker<kIsShared>::flushMarks() {
  if (markedBits_ == 0) return;
  std::atomic_ref group(context_.tables.marks.groupOf(markedGroup_));
  Word twice = group.fetch_or(markedBits_, std::memory_order_relaxed) & markedBits_;
  for (markedBits_ = 0; twice != 0; twice &= twice - 1) {
    Object object(markedGroup_ + (std::countr_zero(twice) + 1) * kWordSize);
    markedBytes -= object.cell().size;
    count(context_.tables, markedGroup_, -object.cell().size);
  }
}

template <bool kIsShared>
[[gnu::always_inline]] inline bool MarkWorker<kIsShared>::isTorn(const Context &context,
                                                                 Object object) {
  return !kIsShared && context.mayBeTorn &&
         !context.tables.headers.testPublished(object.headerAddress());
}

template <bool kIsShared>
[[gnu::always_inline]] inline bool MarkWorker<kIsShared>::tryToMark(const RegionTables &tables,
                                                                    Object object) {
  Word &group = tables.marks.groupOf(object.headerAddress());
  Word bit = Bitmap::bitOf(object.headerAddress());
  if constexpr (!kIsShared) {
    if (group & bit) return false;
    std::atomic_ref(group).store(group | bit, std::memory_order_relaxed);
  } else {
    if (std::atomic_ref(group).load(std::memory_order_relaxed) & bit) return false;
    if (Word start = alignDown(object.headerAddress(), Bitmap::kGroupSize); start != markedGroup_) {
      flushMarks();
      markedGroup_ = start;
    }
    if (markedBits_ & bit) return false;
    markedBits_ |= bit;
  }
  return true;
}

template <bool kIsShared>
void MarkWorker<kIsShared>::finish() {
  for (size_t index = 0; index < regionBytes_.size(); ++index) {
    Word region = spaces_.regions.range().start + index * kRegionSize;
    context_.tables.regions[region].markedBytes += regionBytes_[index];
  }
  regionBytes_.release();
  items().release();
}

template <bool kIsShared>
[[gnu::always_inline]] inline void MarkWorker<kIsShared>::count(const RegionTables &tables,
                                                                Word address, size_t size) {
  if constexpr (!kIsShared) {
    tables.regions[address].markedBytes += size;
  } else {
    regionBytes_[(address - spaces_.regions.range().start) / kRegionSize] += size;
  }
}

template <bool kIsShared>
void MarkWorker<kIsShared>::mark(Object object) {
  bool isInRegion = spaces_.regions.range().contains(object.headerAddress());
  if (!(isInRegion ? tryToMark(context_.tables, object) : spaces_.large.mark(object))) return;
  if (!isInRegion && isBesideProgram_ && hasReferences(object.layout())) {
    awaitingPause_.push(object.address() | kIsMarked);
  } else {
    unscanned_.push(object.address() | kIsMarked);
  }
}

template <bool kIsShared>
void MarkWorker<kIsShared>::notePause() {
  while (!awaitingPause_.empty()) unscanned_.push(awaitingPause_.pop());
}

template <bool kIsShared>
void MarkWorker<kIsShared>::recordSlot(Word *slot, Object target) {
  RegionTables::Region &region = context_.tables.regions[target.headerAddress()];
  if (++region.incoming >= kMaxIncoming || slotsToUpdate.size() >= kMaxSlotsToUpdate)
    std::atomic_ref(region.isEvacuating).store(false, std::memory_order_relaxed);
  if (spaces_.old().contains(addressOf(slot))) slotsToUpdate.push(addressOf(slot));
}

template <bool kIsShared>
[[gnu::noinline]] void MarkWorker<kIsShared>::visitUnusual(Word *slot, Word value, SlotKind kind) {
  Word address = addressIn(context_.tagging, value, kind);
  if (!spaces_.all().contains(address)) return;
  if (spaces_.isYoung(address)) {
    if (spaces_.hasMarks) spaces_.dirty.add(addressOf(slot));
    return;
  }
  bool isExact =
      kind == SlotKind::kReference && context_.exactRegions.size != 0 && !isBesideProgram_;
  Object object = isExact ? Object(address) : spaces_.findOld(address);
  if (!object) return;
  if (spaces_.regions.range().contains(object.headerAddress()) &&
      context_.tables.isEvacuating(object)) {
    TENURE_ASSERT(!kIsShared);
    recordSlot(slot, object);
  }
  mark(object);
}

// The usual slot is null, or points to the start of an object that stays in its region.
template <bool kIsShared>
template <typename Stack>
[[gnu::always_inline]] inline void MarkWorker<kIsShared>::visit(const Context &context,
                                                                Stack &stack, Word *slot,
                                                                SlotKind kind) {
  Word value = Publication::load(*slot);
  if (value == 0) return;
  auto takeSlowPath = [&]() __attribute__((always_inline)) {
    stack.aside([&] { visitUnusual(slot, value, kind); });
  };
  if (kind != SlotKind::kReference) return takeSlowPath();
  if (isImmediate(context.tagging, value)) return;
  Object object(untagged(context.tagging, value));
  if (!context.exactRegions.contains(object.headerAddress()) || object.address() % kWordSize != 0 ||
      (context.isCareful && (context.tables.isEvacuating(object) ||
                             spaces_.youngLines.contains(object.headerAddress())))) [[unlikely]] {
    return takeSlowPath();
  }
  TENURE_ASSERT(isBesideProgram_ || spaces_.regions.has(object));
  if (!context.isStackDeep) return stack.push(object.address());
  if (!isTorn(context, object) && tryToMark(context.tables, object))
    stack.push(object.address() | kIsMarked);
}

template <bool kIsShared>
void MarkWorker<kIsShared>::visit(Word *slot, SlotKind kind) {
  visit(context_, unscanned_, slot, kind);
}

// It halves a long span, so that no array fills the stack and any can be shared.
template <bool kIsShared>
int64_t MarkWorker<kIsShared>::scanElements(Object object, uint64_t first, int spanBits) {
  const TenureLayout &layout = object.layout();
  auto addressAt = [&](uint64_t index) { return object.tail() + index * layout.element_size; };
  while (spanBits > kShortestSpanBits) {
    uint64_t middle = first + (uint64_t{1} << --spanBits);
    if (middle < object.count())
      unscanned_.push(addressAt(middle) | kPiece | static_cast<Word>(spanBits) << kSpanShift);
  }
  uint64_t count = std::min(object.count() - first, uint64_t{1} << spanBits);
  markedBytes += count * layout.element_size;
  const Context context = context_;
  forEachSlotOfElements(layout, addressAt(first), count,
                        [&](Word *slot, SlotKind kind) __attribute__((always_inline)) {
                          visit(context, unscanned_, slot, kind);
                        });
  return static_cast<int64_t>(count * layout.element_size / (kSlotsPerStep * kWordSize));
}

template <bool kIsShared>
[[gnu::noinline]] int64_t MarkWorker<kIsShared>::scanPiece(Word piece) {
  Word first = piece & kItemAddress;
  Object object = spaces_.holderOf(first);
  return scanElements(object, (first - object.tail()) / object.layout().element_size,
                      static_cast<int>(piece >> kSpanShift));
}

template <bool kIsShared>
[[gnu::noinline]] int64_t MarkWorker<kIsShared>::scanUnusual(Object object) {
  const TenureLayout &layout = object.layout();
  requireKnownFlags(layout);
  size_t size = cellSize(layout, object.count());
  // Elements with slots count as they are scanned.
  markedBytes += size - (layout.tail_runs != 0 ? object.count() * layout.element_size : 0);
  if (spaces_.regions.range().contains(object.headerAddress()))
    count(context_.tables, object.headerAddress(), size);
  int64_t steps = 0;
  if (layout.fixed_runs != 0) {
    object.forEachFixedSlot(
        [this](Word *slot, SlotKind kind) { visit(context_, unscanned_, slot, kind); });
    steps = static_cast<int64_t>(layout.fixed_size / (kSlotsPerStep * kWordSize));
  }
  return layout.tail_runs != 0 ? steps + scanElements(object, 0, std::bit_width(object.count()))
                               : steps;
}

template <bool kIsShared>
int64_t MarkWorker<kIsShared>::scan(int64_t steps, Vector<Object> *scanned) {
  context_.isStackDeep = items().size() > kDeepStack;
  const Context context = context_;
  size_t bytes = 0;
  stepsTaken += steps;
  auto scanItem = [&](Word item, auto &top) __attribute__((always_inline)) {
    if (item & kPiece) [[unlikely]] {
      top.aside([&] { steps -= scanPiece(item); });
      return --steps > 0;
    }
    Object object(item & ~kIsMarked);
    if (!(item & kIsMarked) && (isTorn(context, object) || !tryToMark(context.tables, object)))
      return --steps > 0;
    const TenureLayout &layout = object.layout();
    uint64_t mask = layout.fixed_mask, size = layout.empty_size;
    bool isUsual = context.exactRegions.contains(object.headerAddress());
    if (layout.flags != 0) {
      // A string's tail has nothing to scan.
      isUsual &= layout.flags == TENURE_LAYOUT_TAIL && layout.tail_runs == 0;
      size = cellSize(layout, object.count());
    }
    if (scanned) [[unlikely]] {
      scanned->push(object);
    }
    if (!isUsual) {
      top.aside([&] { steps -= scanUnusual(object); });
      return --steps > 0;
    }
    forEachSlotOfMask(object.address(), mask,
                      [&](Word *slot, SlotKind kind)
                          __attribute__((always_inline)) { visit(context, top, slot, kind); });
    bytes += size;
    count(context.tables, object.headerAddress(), size);
    return --steps > 0;
  };
  unscanned_.setNear(scatteredBatches_ != 0 ? 0 : kNear);
  unscanned_.drain([](Word item) { return item & kPiece ? 0 : (item & ~kIsMarked) - kWordSize; },
                   scanItem,
                   [&](Word header) {
                     prefetchToWrite(&context.tables.marks.groupOf(header));
                     if (context.mayBeTorn)
                       __builtin_prefetch(&context.tables.headers.groupOf(header));
                   });
  if (scatteredBatches_ != 0) {
    --scatteredBatches_;
  } else if (unscanned_.waited() > Budget::kBatch / 4) {
    scatteredBatches_ = kScatteredBatches;
  }
  markedBytes += bytes;
  stepsTaken -= steps;
  flushMarks();
  return steps;
}

template class MarkWorker<false>;
template class MarkWorker<true>;

}  // namespace tenure
