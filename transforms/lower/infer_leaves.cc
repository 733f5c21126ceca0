// Finds the managed functions that cannot collect, and marks the calls of them as leaves.
//
// Polls are in place by now, and a call of managed code has never counted as one unless the callee
// has a safepoint. So a function with none, whose callees have none, returns before any object
// moves. Its callers then keep references in registers, and their new objects are still young.
//
// The runtime's checks of stores and addresses may search the caller's frames, which takes their
// stack tables. A function that calls one is therefore no leaf.

#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "transforms/analysis/call_graph.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/runtime_calls.h"
#include "transforms/passes.h"

namespace tenure {

using namespace llvm;

void InferLeavesPass::transform(Module &module, const Description &collector) {
  if (!collector.stopsAtSafepoints()) return;
  SmallPtrSet<const Function *, 32> leaves, searchers;
  Components components(module);
  for (Function *function : components.calleesFirst()) {
    if (!collectorOf(*function)) continue;
    OptimizationRemarkEmitter remarks(function, nullptr);
    bool isLeaf = true;
    for (CallBase *call : collect<CallBase>(*function)) {
      if (maySearchFrames(*call) || searchers.contains(call->getCalledFunction()))
        searchers.insert(function);
      CallKind kind = classify(*call);
      if (kind == CallKind::kLeaf) continue;
      if (kind != CallKind::kManaged || !leaves.contains(certainCallee(*call))) {
        isLeaf = false;
        continue;
      }
      markLeaf(*call);
      remarks.emit([&] {
        return OptimizationRemark("tenure-infer-leaves", "Leaf", call)
               << "this call is no safepoint, since '" << call->getCalledOperand()->getName()
               << "' cannot collect";
      });
    }
    if (isLeaf && !searchers.contains(function)) leaves.insert(function);
  }
}

}  // namespace tenure
