#include "transforms/ir/coroutines.h"

#include "llvm/IR/Module.h"
#include "llvm/Transforms/Coroutines/CoroInstr.h"
#include "transforms/ir/runtime_calls.h"

namespace tenure {

using namespace llvm;

void refuseLater(IRBuilderBase &builder, StringRef message) {
  callRuntime(builder, "tenure.refused", builder.getVoidTy(), {})
      ->addFnAttr(Attribute::get(builder.getContext(), kRefusalAttribute, message));
}

bool switchesCoroutine(const CallBase &call) {
  return isa<AnyCoroSuspendInst, CoroAwaitSuspendInst>(call) ||
         is_contained({Intrinsic::coro_resume, Intrinsic::coro_destroy}, call.getIntrinsicID());
}

bool isUnsplitCoroutine(const Function &function) {
  const Function *begin = function.getParent()->getFunction("llvm.coro.begin");
  if (!begin) return false;
  if (function.isPresplitCoroutine()) return true;
  return any_of(function,
                [](const BasicBlock &block) { return any_of(block, IsaPred<AnyCoroSuspendInst>); });
}

bool isInOwnFrame(const Value &address, const DataLayout &layout) {
  APInt offset(64, 0);
  const auto *frame =
      dyn_cast<Argument>(address.stripAndAccumulateConstantOffsets(layout, offset, true));
  if (!frame) return false;
  auto [first, second] =
      frame->getAttributes().getAttribute(kFrameAttribute).getValueAsString().split(' ');
  uint64_t start = 0, end = 0;
  return !first.getAsInteger(10, start) && !second.getAsInteger(10, end) && offset.uge(start) &&
         offset.ult(end);
}

}  // namespace tenure
