#include "runtime/roots/root_set.h"

#include <algorithm>

#include "runtime/base/assertions.h"
#include "runtime/object/object.h"
#include "runtime/platform/processor.h"
#include "runtime/platform/symbolizer.h"
#include "runtime/roots/blocks.h"
#include "runtime/roots/images.h"
#include "runtime/roots/lent_roots.h"
#include "runtime/roots/pins.h"
#include "runtime/roots/suspended_stacks.h"
#include "runtime/roots/unrooted_stores.h"
#include "runtime/threads/known_roots.h"
#include "runtime/threads/safepoints/stacks.h"

namespace tenure {
namespace {

constexpr size_t kWorkToCopyStack = 64;

FramePlace placeUnder(Word frame) { return {callerOf(frame), returnSlotOf(frame)}; }

[[noreturn]] void reportUnknownCall(void *returnAddress) {
  printStack({&returnAddress, 1}, false);
  fatal(
      "cannot collect: the call above has no stack table. Either it is marked "
      "\"gc-leaf-function\", or it is in native code that was called as managed code because it "
      "takes or returns a reference; mark such a function \"tenure-native\"");
}

}  // namespace

bool FrozenRoots::returnsIntoThunk(Word returnAddress) const {
  return std::ranges::any_of(images_, [&](const TenureImage *image) {
    return returnAddress > addressOf(image->thunks_begin) &&
           returnAddress <= addressOf(image->thunks_end);
  });
}

void RootSet::clear() {
  roots_.clear();
  derived_.clear();
}

void RootSet::begin(const FrozenRoots &frozen, Range heap) {
  clear();
  frozen_ = &frozen;
  heap_ = heap;
  tagging_ = tagging();
  pinsAll_ = hasTrait(TENURE_TRAIT_WORDS);
  addressBits_ = ~tagging_.tag_mask & (pinsAll_ ? kWordAddressBits : ~Word{0});
  work_ = 0;
}

void RootSet::gather(const FrozenRoots &frozen, Range heap, Vector<Origin> *origins) {
  TENURE_ASSERT(hasStoppedWorld());
  begin(frozen, heap);
  origins_ = origins;
  endCycleOfStoreChecks();
  addImages();
  for (const Mutator *mutator : mutators()) {
    forgetRanges(mutator->knownRoots);
    addThread(*mutator);
  }
  addSuspendedStacks();
  addBlocks();
  addPins();
  origins_ = nullptr;
}

void RootSet::gatherThread(const FrozenRoots &frozen, const Mutator &mutator, Range heap) {
  begin(frozen, heap);
  addThread(mutator);
}

void RootSet::gatherShared(const FrozenRoots &frozen, Range heap) {
  begin(frozen, heap);
  addImages();
  addSuspendedStacks();
  addBlocks();
  addPins();
}

void RootSet::gatherYoung(const FrozenRoots &frozen, Range heap, IsYoung isYoung) {
  isYoung_ = &isYoung;
  gather(frozen, heap);
  isYoung_ = nullptr;
}

void RootSet::addImages() {
  for (const TenureImage *image : images()) {
    for (const TenureGlobalRoot &root : globalRoots(*image)) {
      if (!root.is_thread_local) addGlobal(root);
    }
  }
}

void RootSet::addThread(const Mutator &mutator) {
  TENURE_ASSERT(mutator.isStopped && mutator.stopped.exitFrame != 0);
  for (const TenureGlobalRoot &root : mutator.threadLocalRoots) addGlobal(root);
  for (HeldRoot &root : mutator.held) {
    noteOrigin("an argument of the runtime");
    add(&root.value, RootKind::kExact);
  }
  if (pinsAll_) {
    noteOrigin("a result for native code");
    for (Word &word : mutator.thread->returned) add(&word, RootKind::kPin);
  }
  addStack(mutator.stopped.exitFrame, mutator.stopped.entry);
}

// Running code may have the address of a slot in a shared area, and a store there has no barrier.
// The other roots of a frame change only while it runs.
void RootSet::addSuspendedStacks() {
  auto pin = [this](Word value) {
    copiedPin_ = value;
    add(&copiedPin_, RootKind::kPin);
  };
  SuspendedStackReader reader(frozen_->sites(), pin);
  if (isYoung_) sealedStacks_.clear();
  for (TenureStack *stack : isYoung_ ? youngStacks() : programStacks()) {
    size_t first = roots_.size(), areas = sharedAreas_, work = work_;
    if (stack->owner.load(std::memory_order_relaxed)) {
      addStack(stack->exitFrame, stack->entry);
    } else if (stack->entry) {
      noteOrigin("a suspended stack");
      StackState state = reader.read(*stack);
      sharedAreas_ += state == StackState::kShared;
      work_ += kWorkToCopyStack;
      if (state == StackState::kGone) dropFrames(*stack);
    }
    if (!isYoung_ || sharedAreas_ != areas) continue;
    sealedStacks_.push({stack, first, roots_.size()});
    work_ = work;  // The next collection does not repeat it.
  }
}

void RootSet::age(IsYoung isYoung) {
  for (const SealedStack &each : sealedStacks_) {
    each.stack->isYoung =
        std::any_of(roots_.begin() + each.firstRoot, roots_.begin() + each.endOfRoots,
                    [&](const TenureRoot &root) {
                      return isYoung((root.pins ? root.value : *root.slot) & addressBits_);
                    });
  }
  Vector<TenureStack *> &stacks = youngStacks();
  stacks.truncate(
      std::remove_if(stacks.begin(), stacks.end(), [](auto *stack) { return !stack->isYoung; }));
  MutexLock lock(pinMutex);
  pinCounts().age(isYoung);
}

void RootSet::addBlocks() {
  noteOrigin("a block");
  MutexLock lock(blockMutex);
  forEachRootBlock(
      [](Object block, void *context) {
        auto &self = *static_cast<RootSet *>(context);
        ++self.work_;
        block.forEachSlot([&](Word *slot, SlotKind /*kind*/) { self.add(slot, RootKind::kExact); });
      },
      this);
  noteOrigin("a coroutine's frame or an exception");
  for (const LentRoot &root : lentRoots()) addArea(root.memory, root.layout);
}

void RootSet::addPins() {
  noteOrigin("a pin");
  MutexLock lock(pinMutex);
  heldPins_.clear();
  pinCounts().forEach([&](Word address) { heldPins_.push(address); }, isYoung_ != nullptr);
  addRun(heldPins_.begin(), 1, heldPins_.size(), RootKind::kPin);
}

void RootSet::updateDerived() const {
  for (const Derived &derived : derived_) *derived.slot = *derived.base + derived.offset;
}

// Managed frames are chained by frame pointers. Native frames may not be, and are never read: each
// entry into managed code records where the managed frames under it end.
void RootSet::addStack(Word exitFrame, const TenureEntry *entry) {
  for (Word exit = exitFrame; exit != TENURE_NO_MANAGED_FRAMES;) {
    if (!entry) reportLostFrames();
    FramePlace place = placeUnder(exit);
    for (; place.frame != entry->frame; ++work_) {
      Word returnAddress = withoutSignature(*place.returnSlot);
      if (const CallSite *site = frozen_->findSite(returnAddress)) {
        noteOrigin("a frame of", wordsAt(returnAddress - 1));
        place = addFrame(place, *site);
      } else if (frozen_->returnsIntoThunk(returnAddress)) {
        place = placeUnder(place.frame);
      } else {
        reportUnknownCall(wordsAt(returnAddress));
      }
    }
    watermarks_.stopAt(place);
    exit = entry->exit_frame;
    entry = entry->outer;
  }
}

// Returns the next frame to read.
FramePlace RootSet::addFrame(FramePlace place, const CallSite &site) {
  Word *frame = wordsAt(place.frame), *watermark = nullptr;
  FramePlace caller = placeUnder(place.frame);
  size_t seenBefore = roots_.size() + sharedAreas_;
  TableReader(site.areas)
      .readAreas([&](uint64_t kind, int64_t offset, size_t stride, size_t count) {
        bool isShared = !(kind & TENURE_AREA_PRIVATE);
        kind &= ~uint64_t{TENURE_AREA_PRIVATE};
        if (kind == TENURE_AREA_WATERMARK) {
          watermark = frame + offset;
        } else if (kind == TENURE_AREA_RETURN_ADDRESS) {
          caller.returnSlot = frame + offset;
        } else if (kind == TENURE_AREA_BLOCKS) {
          sharedAreas_ += frame[offset] != 0;
          addDynamicAreas(reinterpret_cast<const TenureStackBlock *>(frame[offset]));
        } else {
          sharedAreas_ += isShared;
          addRun(frame + offset, stride, count,
                 kind == TENURE_AREA_PINS ? RootKind::kPin : RootKind::kExact);
        }
      });
  TableReader(site.roots)
      .readRoots(
          [&](int64_t offset, size_t count) { addRun(frame + offset, 1, count, RootKind::kExact); },
          [&](int64_t offset, int64_t base) {
            if (!heap_.contains(untagged(tagging_, frame[base]))) return;
            derived_.push({frame + offset, frame + base, frame[offset] - frame[base]});
          });
  if (!isYoung_) return caller;
  if (roots_.size() + sharedAreas_ != seenBefore) watermarks_.stopAt(place);
  return watermark ? watermarks_.pass(watermark, caller) : caller;
}

// A dynamic area is stack memory at no constant frame offset. Each frame lists its own.
void RootSet::addDynamicAreas(const TenureStackBlock *area) {
  for (; area; area = area->next) addArea({addressOf(area->data), area->size}, area->layout);
}

void RootSet::addArea(Range memory, const TenureLayout *layout) {
  if (!layout) return addRun(wordsAt(memory.start), 1, memory.size / kWordSize, RootKind::kPin);
  requireKnownFlags(*layout);
  forEachSlotOfElements(*layout, memory.start, memory.size / layout->element_size,
                        [&](Word *slot, SlotKind /*kind*/) { add(slot, RootKind::kExact); });
}

void RootSet::addGlobal(const TenureGlobalRoot &root) {
  root.is_thread_local ? noteOrigin("a thread-local") : noteOrigin("the global", root.address);
  forEachSlotOf(root, [this](Word &slot) { add(&slot, RootKind::kExact); });
}

void RootSet::addRun(Word *first, size_t strideInWords, size_t count, RootKind kind) {
  for (size_t i = 0; i < count; ++i) add(first + i * strideInWords, kind);
}

void RootSet::add(Word *slot, RootKind kind) {
  ++work_;
  Word value = *slot;
  Word address = value & addressBits_;
  if (!heap_.contains(address) || (isYoung_ && !(*isYoung_)(address))) return;
  // What looks like an immediate may be a pointer to an odd byte. A pin is right for both.
  roots_.push({slot, value, kind == RootKind::kPin || pinsAll_ || isImmediate(tagging_, value)});
}

void RootSet::noteOrigin(const char *kind, const void *symbol) {
  if (origins_) origins_->push({roots_.size(), kind, symbol});
}

}  // namespace tenure

// Drops the dynamic areas below `stackPointer`.
void tenure_pop_blocks(TenureStackBlock **head, void *stackPointer) {
  while (*head && static_cast<void *>(*head) < stackPointer) *head = (*head)->next;
}
