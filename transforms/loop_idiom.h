// tenure-loop-idiom: turns loops that copy or fill memory into one intrinsic.

#ifndef TENURE_TRANSFORMS_LOOP_IDIOM_H_
#define TENURE_TRANSFORMS_LOOP_IDIOM_H_

#include "llvm/Transforms/Scalar/LoopPassManager.h"

namespace tenure {

// In a function whose strategy requires barriers, each pointer argument of the new call gets
// `elementtype(T)`, where T is the type that the loop moved. No such tag survives LLVM's optimizer,
// so whatever reads it must run next, as the passes of barriers.h can. If the strategy has not said
// whether it requires barriers, a loop that moves its references stays a loop.
class LoopIdiomPass : public llvm::PassInfoMixin<LoopIdiomPass> {
 public:
  enum class Mode {
    kStandalone,
    // For Tenure's own pipelines: only in protected functions, where stock LLVM's pass is switched
    // off, and with each tag consumed at once.
    kInPipeline,
  };

  explicit LoopIdiomPass(Mode mode = Mode::kStandalone) : mode_(mode) {}

  llvm::PreservedAnalyses run(llvm::Loop &loop, llvm::LoopAnalysisManager &analyses,
                              llvm::LoopStandardAnalysisResults &results,
                              llvm::LPMUpdater &updater);

 private:
  Mode mode_;
};

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_LOOP_IDIOM_H_
