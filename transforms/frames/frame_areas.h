// Listing stack slots as roots for the whole of a function.

#ifndef TENURE_TRANSFORMS_FRAMES_FRAME_AREAS_H_
#define TENURE_TRANSFORMS_FRAMES_FRAME_AREAS_H_

#include "llvm/IR/IRBuilder.h"
#include "transforms/ir/slots.h"

namespace tenure {

class FrameAreas {
 public:
  // `kind` is one of TENURE_AREA_*, and `slot` has a constant size and frame offset. The
  // function must get no new way to pass its address on.
  void add(llvm::AllocaInst &slot, int kind, const Run &run);

  // Writes the stack map from which the table is made. `builder` is before every safepoint.
  void emit(llvm::IRBuilderBase &builder) const;

 private:
  llvm::SmallVector<llvm::Value *> operands_;
  const llvm::AllocaInst *lastSlot_ = nullptr;
  bool isLastPrivate_ = false;
};

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_FRAMES_FRAME_AREAS_H_
