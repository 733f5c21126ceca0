// Each plugin has its own copy of this pass. Whichever runs first lowers the annotations of all,
// but only its own plugin knows how to check an attribute, so every copy must run.

#include "clang_attr/library/ir_pass.h"

#include "bazel/llvm/versions.h"
#include "clang_attr/library/values.h"
#include "llvm/Passes/PassBuilder.h"

namespace tenure {
namespace {

using namespace llvm;

constexpr StringLiteral kName = "tenure-attributes";

// LLVM offers a name to each plugin only until one accepts it. So the plugin that accepts kName
// offers this one, for which every plugin adds its pass and then declines.
constexpr StringLiteral kRollCall = "tenure-attributes-of-each-plugin";

struct LowerAttributes : PassInfoMixin<LowerAttributes> {
  static PreservedAnalyses run(Module &module, ModuleAnalysisManager &) {
    bool changed = lowerAttributeAnnotations(module);
    checkAttributeValues(module);
    return changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
  }
  static StringRef name() { return kName; }
  static bool isRequired() { return true; }
};

}  // namespace

void registerAttributePass(PassBuilder &builder) {
  builder.registerPipelineStartEPCallback(
      [](ModulePassManager &passes, OptimizationLevel) { passes.addPass(LowerAttributes()); });
  builder.registerPipelineParsingCallback([&builder](StringRef name, ModulePassManager &passes,
                                                     ArrayRef<PassBuilder::PipelineElement> inner) {
    if (name == kRollCall) passes.addPass(LowerAttributes());
    if (name != kName || !inner.empty()) return false;
    // The first name tells LLVM that these are module passes.
    consumeError(builder.parsePassPipeline(passes, "no-op-module," + kRollCall.str()));
    return true;
  });
}

}  // namespace tenure

// For opt, and for clang's -fpass-plugin, which also runs where the input is IR.
extern "C" llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "tenure-attributes", "1", tenure::registerAttributePass};
}
