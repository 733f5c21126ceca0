#include "transforms/frames/frame_areas.h"

#include "collector/stack_table_printer.h"
#include "transforms/analysis/locals.h"
#include "transforms/ir/managed_ir.h"

namespace tenure {

using namespace llvm;

void FrameAreas::add(AllocaInst &slot, int kind, const Run &run) {
  // A dynamic area may be shared although the head of its list is not.
  if (kind == TENURE_AREA_REFERENCES || kind == TENURE_AREA_PINS) {
    // A slot's runs come in a row.
    if (std::exchange(lastSlot_, &slot) != &slot) isLastPrivate_ = isPrivate(slot);
    if (isLastPrivate_) kind += TENURE_AREA_PRIVATE;
  }
  operands_.push_back(&slot);
  for (uint64_t value :
       {static_cast<uint64_t>(kind), run.offset / kWordSize, run.stride / kWordSize, run.count}) {
    operands_.push_back(ConstantInt::get(Type::getInt32Ty(slot.getContext()), value));
  }
}

void FrameAreas::emit(IRBuilderBase &builder) const {
  if (operands_.empty()) return;
  SmallVector<Value *> arguments = {builder.getInt64(kAreasStackMapId), builder.getInt32(0)};
  append_range(arguments, operands_);
  builder.CreateIntrinsic(Intrinsic::experimental_stackmap, {}, arguments);
}

}  // namespace tenure
