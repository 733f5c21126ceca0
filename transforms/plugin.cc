// The pass plugin, for opt's -load-pass-plugin, clang's -fpass-plugin and llc's -load.

#include <cstdlib>

#include "bazel/llvm/versions.h"
#include "collector/description_reader.h"
#include "collector/strategy.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/raw_ostream.h"
#include "transforms/from_clang.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/stated_layout.h"
#include "transforms/pipeline.h"
#include "translate/bitcode_layout.h"

namespace {

llvm::cl::list<std::string> collectorFiles(
    "tenure-collector-file", llvm::cl::desc("Register the collector that this JSON file describes"),
    llvm::cl::value_desc("file"), llvm::cl::callback([](const std::string &path) {
      llvm::Error error = tenure::registerCollectorFile(path);
      if (!error) return;
      llvm::errs() << toString(std::move(error)) << "\n";
      exit(1);
    }));

llvm::cl::opt<std::string> collector(
    "tenure-collector", llvm::cl::desc("Use this collector for all that names 'tenure'"),
    llvm::cl::value_desc("name"));

// The host's reader has brought old bitcode's data layout up to date, so this takes the stated one
// from the module's file.
struct StatedLayoutPass : llvm::PassInfoMixin<StatedLayoutPass> {
  static llvm::PreservedAnalyses run(llvm::Module &module,
                                     llvm::ModuleAnalysisManager & /*analyses*/) {
    std::string path = module.getModuleIdentifier();
    if (path == "<stdin>") path = "/dev/stdin";
    llvm::sys::fs::file_status status;
    if (!tenure::collectorOf(module) || llvm::sys::fs::status(path, status)) {
      return llvm::PreservedAnalyses::all();
    }
    // A pipe has been drained, and opt has emptied a file that is also its output.
    if (!is_regular_file(status) || status.getSize() == 0) {
      tenure::checkUnknownLayout(module);
    } else if (auto file = llvm::MemoryBuffer::getFile(path)) {
      llvm::DataLayout current = module.getDataLayout();
      tenure::restoreLayout(module, **file);
      tenure::replaceDataLayout(module, current);
    }
    return llvm::PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }
};

struct RetargetPass : llvm::PassInfoMixin<RetargetPass> {
  static llvm::PreservedAnalyses run(llvm::Module &module,
                                     llvm::ModuleAnalysisManager & /*analyses*/) {
    // A compiler with a strategy of its own finds its globals itself.
    if (!tenure::knowsOwnStrategy()) tenure::adoptModuleOfRoots(module);
    if (collector.empty()) return llvm::PreservedAnalyses::all();
    tenure::lowerClangAnnotations(module);
    tenure::retargetCollector(module, collector);
    return llvm::PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }
};

void registerPlugin(llvm::PassBuilder &builder) {
  builder.registerPipelineStartEPCallback(
      [](llvm::ModulePassManager &passes, llvm::OptimizationLevel) {
        passes.addPass(StatedLayoutPass());
        passes.addPass(RetargetPass());
      });
  tenure::registerPasses(builder);
}

}  // namespace

extern "C" llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "tenure", "1", registerPlugin};
}
