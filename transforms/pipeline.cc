#include "transforms/pipeline.h"

#include "llvm/Passes/PassBuilder.h"
#include "transforms/barriers.h"
#include "transforms/coroutines/split_coroutines.h"
#include "transforms/from_clang.h"
#include "transforms/insert_polls.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/passes.h"
#include "transforms/sanitizers.h"
#include "transforms/verify/state_claims.h"

namespace tenure {
namespace {

using namespace llvm;

struct Step {
  StringLiteral name;
  void (*add)(ModulePassManager &);
};

template <typename Pass, auto... Arguments>
void add(ModulePassManager &passes) {
  passes.addPass(Pass(Arguments...));
}

// Declarations may have become definitions, which these passes have yet to see together with
// their callers.
struct UnpackPass : PassInfoMixin<UnpackPass> {
  explicit UnpackPass(bool isAtLink) : isAtLink(isAtLink) {}
  PreservedAnalyses run(Module &module, ModuleAnalysisManager &analyses) const {
    if (!unpack(module, isAtLink)) return PreservedAnalyses::all();
    protectJoinedWords(module);
    ProtectFunctionsPass().run(module, analyses);
    ExposeSafepointsPass().run(module, analyses);
    return PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }

  bool isAtLink;
};

// All but the last leave a packed module alone.
constexpr Step kProtection[] = {
    {"tenure-from-clang", add<FromClangPass>},
    {"tenure-set-target", add<SetTargetPass>},
    {"tenure-normalize", add<NormalizePass>},
    {"tenure-verify", add<VerifyPass>},
    {"tenure-state-claims", add<StateClaimsPass>},
    {"tenure-insert-polls<early>", add<InsertEarlyPollsPass>},
    {"tenure-lower-gcroot", add<LowerGcRootPass>},
    {"tenure-protect-addresses", add<ProtectAddressesPass>},
    {"tenure-keep-bases<early>", add<KeepBasesEarlyPass>},
    {"tenure-protect-by-value", add<ProtectByValuePass>},
    {"tenure-protect-copies", add<ProtectCopiesPass>},
    {"tenure-scalarize-accesses<early>", add<ScalarizeAccessesEarlyPass>},
    {"tenure-lower-layouts", add<LowerLayoutsPass>},
    {"tenure-protect-words", add<ProtectWordsPass>},
    {"tenure-hold-exceptions", add<HoldExceptionsPass>},
    {"tenure-protect-functions", add<ProtectFunctionsPass>},
    {"tenure-expose-safepoints", add<ExposeSafepointsPass>},
    {"tenure-expand-immediates", add<ExpandImmediatesPass>},
    {"tenure-unpack", add<UnpackPass, false>},
};

constexpr Step kLowering[] = {
    {"tenure-split-coroutines", add<SplitCoroutinesPass>},
    {"tenure-lower-coroutines", add<LowerCoroutinesPass>},
    {"tenure-lower-word-casts", add<LowerWordCastsPass>},
    {"tenure-verify<optimized>", add<VerifyPass, VerifyPass::Stage::kOptimized>},
    {"tenure-insert-polls", add<InsertPollsPass>},
    {"tenure-pin-frames", add<PinFramesPass>},
    {"tenure-define-references", add<DefineReferencesPass>},
    {"tenure-pin-untyped-slots", add<PinUntypedSlotsPass>},
    {"tenure-expose-addresses", add<ExposeAddressesPass>},
    {"tenure-check-stores", add<CheckStoresPass>},
    {"tenure-lower-operations", add<LowerOperationsPass>},
    {"tenure-keep-bases", add<KeepBasesPass>},
    {"tenure-lower-pins", add<LowerPinsPass>},
    {"tenure-scalarize-accesses", add<ScalarizeAccessesPass>},
    {"tenure-infer-leaves", add<InferLeavesPass>},
    {"tenure-merge-allocations", add<MergeAllocationsPass>},
    {"tenure-insert-barriers", add<InsertBarriersPass>},
    {"tenure-lower-allocation", add<LowerAllocationPass>},
    {"tenure-join-threads", add<JoinThreadsPass>},
    {"tenure-wrap-entries", add<WrapEntriesPass>},
    {"tenure-legalize-calls", add<LegalizeCallsPass>},
    {"tenure-lower-polls", add<LowerPollsPass>},
    {"tenure-pin-words", add<PinWordsPass>},
    {"tenure-split-aggregates", add<SplitAggregatesPass>},
    {"tenure-keep-roots", add<KeepRootsPass>},
    {"tenure-legalize-frames", add<LegalizeFramesPass>},
    {"tenure-add-watermarks", add<AddWatermarksPass>},
    {"tenure-statepoints", add<StatepointsPass>},
    {"tenure-register-image", add<RegisterImagePass>},
};

void addAll(ModulePassManager &passes, ArrayRef<Step> steps) {
  for (const Step &step : steps) step.add(passes);
}

bool parseModulePass(PassBuilder &builder, StringRef name, ModulePassManager &passes) {
  // The verifier is also run by itself.
  if (name == "tenure-verify") add<NormalizePass>(passes);
  for (ArrayRef<Step> steps : {ArrayRef(kProtection), ArrayRef(kLowering)}) {
    const Step *step = find_if(steps, [&](const Step &each) { return each.name == name; });
    if (step == steps.end()) continue;
    step->add(passes);
    return true;
  }
  if (name == "tenure-prepare" || name == "tenure-pack") {
    if (name == "tenure-prepare") addAll(passes, kProtection);
    add<PackPass>(passes);
    return true;
  }
  if (!name.consume_front("tenure<")) return false;
  return !errorToBool(builder.parsePassPipeline(passes, ("default<" + name).str()));
}

void registerEscapeAnalysis(PassBuilder &builder) {
  builder.registerPeepholeEPCallback([](FunctionPassManager &passes, OptimizationLevel) {
    passes.addPass(ElideObjectsPass(/*isLast=*/false));
  });
  builder.registerVectorizerStartEPCallback(
      [](FunctionPassManager &passes, OptimizationLevel level) {
        if (level == OptimizationLevel::O0) return;
        passes.addPass(ElideObjectsPass());
        passes.addPass(SimplifyPass());
        passes.addPass(FixedVectorsPass());
      });
  builder.registerPipelineParsingCallback(
      [](StringRef name, FunctionPassManager &passes, ArrayRef<PassBuilder::PipelineElement>) {
        if (name == "tenure-elide-objects") passes.addPass(ElideObjectsPass());
        return name == "tenure-elide-objects";
      });
}

}  // namespace

void registerPasses(PassBuilder &builder) {
  builder.registerPipelineStartEPCallback(
      [](ModulePassManager &passes, OptimizationLevel) { addAll(passes, kProtection); });
  builder.registerOptimizerLastEPCallback(
      [](ModulePassManager &passes, OptimizationLevel, ThinOrFullLTOPhase phase) {
        bool awaitsLink = phase == ThinOrFullLTOPhase::ThinLTOPreLink ||
                          phase == ThinOrFullLTOPhase::FullLTOPreLink;
        awaitsLink ? add<PackPass>(passes) : addAll(passes, kLowering);
      });
  builder.registerPipelineEarlySimplificationEPCallback(
      [](ModulePassManager &passes, OptimizationLevel, ThinOrFullLTOPhase phase) {
        if (phase == ThinOrFullLTOPhase::ThinLTOPostLink) add<UnpackPass, true>(passes);
      });
  builder.registerFullLinkTimeOptimizationEarlyEPCallback(
      [](ModulePassManager &passes, OptimizationLevel) { add<UnpackPass, true>(passes); });
  builder.registerFullLinkTimeOptimizationLastEPCallback(
      [](ModulePassManager &passes, OptimizationLevel) { addAll(passes, kLowering); });
  // With -ffat-lto-objects, the optimizer goes on once the module has been packed.
  builder.registerOptimizerEarlyEPCallback(
      [](ModulePassManager &passes, OptimizationLevel, ThinOrFullLTOPhase) {
        add<UnpackPass, false>(passes);
      });

  builder.registerPipelineParsingCallback([&builder](StringRef name, ModulePassManager &passes,
                                                     ArrayRef<PassBuilder::PipelineElement>) {
    return parseModulePass(builder, name, passes);
  });
  registerSanitizerPasses(builder);
  registerCoroutinePasses(builder);
  // Before tenure-simplify, which then drops the polls of loops that no longer allocate.
  registerEscapeAnalysis(builder);
  // Last, since a `gc` name may come from an attribute in C. It adds the passes that run inside the
  // optimizer too.
  registerBarrierPasses(builder);
}

void retargetCollector(Module &module, StringRef name) {
  const Description *current = collectorOf(module);
  if (!current || current->name != kDefaultCollector) return;
  for (Function &function : module) {
    if (function.hasGC() && function.getGC() == kDefaultCollector) function.setGC(name.str());
  }
  setCollectorFlag(module, name);
}

}  // namespace tenure
