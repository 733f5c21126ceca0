// Keeps LLVM's vectorizer to vectors of a fixed size in managed functions. A frame that held a
// scalable one could have no stack table.

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/passes.h"

namespace tenure {

using namespace llvm;

PreservedAnalyses FixedVectorsPass::run(Function &function, FunctionAnalysisManager &analyses) {
  const Description *collector = collectorOf(function);
  if (!collector || !collector->hasStackTables() ||
      !analyses.getResult<TargetIRAnalysis>(function).supportsScalableVectors()) {
    return PreservedAnalyses::all();
  }
  for (Loop *loop : analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder())
    addStringMetadataToLoop(loop, "llvm.loop.vectorize.scalable.enable", 0);
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}

}  // namespace tenure
