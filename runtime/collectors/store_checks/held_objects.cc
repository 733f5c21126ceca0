// A frame that is at a leaf call has no entry in the stack tables, so its pin areas are unknown.
// Each of its words is then taken for a pin.

#include "runtime/collectors/store_checks/held_objects.h"

#include <algorithm>
#include <atomic>
#include <span>
#include <utility>

#include "runtime/base/vector.h"
#include "runtime/collectors/store_checks/collector.h"
#include "runtime/platform/processor.h"
#include "runtime/roots/call_sites.h"
#include "runtime/roots/images.h"
#include "runtime/roots/pins.h"
#include "runtime/roots/suspended_stacks.h"
#include "runtime/threads/safepoints/safepoints.h"
#include "runtime/threads/safepoints/stacks.h"

namespace tenure {
namespace {

constinit Vector<Word> pins;  // The world's lock guards it.

[[gnu::no_sanitize_address]] void addPins(const Word *first, size_t count) {
  for (Word word : std::span(first, count)) pins.push(untagged(tagging(), word) & kWordAddressBits);
}

// Returns the frame's own return address.
Word addPinAreas(Word frame, const CallSite &site) {
  Word returnAddress = returnAddressOf(frame);
  TableReader(site.areas).readAreas([&](uint64_t kind, int64_t offset, size_t, size_t count) {
    const Word *first = wordsAt(frame) + offset;
    if (kind == TENURE_AREA_RETURN_ADDRESS) returnAddress = withoutSignature(*first);
    if ((kind & ~uint64_t{TENURE_AREA_PRIVATE}) == TENURE_AREA_PINS) addPins(first, count);
    if (kind != TENURE_AREA_BLOCKS) return;
    for (auto *area = reinterpret_cast<const TenureStackBlock *>(*first); area; area = area->next) {
      if (!area->layout) addPins(static_cast<const Word *>(area->data), area->size / kWordSize);
    }
  });
  return returnAddress;
}

// It stops at an entry from a leaf, which leaves no way to the frames under it.
void addPinsOfStack(StackTop top) {
  const FrameIndex &sites = indexCallSites();
  for (; top.entry && top.exitFrame != 0; top = {top.entry->exit_frame, top.entry->outer}) {
    Word callee = top.exitFrame, returnAddress = returnAddressOf(callee);
    for (Word frame = callerOf(callee); callee < frame && frame < top.entry->frame;
         callee = std::exchange(frame, callerOf(frame))) {
      if (const CallSite *site = sites.find(returnAddress)) {
        returnAddress = addPinAreas(frame, *site);
      } else {
        addPins(wordsAt(callee), (frame - callee) / kWordSize);
        returnAddress = returnAddressOf(frame);
      }
    }
  }
}

}  // namespace

bool isPlainlyHeld(Word address) {
  Object old = findOldObject(address);
  if (old && (std::atomic_ref(old.header()).load(std::memory_order_relaxed) & kFixed)) return true;
  MutexLock lock(pinMutex);
  return pinCounts().contains(address);
}

bool isHeldAnywhere(Word address, Word frame) {
  pins.clear();
  for (const Mutator *mutator : mutators()) {
    addPinsOfStack(mutator == &currentMutator ? StackTop{frame, tenure_thread.entry}
                                              : mutator->stopped);
  }
  auto pin = [](Word value) { addPins(&value, 1); };
  SuspendedStackReader reader(indexCallSites(), pin);
  for (const TenureStack *stack : programStacks()) {
    if (stack->owner.load(std::memory_order_relaxed)) {
      addPinsOfStack({stack->exitFrame, stack->entry});
    } else if (stack->entry) {
      reader.read(*stack);
    }
  }
  {
    MutexLock lock(pinMutex);
    pinCounts().forEach([](Word pinned) { addPins(&pinned, 1); });
  }
  if (std::ranges::find(pins, address) != pins.end()) return true;
  Object object = findAnyObject(address);
  return !object || (object.header() & kFixed) ||
         std::ranges::any_of(pins, [&](Word pinned) { return object.encloses(pinned); });
}

}  // namespace tenure
