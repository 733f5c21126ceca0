// Gives a watermark to each function of which a stack may hold many frames.
//
// That is a word of the frame, which the function clears before its first safepoint and never
// reads. A collection may set it. If the next one finds it set, the frame has lasted since, and so
// none of its callers has run. runtime/roots/watermarks.h has the collector's side.
//
// A deep stack goes round a cycle of calls, so it is enough to mark the functions that make a
// possibly recursive call.

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "transforms/analysis/call_graph.h"
#include "transforms/frames/frame_areas.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/runtime_calls.h"
#include "transforms/passes.h"

namespace tenure {
namespace {

using namespace llvm;

// The last block outside all loops that comes before each call, so that a base case pays nothing.
BasicBlock *blockBefore(ArrayRef<CallBase *> calls) {
  DominatorTree dominators(*calls.front()->getFunction());
  LoopInfo loops(dominators);
  BasicBlock *block = nullptr;
  for (CallBase *call : calls) {
    if (!dominators.isReachableFromEntry(call->getParent())) continue;
    block =
        block ? dominators.findNearestCommonDominator(block, call->getParent()) : call->getParent();
  }
  while (block && loops.getLoopFor(block)) block = dominators[block]->getIDom()->getBlock();
  return block;
}

void addWatermark(Function &function, BasicBlock &block) {
  AllocaInst *word = createSlot(function, Type::getInt64Ty(function.getContext()), "watermark");
  IRBuilder<> builder(&block, block.getFirstNonPHIOrDbgOrAlloca());
  builder.CreateStore(builder.getInt64(0), word, true);
  FrameAreas areas;
  areas.add(*word, TENURE_AREA_WATERMARK, {0, kWordSize, 1});
  areas.emit(builder);
}

}  // namespace

void AddWatermarksPass::transform(Module &module, const Description &collector) {
  if (!collector.services.watermarks) return;
  Components components(module);
  // Native calls go through thunks by now, so a declaration is managed code or the runtime's.
  auto mayRecurse = [&](const CallBase *call) {
    return !call->getCalledOperand()->getName().starts_with("tenure_") &&
           components.mayRecurse(*call);
  };
  for (Function *function : managedFunctions(module)) {
    SmallVector<CallBase *> calls = collect<CallBase>(*function, becomesStatepoint);
    if (none_of(calls, mayRecurse)) continue;
    if (BasicBlock *block = blockBefore(calls)) addWatermark(*function, *block);
  }
}

}  // namespace tenure
