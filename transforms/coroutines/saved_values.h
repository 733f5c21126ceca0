// Keeps the references that live across a suspension where the collector finds them.
//
// LLVM would put them in the frame among plain data, and leave them there when they are dead. So
// each is stored in a slot of Tenure's just before the suspension, and taken out again after it.
// While the coroutine runs they are ordinary values.

#ifndef TENURE_TRANSFORMS_COROUTINES_SAVED_VALUES_H_
#define TENURE_TRANSFORMS_COROUTINES_SAVED_VALUES_H_

#include "collector/description.h"
#include "transforms/coroutines/coroutine.h"

namespace tenure {

struct SavedValues {
  // For a frame that is destroyed by hand: stack slots, which must go in it.
  llvm::SmallVector<llvm::AllocaInst *> slots;

  // For a collected one: the words of its object that follow LLVM's frame.
  llvm::SmallVector<llvm::Type *> fields;
};

SavedValues saveValues(const Coroutine &coroutine, const Description &collector);

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_COROUTINES_SAVED_VALUES_H_
