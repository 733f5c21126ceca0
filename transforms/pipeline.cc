#include "transforms/pipeline.h"

#include "llvm/Passes/PassBuilder.h"
#include "transforms/barriers.h"
#include "transforms/from_clang.h"
#include "transforms/insert_polls.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/passes.h"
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
    {"tenure-protect-functions", add<ProtectFunctionsPass>},
    {"tenure-expose-safepoints", add<ExposeSafepointsPass>},
    {"tenure-expand-immediates", add<ExpandImmediatesPass>},
};

constexpr Step kLowering[] = {
    {"tenure-lower-word-casts", add<LowerWordCastsPass>},
    {"tenure-verify<optimized>", add<VerifyPass, VerifyPass::Stage::kOptimized>},
    {"tenure-insert-polls", add<InsertPollsPass>},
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
  if (!name.consume_front("tenure<")) return false;
  return !errorToBool(builder.parsePassPipeline(passes, ("default<" + name).str()));
}

}  // namespace

void registerPasses(PassBuilder &builder) {
  builder.registerPipelineStartEPCallback(
      [](ModulePassManager &passes, OptimizationLevel) { addAll(passes, kProtection); });
  builder.registerOptimizerLastEPCallback([](ModulePassManager &passes, OptimizationLevel,
                                             ThinOrFullLTOPhase) { addAll(passes, kLowering); });

  builder.registerPipelineParsingCallback([&builder](StringRef name, ModulePassManager &passes,
                                                     ArrayRef<PassBuilder::PipelineElement>) {
    return parseModulePass(builder, name, passes);
  });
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
