// Gives a watermark to each function of which a stack may hold many frames.
//
// That is a word of the frame, which the function clears before its first safepoint and never
// reads. A collection may set it. If the next one finds it set, the frame has lasted since, and so
// none of its callers has run. runtime/roots/watermarks.h has the collector's side.
//
// A deep stack goes round a cycle of calls, so it is enough to mark the functions that make a
// possibly recursive call.

#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "transforms/frames/frame_areas.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/runtime_calls.h"
#include "transforms/passes.h"

namespace tenure {
namespace {

using namespace llvm;

// Native calls go through thunks by now, so a declaration is managed code or the runtime's.
bool mayLeaveModule(const CallBase &call) {
  const auto *callee = dyn_cast<Function>(call.getCalledOperand());
  return !callee || callee->isInterposable() ||
         (callee->isDeclarationForLinker() && !callee->getName().starts_with("tenure_"));
}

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
  SmallPtrSet<const Function *, 16> recursive;
  CallGraph graph(module);
  // An exported function and its entry wrapper call each other, but only once.
  for (Function &function : module) {
    if (function.getName().starts_with("tenure.enter."))
      graph[&function]->removeAllCalledFunctions();
  }
  for (auto component = scc_begin(&graph); !component.isAtEnd(); ++component) {
    if (!component.hasCycle()) continue;
    for (const CallGraphNode *node : *component) recursive.insert(node->getFunction());
  }
  for (Function *function : managedFunctions(module)) {
    SmallVector<CallBase *> calls = collect<CallBase>(*function, becomesStatepoint);
    if (calls.empty() ||
        !(recursive.contains(function) || any_of(make_pointee_range(calls), mayLeaveModule))) {
      continue;
    }
    if (BasicBlock *block = blockBefore(calls)) addWatermark(*function, *block);
  }
}

}  // namespace tenure
