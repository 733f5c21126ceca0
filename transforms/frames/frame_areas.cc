#include "transforms/frames/frame_areas.h"

#include "collector/stack_table_printer.h"
#include "transforms/ir/managed_ir.h"

namespace tenure {

using namespace llvm;

void FrameAreas::add(AllocaInst &slot, int kind, const Run &run) {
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
