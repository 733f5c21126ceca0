#include "transforms/run_pipeline.h"

#include "llvm/Passes/PassBuilder.h"
#include "llvm/Passes/StandardInstrumentations.h"
#include "transforms/pipeline.h"

namespace tenure {

using namespace llvm;

void runPipeline(Module &module, TargetMachine &target, StringRef pipeline) {
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager components;
  ModuleAnalysisManager modules;
  PassInstrumentationCallbacks callbacks;
  OptNoneInstrumentation optNone(false);
  optNone.registerCallbacks(callbacks);
  PipelineTuningOptions tuning;
  tuning.LoopVectorization = tuning.SLPVectorization =
      target.getOptLevel() >= CodeGenOptLevel::Default;

  PassBuilder builder(&target, tuning, std::nullopt, &callbacks);
  registerPasses(builder);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(components);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, components, modules);
  ModulePassManager passes;
  cantFail(builder.parsePassPipeline(passes, pipeline));
  passes.run(module, modules);
}

}  // namespace tenure
