// Barriers go in after the optimizer, which therefore deletes, forwards and merges accesses as if
// they had none. Until then every reference that is read or written stays a load or a store of a
// reference, or part of an abstract copy.

#include "transforms/barriers.h"

#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "transforms/analysis/copies.h"
#include "transforms/c/atomics.h"
#include "transforms/from_clang.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/non_integral.h"
#include "transforms/ir/operations.h"
#include "transforms/loop_idiom.h"
#include "transforms/own_strategy/checks.h"
#include "transforms/own_strategy/protection.h"
#include "transforms/passes.h"

namespace tenure {
namespace {

using namespace llvm;

// Returns the module's strategy, if it is still to get barriers and has passed the checks.
const Description *checkAndProtect(Module &module) {
  lowerClangAnnotations(module);
  Reporter reporter(module);
  const Description *strategy = findPendingStrategy(module, reporter);
  if (strategy && !reporter.hasErrors()) {
    for (Function *function : functionsOf(module, *strategy)) {
      if (barrierStageOf(*function) == BarrierStage::kInput) retypeAtomics(*function);
    }
    checkForBarriers(module, *strategy, reporter);
  }
  reporter.finish();
  if (!strategy || reporter.hasErrors()) return nullptr;
  protectForBarriers(module, *strategy);
  ScalarizeAccessesEarlyPass::transform(module, *strategy);
  return strategy;
}

// What the optimizer inferred of a function's effects does not include those of its barriers.
template <typename Callee>
void forgetEffects(Callee &callee) {
  callee.removeFnAttr(Attribute::Memory);
  for (unsigned index : seq(static_cast<unsigned>(callee.arg_size()))) {
    for (Attribute::AttrKind kind :
         {Attribute::Captures, Attribute::ReadNone, Attribute::ReadOnly, Attribute::WriteOnly})
      callee.removeParamAttr(index, kind);
  }
}

// Inlining by an optimizer that lacks tenure-simplify may have shown a copy's stack slot.
void takeSlotsApart(Function &function, FunctionAnalysisManager &analyses) {
  ContentAnalysis analysis(function);
  SmallVector<std::pair<BulkOperation, Place>> copies;
  for (Instruction &instruction : instructions(function)) {
    std::optional<BulkOperation> copy = BulkOperation::of(instruction);
    if (!copy || !operationOf(instruction)) continue;
    Contents contents = analysis.of(*copy);
    if (keepsSlotWhole(*copy, contents)) copies.emplace_back(*copy, contents.place);
  }
  if (copies.empty()) return;
  for (const auto &[copy, place] : copies) expandInline(copy, place);
  analyses.invalidate(function, PreservedAnalyses::none());
  SROAPass(SROAOptions::PreserveCFG).run(function, analyses);
}

void lowerCalls(Function &function, const Description &strategy) {
  SmallVector<CallBase *> calls = collect<CallBase>(function);
  for (CallBase *call : reverse(calls)) {
    const Function *callee = call->getCalledFunction();
    if (!operationOf(*call)) {
      if (!callee || !callee->isDeclaration()) forgetEffects(*call);
    } else if (std::optional<BulkOperation> copy = BulkOperation::of(*call)) {
      lowerBulk(*copy, strategy);
    }
  }
}

template <typename Manager, typename Make>
void registerName(PassBuilder &builder, StringRef passName, Make make) {
  builder.registerPipelineParsingCallback(
      [=](StringRef name, Manager &passes, ArrayRef<PassBuilder::PipelineElement>) {
        if (name == passName) passes.addPass(make());
        return name == passName;
      });
}

// An error empties the module's functions, and flags it as lowered.
PreservedAnalyses preservedBy(const Module &module, const Description *strategy) {
  return strategy || isLowered(module) ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

}  // namespace

PreservedAnalyses ProtectBarriersPass::run(Module &module, ModuleAnalysisManager & /*analyses*/) {
  return preservedBy(module, checkAndProtect(module));
}

PreservedAnalyses LowerBarriersPass::run(Module &module, ModuleAnalysisManager &analyses) {
  const Description *strategy = checkAndProtect(module);
  if (!strategy) return preservedBy(module, strategy);
  for (Function &function : module) {
    if (function.isDeclaration() || isBarrier(function, *strategy)) continue;
    takeSlotsApart(function,
                   analyses.getResult<FunctionAnalysisManagerModuleProxy>(module).getManager());
    forgetEffects(function);
    lowerCalls(function, *strategy);
  }
  DefineReferencesPass::transform(module, *strategy);
  ScalarizeAccessesPass::transform(module, *strategy);
  InsertBarriersPass::transform(module, *strategy);
  for (Function *function : functionsOf(module, *strategy))
    setBarrierStage(*function, BarrierStage::kInserted);
  eraseUnusedOperations(module);
  restoreDataLayout(module);
  return PreservedAnalyses::none();
}

void registerBarrierPasses(PassBuilder &builder) {
  builder.registerPipelineStartEPCallback(
      [](ModulePassManager &passes, OptimizationLevel) { passes.addPass(ProtectBarriersPass()); });
  builder.registerPeepholeEPCallback(
      [](FunctionPassManager &passes, OptimizationLevel) { passes.addPass(SimplifyPass()); });
  builder.registerLateLoopOptimizationsEPCallback(
      [](LoopPassManager &passes, OptimizationLevel level) {
        if (level == OptimizationLevel::O0) return;
        passes.addPass(LoopIdiomPass(LoopIdiomPass::Mode::kInPipeline));
      });
  builder.registerOptimizerLastEPCallback(
      [](ModulePassManager &passes, OptimizationLevel, ThinOrFullLTOPhase) {
        passes.addPass(LowerBarriersPass());
      });
  // A pipeline for full LTO has neither of those ends.
  builder.registerFullLinkTimeOptimizationEarlyEPCallback(
      [](ModulePassManager &passes, OptimizationLevel) { passes.addPass(ProtectBarriersPass()); });
  builder.registerFullLinkTimeOptimizationLastEPCallback(
      [](ModulePassManager &passes, OptimizationLevel) { passes.addPass(LowerBarriersPass()); });

  registerName<ModulePassManager>(builder, "tenure-protect-barriers",
                                  [] { return ProtectBarriersPass(); });
  registerName<ModulePassManager>(builder, "tenure-lower-barriers",
                                  [] { return LowerBarriersPass(); });
  registerName<FunctionPassManager>(builder, "tenure-simplify", [] { return SimplifyPass(); });
  // Like LLVM's own loop passes, it may be named among module or function passes.
  auto onFunctions = [] { return createFunctionToLoopPassAdaptor(LoopIdiomPass()); };
  registerName<LoopPassManager>(builder, "tenure-loop-idiom", [] { return LoopIdiomPass(); });
  registerName<FunctionPassManager>(builder, "tenure-loop-idiom", onFunctions);
  registerName<ModulePassManager>(builder, "tenure-loop-idiom",
                                  [=] { return createModuleToFunctionPassAdaptor(onFunctions()); });
}

}  // namespace tenure
