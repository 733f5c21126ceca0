// Which of a coroutine's stack slots with references go in its frame.

#ifndef TENURE_TRANSFORMS_COROUTINES_FRAME_SLOTS_H_
#define TENURE_TRANSFORMS_COROUTINES_FRAME_SLOTS_H_

#include "transforms/coroutines/coroutine.h"

namespace tenure {

struct FrameSlots {
  llvm::SmallVector<llvm::AllocaInst *> all;
  bool areTyped = true;  // Otherwise any word of them may be a reference.
};

// LLVM then leaves the others on the stack, and gives each of these memory of its own.
FrameSlots chooseFrameSlots(const Coroutine &coroutine);

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_COROUTINES_FRAME_SLOTS_H_
