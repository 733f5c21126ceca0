#include "transforms/coroutines/elided_frames.h"

#include "transforms/analysis/untyped_slots.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/operations.h"
#include "transforms/ir/slots.h"
#include "transforms/ir/traits.h"

namespace tenure {

using namespace llvm;

bool typeElidedFrames(Function &function) {
  if (!function.getParent()->getFunction("tenure_remove_root")) return false;
  const DataLayout &layout = function.getDataLayout();
  bool hasAny = false;
  for (CallBase *hold : collect<CallBase>(function, [](const CallBase &call) {
         return operationOf(call) == Operation::kHoldFrame;
       })) {
    APInt offset(64, 0);
    auto *slot = dyn_cast<AllocaInst>(
        hold->getArgOperand(0)->stripAndAccumulateConstantOffsets(layout, offset, true));
    auto *isAllocated = dyn_cast<ConstantInt>(hold->getArgOperand(3));
    if (!slot || !isAllocated || isAllocated->isOne()) continue;
    Type *roots = objectTypeOfLayout(*hold->getArgOperand(2));
    if (roots && !usesWords(*function.getParent())) {
      roots = roots->getArrayElementType();
      Type *byte = Type::getInt8Ty(function.getContext());
      uint64_t start = offset.getZExtValue(), end = start + layout.getTypeAllocSize(roots);
      uint64_t size = std::max<uint64_t>(end, layout.getTypeAllocSize(slot->getAllocatedType()));
      slot->setAllocatedType(StructType::get(ArrayType::get(byte, start), roots,
                                             ArrayType::get(byte, size - end + 1)));
    } else {
      markUntyped(*slot);
    }
    hold->eraseFromParent();
    hasAny = true;
  }
  return hasAny;
}

PreservedAnalyses TypeElidedFramesPass::run(Function &function,
                                            FunctionAnalysisManager & /*analyses*/) {
  return typeElidedFrames(function) ? PreservedAnalyses::allInSet<CFGAnalyses>()
                                    : PreservedAnalyses::all();
}

}  // namespace tenure
