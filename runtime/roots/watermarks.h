// Lets a minor collection pass over the part of a deep stack that has not changed.
//
// A frame is *open* if it refers to a young object, or has a root that other code may write. Any
// other frame stays free of young references for as long as it does not run. A frame's watermark
// says where the next open frame under it is. Its function has cleared it, so one that is set is
// from an earlier collection, and no frame under it has run since.
//
// The watermarks are all the state there is. Returns, jumps and exceptions need do nothing, and a
// stack that shrinks still has those of the frames that are left.

#ifndef TENURE_RUNTIME_ROOTS_WATERMARKS_H_
#define TENURE_RUNTIME_ROOTS_WATERMARKS_H_

#include <cstdint>
#include <utility>

#include "runtime/base/address.h"
#include "runtime/base/vector.h"

namespace tenure {

// A frame, and the word that says where it goes on.
struct FramePlace {
  Word frame;
  const Word *returnSlot;
};

// It follows one walk, from the innermost frame.
class Watermarks {
 public:
  // For an open frame, and for the end of the managed frames.
  void stopAt(FramePlace place) {
    unmarked_ = 0;
    while (!pending_.empty()) {
      Word *watermark = pending_.pop();
      int64_t toFrame = wordsAt(place.frame) - watermark, toSlot = place.returnSlot - watermark;
      if (std::in_range<uint32_t>(toFrame) && std::in_range<int32_t>(toSlot))
        *watermark = static_cast<Word>(toFrame) << 32 | static_cast<uint32_t>(toSlot);
    }
  }

  // After that, for a frame that has a watermark. Gives the next frame to read.
  FramePlace pass(Word *watermark, FramePlace caller) {
    Word value = *watermark;
    if (value == 0 && ++unmarked_ < kSpacing) return caller;
    unmarked_ = 0;
    pending_.push(watermark);
    if (value == 0) return caller;
    return {addressOf(watermark + (value >> 32)), watermark + static_cast<int32_t>(value)};
  }

 private:
  // It sets one of this many, so a shallow stack is left alone.
  static constexpr size_t kSpacing = 8;

  Vector<Word *> pending_;  // Those since the last open frame.
  size_t unmarked_ = 0;
};

}  // namespace tenure

#endif  // TENURE_RUNTIME_ROOTS_WATERMARKS_H_
