#include "runtime/roots/root_set.h"

#include <algorithm>

#include "runtime/base/assertions.h"
#include "runtime/object/object.h"
#include "runtime/platform/processor.h"
#include "runtime/platform/symbolizer.h"
#include "runtime/roots/blocks.h"
#include "runtime/roots/images.h"
#include "runtime/roots/pins.h"
#include "runtime/roots/unrooted_stores.h"
#include "runtime/threads/known_roots.h"
#include "runtime/threads/safepoints/stacks.h"

namespace tenure {
namespace {

bool returnsIntoThunk(Word returnAddress) {
  return std::ranges::any_of(images(), [&](const TenureImage *image) {
    return returnAddress > addressOf(image->thunks_begin) &&
           returnAddress <= addressOf(image->thunks_end);
  });
}

[[noreturn]] void reportUnknownCall(void *returnAddress) {
  printStack({&returnAddress, 1}, false);
  fatal(
      "cannot collect: the call above has no stack table. Either it is marked "
      "\"gc-leaf-function\", or it is in native code that was called as managed code because it "
      "takes or returns a reference; mark such a function \"tenure-native\"");
}

}  // namespace

void RootSet::gather(const FrozenRoots & /*frozen*/, Range heap, Vector<Origin> *origins) {
  TENURE_ASSERT(hasStoppedWorld());
  origins_ = origins;
  roots_.clear();
  derived_.clear();
  heap_ = heap;
  tagging_ = tagging();
  pinsAll_ = hasTrait(TENURE_TRAIT_WORDS);
  addressBits_ = ~tagging_.tag_mask & (pinsAll_ ? kWordAddressBits : ~Word{0});
  work_ = 0;

  endCycleOfStoreChecks();
  updateIndex();
  for (const TenureImage *image : images()) {
    for (const TenureGlobalRoot &root : globalRoots(*image)) {
      if (!root.is_thread_local) addGlobal(root);
    }
  }
  for (const Mutator *mutator : mutators()) {
    TENURE_ASSERT(mutator->isStopped && mutator->stopped.exitFrame != 0);
    forgetRanges(mutator->knownRoots);
    for (const TenureGlobalRoot &root : mutator->threadLocalRoots) addGlobal(root);
    for (HeldRoot &root : mutator->held) {
      noteOrigin("an argument of the runtime");
      add(&root.value, RootKind::kExact);
    }
    if (pinsAll_) {
      noteOrigin("a result for native code");
      for (Word &word : mutator->thread->returned) add(&word, RootKind::kPin);
    }
    addStack(mutator->stopped.exitFrame, mutator->stopped.entry);
  }
  if (onlyYoung_) {
    addYoungStacks();
  } else {
    for (const TenureStack *stack : programStacks()) addStack(stack->exitFrame, stack->entry);
  }
  addBlocks();
  addPins();
}

void RootSet::gatherYoung(const FrozenRoots &frozen, Range young) {
  onlyYoung_ = true;
  gather(frozen, young);
  onlyYoung_ = false;
}

// Running code may have the address of a slot in an area, and a store there has no barrier. The
// other roots of a frame change only while it runs.
void RootSet::addYoungStacks() {
  sealedStacks_.clear();
  for (TenureStack *stack : youngStacks()) {
    size_t first = roots_.size(), areas = areasSeen_, work = work_;
    addStack(stack->exitFrame, stack->entry);
    if (areasSeen_ != areas) continue;
    sealedStacks_.push({stack, first, roots_.size()});
    work_ = work;  // The next collection does not repeat it.
  }
}

void RootSet::age(bool (*isYoung)(Word address)) {
  for (const SealedStack &each : sealedStacks_) {
    each.stack->isYoung =
        std::any_of(roots_.begin() + each.firstRoot, roots_.begin() + each.endOfRoots,
                    [&](const TenureRoot &root) { return isYoung(*root.slot & addressBits_); });
  }
  Vector<TenureStack *> &stacks = youngStacks();
  stacks.truncate(
      std::remove_if(stacks.begin(), stacks.end(), [](auto *stack) { return !stack->isYoung; }));
  MutexLock lock(pinMutex);
  pinCounts().age(isYoung);
}

// Indexing waits for the first collection, which many programs never reach.
void RootSet::updateIndex() {
  if (std::exchange(removalsSeen_, imageRemovals()) != imageRemovals()) {
    index_.release();
    imagesIndexed_ = 0;
  }
  for (; imagesIndexed_ < images().size(); ++imagesIndexed_) {
    const TenureImage &image = *images()[imagesIndexed_];
    TableStatus status = index_.add({image.frames_begin, image.frames_end});
    if (status == TableStatus::kUnknownArea) {
      fatal("cannot collect: a stack table in " TENURE_FRAMES_SECTION
            " has a kind of area that this runtime does not know; rebuild the program with this "
            "release of Tenure, or link a newer runtime");
    }
    if (status == TableStatus::kDamaged) {
      fatal("cannot collect: a stack table in " TENURE_FRAMES_SECTION
            " is damaged; build the program again");
    }
  }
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
}

void RootSet::addPins() {
  noteOrigin("a pin");
  MutexLock lock(pinMutex);
  heldPins_.clear();
  pinCounts().forEach([&](Word address) { heldPins_.push(address); }, onlyYoung_);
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
    Word returnAddress = returnAddressOf(exit);
    for (Word frame = callerOf(exit); frame != entry->frame; frame = callerOf(frame)) {
      if (const CallSite *site = index_.find(returnAddress)) {
        noteOrigin("a frame of", wordsAt(returnAddress - 1));
        returnAddress = addFrame(wordsAt(frame), *site);
      } else if (returnsIntoThunk(returnAddress)) {
        returnAddress = returnAddressOf(frame);
      } else {
        reportUnknownCall(wordsAt(returnAddress));
      }
      ++work_;
    }
    exit = entry->exit_frame;
    entry = entry->outer;
  }
}

// Returns the frame's own return address.
Word RootSet::addFrame(Word *frame, const CallSite &site) {
  Word returnAddress = returnAddressOf(addressOf(frame));
  TableReader(site.areas)
      .readAreas([&](uint64_t kind, int64_t offset, size_t stride, size_t count) {
        areasSeen_ += kind != TENURE_AREA_RETURN_ADDRESS;
        if (kind == TENURE_AREA_RETURN_ADDRESS) {
          returnAddress = frame[offset];
        } else if (kind == TENURE_AREA_BLOCKS) {
          addDynamicAreas(reinterpret_cast<const TenureStackBlock *>(frame[offset]));
        } else {
          addRun(frame + offset, stride, count,
                 kind == TENURE_AREA_PINS ? RootKind::kPin : RootKind::kExact);
        }
      });
  TableReader(site.roots)
      .readRoots([&](int64_t offset) { add(frame + offset, RootKind::kExact); },
                 [&](int64_t offset, int64_t base) {
                   if (!heap_.contains(untagged(tagging_, frame[base]))) return;
                   derived_.push({frame + offset, frame + base, frame[offset] - frame[base]});
                 });
  return returnAddress;
}

// A dynamic area is stack memory at no constant frame offset. Each frame lists its own.
void RootSet::addDynamicAreas(const TenureStackBlock *area) {
  for (; area; area = area->next) {
    if (const TenureLayout *layout = area->layout) {
      requireKnownFlags(*layout);
      forEachSlotOfElements(*layout, addressOf(area->data), area->size / layout->element_size,
                            [&](Word *slot, SlotKind /*kind*/) { add(slot, RootKind::kExact); });
    } else {
      addRun(static_cast<Word *>(area->data), 1, area->size / kWordSize, RootKind::kPin);
    }
  }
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
  if (!heap_.contains(value & addressBits_)) return;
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
