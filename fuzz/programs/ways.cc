#include "fuzz/programs/ways.h"

#include "absl/strings/str_cat.h"
#include "fuzz/programs/splitting.h"
#include "fuzz/support/harness.h"
#include "llvm/Linker/Linker.h"
#include "transforms/analysis/addresses.h"
#include "transforms/link/library.h"
#include "transforms/run_pipeline.h"

namespace tenure::fuzz {
namespace {

void split(Modules &modules, llvm::TargetMachine &target) {
  // Each file must know that the program has words.
  runPipeline(*modules.front(), target, "tenure-normalize");
  exposeDefinitions(*modules.front(), "local.", llvm::GlobalValue::DefaultVisibility);
  bool moves = false;
  modules.push_back(splitOff(*modules.front(), [&] { return moves = !moves; }));
  modules.back()->setModuleIdentifier("other");
}

void join(Modules &modules, LlvmContext &context) {
  while (modules.size() > 1) {
    require(!llvm::Linker::linkModules(*modules.front(), std::move(modules.back())),
            "the files were not linked: ", context.errors);
    modules.pop_back();
  }
  // As a linker would.
  for (llvm::GlobalValue &value : modules.front()->global_values()) {
    if (value.getName().starts_with("local.")) value.setLinkage(llvm::GlobalValue::InternalLinkage);
  }
}

void inlineFromEachOther(Modules &modules) {
  std::vector<std::string> bitcode;
  for (std::unique_ptr<llvm::Module> &module : modules) {
    makeLibrary(*module);
    bitcode.push_back(bitcodeOf(*module));
  }
  std::vector<llvm::MemoryBufferRef> libraries;
  libraries.reserve(bitcode.size());
  for (const std::string &each : bitcode) libraries.emplace_back(each, "library");
  for (std::unique_ptr<llvm::Module> &module : modules) {
    if (llvm::Error error = importFrom(*module, libraries)) fail(llvm::toString(std::move(error)));
  }
}

}  // namespace

void compileFiles(Modules &modules, Way way, llvm::TargetMachine &target, LlvmContext &context) {
  std::string level = absl::StrCat("<O", static_cast<int>(target.getOptLevel()), ">");
  auto run = [&](const std::string &pipeline) {
    for (std::unique_ptr<llvm::Module> &module : modules) runPipeline(*module, target, pipeline);
  };
  if (way == Way::kApart || llvm::any_of(llvm::make_pointee_range(modules), usesRawReferences))
    return run("tenure" + level);
  if (modules.size() == 1) split(modules, target);
  run(way == Way::kJoined     ? "tenure-prepare"
      : way == Way::kLinkTime ? "lto-pre-link" + level
                              : "thinlto-pre-link" + level);
  if (!context.errors.empty()) return;
  way == Way::kInlining ? inlineFromEachOther(modules) : join(modules, context);
  run((way == Way::kLinkTime ? "lto" : "tenure") + level);
}

}  // namespace tenure::fuzz
