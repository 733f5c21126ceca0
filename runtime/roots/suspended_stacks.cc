#include "runtime/roots/suspended_stacks.h"

#include <algorithm>
#include <cstddef>

#include "runtime/platform/processor.h"

namespace tenure {

void SuspendedStackReader::pinRun(Word first, size_t strideInWords, size_t count) {
  for (size_t index = 0; index < count; ++index) {
    std::optional<Word> value = memory_.read(first + index * strideInWords * kWordSize);
    if (!value) return;
    pin_(*value);
  }
}

// No list that fits in the frame is longer than this loop.
void SuspendedStackReader::pinDynamicAreas(Word area, Range frame) {
  for (size_t left = frame.size / sizeof(TenureStackBlock); area != 0 && left != 0; --left) {
    state_ = StackState::kShared;
    pinRun(at(area + offsetof(TenureStackBlock, data)), 1,
           std::min(at(area + offsetof(TenureStackBlock, size)), frame.size) / kWordSize);
    area = at(area + offsetof(TenureStackBlock, next));
  }
}

// `frame` ends at its frame pointer. Returns the address of its own return address.
Word SuspendedStackReader::pinFrame(Range frame, const CallSite &site) {
  auto slotAt = [&](int64_t offset) { return frame.end() + offset * kWordSize; };
  Word returnSlot = addressOf(returnSlotOf(frame.end()));
  TableReader(site.areas)
      .readAreas([&](uint64_t kind, int64_t offset, size_t stride, size_t count) {
        bool isShared = !(kind & TENURE_AREA_PRIVATE);
        kind &= ~uint64_t{TENURE_AREA_PRIVATE};
        if (kind == TENURE_AREA_RETURN_ADDRESS) {
          returnSlot = slotAt(offset);
        } else if (kind == TENURE_AREA_BLOCKS) {
          pinDynamicAreas(at(slotAt(offset)), frame);
        } else if (kind != TENURE_AREA_WATERMARK) {
          if (isShared) state_ = StackState::kShared;
          pinRun(slotAt(offset), stride, count);
        }
      });
  TableReader(site.roots)
      .readRoots([&](int64_t offset, size_t count) { pinRun(slotAt(offset), 1, count); },
                 [](int64_t /*derived*/, int64_t /*base*/) {});
  return returnSlot;
}

// A frame with no stack table is a thunk's, which has no roots.
StackState SuspendedStackReader::read(const TenureStack &stack) {
  if (memory_.read(stack.frames.start) != stack.stamp ||
      memory_.read(stack.upperStamp) != stack.stamp) {
    return StackState::kGone;
  }
  state_ = StackState::kSealed;
  Word exit = stack.exitFrame, entry = addressOf(stack.entry);
  for (size_t left = stack.entryCount; left != 0; --left) {
    Word end = at(entry + offsetof(TenureEntry, frame));
    Word returnSlot = addressOf(returnSlotOf(exit));
    for (Word callee = exit, frame = at(exit); callee < frame && frame < end;
         callee = std::exchange(frame, at(frame))) {
      const CallSite *site = sites_.find(withoutSignature(at(returnSlot)));
      returnSlot =
          site ? pinFrame(Range::between(callee, frame), *site) : addressOf(returnSlotOf(frame));
    }
    exit = at(entry + offsetof(TenureEntry, exit_frame));
    entry = at(entry + offsetof(TenureEntry, outer));
  }
  return state_;
}

}  // namespace tenure
