// No pass may run between the saving of a coroutine's references and its split, since it could make
// another reference live across a suspension. So this pass runs LLVM's own, and before that the
// simplification which LLVM would have done first.

#include "transforms/coroutines/split_coroutines.h"

#include "llvm/Transforms/Coroutines/CoroCleanup.h"
#include "llvm/Transforms/Coroutines/CoroEarly.h"
#include "llvm/Transforms/Coroutines/CoroSplit.h"
#include "llvm/Transforms/Coroutines/MaterializationUtils.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Utils/Local.h"
#include "transforms/coroutines/elided_frames.h"
#include "transforms/coroutines/frame.h"
#include "transforms/coroutines/shared_objects.h"
#include "transforms/ir/coroutines.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/operations.h"

namespace tenure {
namespace {

using namespace llvm;

bool needsSplitting(const Function &function) {
  return function.hasFnAttribute(kUnsplitAttribute) && collectorOf(function);
}

// Before a link LLVM leaves what is split as it is, and after it would split that again.
bool needsCleaning(const Module &module) {
  const Function *begin = module.getFunction("llvm.coro.begin");
  return begin && any_of(begin->users(), [](const User *user) {
           return collectorOf(*cast<Instruction>(user)->getFunction()) != nullptr;
         });
}

// To compute a value again after a suspension, LLVM saves its operands.
bool mayComputeAgain(Instruction &instruction) {
  return coro::isTriviallyMaterializable(instruction) &&
         none_of(instruction.operand_values(),
                 [](const Value *operand) { return holdsReferences(operand->getType()); });
}

struct PreparePass : PassInfoMixin<PreparePass> {
  explicit PreparePass(std::vector<Frame> &frames) : frames(&frames) {}

  PreservedAnalyses run(Function &function, FunctionAnalysisManager &analyses) const {
    if (!needsSplitting(function) || !function.isPresplitCoroutine())
      return PreservedAnalyses::all();
    stopSharingObjects(function);
    removeUnreachableBlocks(function);
    analyses.invalidate(function, PreservedAnalyses::none());
    // A collected frame can keep variables only as values, even in unoptimized code.
    if (any_of(instructions(function),
               [](Instruction &each) { return operationOf(each) == Operation::kAllocFrame; })) {
      SROAPass(SROAOptions::PreserveCFG).run(function, analyses);
    }
    // The others have been inlined from coroutines that are split already.
    for (CoroBeginInst *begin : collect<CoroBeginInst>(function)) {
      auto *id = dyn_cast<CoroIdInst>(begin->getId());
      if (!id || !id->getInfo().isPostSplit()) frames->emplace_back(*begin, *collectorOf(function));
    }
    function.removeFnAttr(kUnsplitAttribute);
    return PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }

  std::vector<Frame> *frames;
};

class SplitComponentPass : public PassInfoMixin<SplitComponentPass> {
 public:
  SplitComponentPass(FunctionPassManager simplification, bool optimizes) {
    simplification.addPass(PreparePass(*frames_));
    passes_.addPass(createCGSCCToFunctionPassAdaptor(std::move(simplification)));
    passes_.addPass(CoroSplitPass(mayComputeAgain, optimizes));
  }

  PreservedAnalyses run(LazyCallGraph::SCC &component, CGSCCAnalysisManager &analyses,
                        LazyCallGraph &graph, CGSCCUpdateResult &updates) {
    if (none_of(component, [](auto &node) { return needsSplitting(node.getFunction()); }))
      return PreservedAnalyses::all();
    FunctionAnalysisManager &ofFunctions =
        analyses.getResult<FunctionAnalysisManagerCGSCCProxy>(component, graph).getManager();
    passes_.run(component, analyses, graph, updates);
    // Simplification may have moved a coroutine to a component that is still to come.
    std::erase_if(*frames_, [&](Frame &frame) {
      if (frame.function().isPresplitCoroutine()) return false;
      frame.finish();
      ofFunctions.invalidate(frame.function(), PreservedAnalyses::none());
      return true;
    });
    return PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }

 private:
  std::unique_ptr<std::vector<Frame>> frames_ = std::make_unique<std::vector<Frame>>();
  CGSCCPassManager passes_;
};

}  // namespace

PreservedAnalyses SplitCoroutinesPass::run(Module &module, ModuleAnalysisManager &analyses) {
  ModulePassManager passes;
  if (any_of(module, needsSplitting)) {
    passes.addPass(CoroEarlyPass());
    passes.addPass(
        createModuleToPostOrderCGSCCPassAdaptor(SplitComponentPass(FunctionPassManager(), false)));
  } else if (!needsCleaning(module)) {
    return PreservedAnalyses::all();
  }
  passes.addPass(createModuleToPostOrderCGSCCPassAdaptor(CoroSplitPass()));
  passes.addPass(CoroCleanupPass());
  passes.run(module, analyses);
  return PreservedAnalyses::none();
}

void registerCoroutinePasses(PassBuilder &builder) {
  // It comes before every pass that asks where an object first escapes.
  builder.registerPeepholeEPCallback(
      [](FunctionPassManager &passes, OptimizationLevel) { passes.addPass(ShareObjectsPass()); });
  builder.registerCGSCCOptimizerLateEPCallback(
      [&builder](CGSCCPassManager &passes, OptimizationLevel level) {
        if (level == OptimizationLevel::O0) return;
        passes.addPass(SplitComponentPass(
            builder.buildFunctionSimplificationPipeline(level, ThinOrFullLTOPhase::None), true));
      });
  // It follows LLVM's elision at once.
  builder.registerScalarOptimizerLateEPCallback([](FunctionPassManager &passes, OptimizationLevel) {
    passes.addPass(TypeElidedFramesPass());
  });
  builder.registerOptimizerEarlyEPCallback(
      [](ModulePassManager &passes, OptimizationLevel, ThinOrFullLTOPhase) {
        passes.addPass(SplitCoroutinesPass());
      });
}

}  // namespace tenure
