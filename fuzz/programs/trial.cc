#include "fuzz/programs/trial.h"

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "dialect/lowering.h"
#include "fuzz/programs/execution.h"
#include "fuzz/programs/probes.h"
#include "fuzz/programs/reference.h"
#include "fuzz/programs/ways.h"
#include "fuzz/support/clang_support.h"
#include "fuzz/support/harness.h"
#include "fuzz/support/mlir_support.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/xxhash.h"
#include "tools/backend.h"
#include "transforms/from_clang.h"
#include "transforms/pipeline.h"
#include "transforms/run_pipeline.h"
#include "transforms/target/target.h"
#include "translate/export.h"

namespace tenure::fuzz {
namespace {

enum class Language { kIr, kDialect, kC };

struct Build {
  std::string heap;
  int level = 0;
  std::string mlirPasses;
  uint64_t stress = 0;
  Way way = Way::kApart;
};

Build chooseBuild(const std::string &collector, Choices &choices) {
  Build build = {collector, choices.pick({2, 0, 1, 3, 2}), "", choices.pick({1U, 1U, 2U, 3U, 7U})};
  std::vector<std::string> passes(choices.below(5));
  for (std::string &pass : passes) {
    pass =
        choices.word({"inline", "canonicalize", "cse", "loop-invariant-code-motion", "sroa",
                      "mem2reg", "gc-forward-stores", "gc-escape-analysis", "convert-scf-to-cf"});
  }
  build.mlirPasses = absl::StrJoin(passes, ",");
  return build;
}

std::unique_ptr<llvm::Module> lower(const std::string &text, const Build &build,
                                    LlvmContext &llvmContext) {
  MlirContext context;
  MlirModule module = context.read(text);
  if (!build.mlirPasses.empty()) context.runPasses(*module, build.mlirPasses);
  bool isLowered = mlir::succeeded(gc::lowerToLlvm(*module, {.optimize = build.level > 0}));
  std::unique_ptr<llvm::Module> exported = isLowered ? exportToLlvm(*module, llvmContext) : nullptr;
  require(exported != nullptr, "the program was not lowered: ", context.errors);
  return exported;
}

std::string compileC(const std::string &text, const Build &build) {
  Compiled compiled =
      runClang(text, false,
               {absl::StrCat("-O", build.level), "-disable-llvm-passes", "-pic-level", "2", "-w",
                "-I", toolFolder(), build.heap == "plain" ? "-DPLAIN" : "-UPLAIN"});
  require(!compiled.bitcode.empty(), "clang refused the program: ", compiled.messages);
  return compiled.bitcode;
}

std::unique_ptr<llvm::Module> toLlvm(const Program &program, Language language, const Build &build,
                                     LlvmContext &context) {
  std::unique_ptr<llvm::Module> module =
      language == Language::kDialect ? lower(program.text, build, context)
      : language == Language::kC
          ? context.read(compileC(program.text, build))
          : context.read(absl::StrCat("target datalayout = \"", fuzzedPlatform().dataLayout.str(),
                                      "\"\n", program.text));
  module->setTargetTriple(llvm::Triple(fuzzedPlatform().triple));
  module->setDataLayout(fuzzedPlatform().dataLayout);
  return module;
}

std::string toObject(llvm::Module &module, llvm::TargetMachine &target, LlvmContext &context) {
  countMarkedStores(module);
  requireValid(module);
  llvm::SmallString<0> object;
  llvm::raw_svector_ostream out(object);
  emitCode(module, target, llvm::CodeGenFileType::ObjectFile, out);
  require(context.errors.empty(), "no code was generated: ", context.errors);
  return object.str().str();
}

std::string expectedOutput(const Program &program, Language language) {
  LlvmContext context;
  std::unique_ptr<llvm::TargetMachine> target =
      createTarget(0, llvm::Triple(fuzzedPlatform().triple));
  std::unique_ptr<llvm::Module> module = toLlvm(program, language, {"plain"}, context);
  runPipeline(*module, *target, "globaldce,coro-early,cgscc(coro-split),coro-cleanup");
  removeCollector(*module);
  runPipeline(*module, *target, "function(scalarize-masked-mem-intrin)");
  return execute({toObject(*module, *target, context)}, "plain", {});
}

// Gives no objects if the program was rightly refused.
std::vector<std::string> compile(const Program &program, Language language, const Build &build,
                                 const Rewrite &rewrite) {
  LlvmContext context;
  std::unique_ptr<llvm::TargetMachine> target =
      createTarget(build.level, llvm::Triple(fuzzedPlatform().triple));
  Modules modules;
  modules.push_back(toLlvm(program, language, build, context));
  lowerClangAnnotations(*modules.front());
  require(context.errors.empty(), "the program was refused: ", context.errors);
  if (rewrite) rewrite(modules, program, context);
  for (std::unique_ptr<llvm::Module> &module : modules) retargetCollector(*module, build.heap);
  compileFiles(modules, build.way, *target, context);
  if (!program.fault.empty()) {
    show("its refusal", context.errors);
    require(absl::StrContains(context.errors, "'faulty'"), "@faulty was compiled, although ",
            program.fault);
    return {};
  }
  require(context.errors.empty(), "the program was refused: ", context.errors);
  std::vector<std::string> objects;
  for (std::unique_ptr<llvm::Module> &module : modules) {
    collectAtEachPoll(*module, "tenure_poll");
    // The runtime does not stop at these while a trace function is registered.
    if (!program.hasTraceFunction) collectAtEachPoll(*module, "tenure_deferrable_poll");
    objects.push_back(toObject(*module, *target, context));
  }
  return objects;
}

}  // namespace

void tryProgram(Choices &choices, const Rewrite &rewrite) {
  using enum Language;
  Language language = choices.pick({kIr, kIr, kDialect, kC});
  Build builds[] = {chooseBuild("tenure", choices), chooseBuild("tenure-checked", choices)};
  Program program = language == kDialect ? generateDialectProgram(choices)
                    : language == kC     ? generateCProgram(choices)
                                         : generateIrProgram(choices);
  show("the program", program.text);
  std::string expected;
  if (program.fault.empty()) {
    expected = expectedOutput(program, language);
    show("what it prints on a heap that never collects", expected);
  }
  for (Build &build : builds) {
    if (program.hasLargeObject && build.heap != "tenure") build.stress *= 16;
    // The program has had the input's bytes. The verifier follows some faults only within a file.
    uint64_t way = llvm::xxh3_64bits(program.text + build.heap) % 6;
    if (program.fault.empty() && way < 4) build.way = static_cast<Way>(way);
    std::string stress = absl::StrCat("TENURE_STRESS=", build.stress);
    show(absl::StrCat(stress, " --collector=", build.heap, " -O", build.level, ", in way ",
                      build.way),
         language == kDialect && !build.mlirPasses.empty() ? "after " + build.mlirPasses : "");
    std::vector<std::string> objects = compile(program, language, build, rewrite);
    if (objects.empty()) continue;
    std::string printed = execute(objects, build.heap, {stress, "TENURE_HEAP=256M"});
    if (printed == expected) continue;
    show("what it printed", printed);
    fail("the program printed something else");
  }
}

}  // namespace tenure::fuzz
