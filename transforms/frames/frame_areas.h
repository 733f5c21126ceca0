// Listing stack slots as roots for the whole of a function.

#ifndef TENURE_TRANSFORMS_FRAMES_FRAME_AREAS_H_
#define TENURE_TRANSFORMS_FRAMES_FRAME_AREAS_H_

#include "llvm/IR/IRBuilder.h"
#include "transforms/ir/slots.h"

namespace tenure {

class FrameAreas {
 public:
  // `kind` is one of TENURE_AREA_*, and `slot` has a constant size and frame offset.
  void add(llvm::AllocaInst &slot, int kind, const Run &run);

  // Writes the stack map from which the table is made. `builder` is in the entry block.
  void emit(llvm::IRBuilderBase &builder) const;

 private:
  llvm::SmallVector<llvm::Value *> operands_;
};

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_FRAMES_FRAME_AREAS_H_
