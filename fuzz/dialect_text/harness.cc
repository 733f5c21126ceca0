// Any text is a module or a located error. A module reads back the same from its text, its generic
// form and its bytecode, and it lowers to valid LLVM IR or is refused, with a collector and
// without.

#include "fuzz/support/harness.h"

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "bazel/llvm/versions.h"
#include "dialect/lowering.h"
#include "fuzz/support/llvm_support.h"
#include "fuzz/support/mlir_support.h"
#include "tools/input_text.h"
#include "translate/export.h"

namespace tenure::fuzz {
namespace {

bool confusesTheParser(const std::string &text) {
  return kMlirConfusesFlagAttributes &&
         llvm::any_of(std::array{"fastmath<", "overflow<"}, [&](const char *name) {
           return absl::StrContains(text, absl::StrCat("#arith.", name)) &&
                  absl::StrContains(text, absl::StrCat("#llvm.", name));
         });
}

// Records are known by name, so each module has a context of its own.
void requireSameModule(std::string_view form, const std::string &saved,
                       const std::string &generic) {
  MlirContext context;
  MlirModule module = context.tryToRead(saved);
  std::string again = module ? textOf(*module, true) : context.errors;
  if (again == generic || confusesTheParser(generic)) return;
  show("the module", generic);
  if (form != "bytecode") show(form, saved);
  show("as it was read back", again);
  fail("its ", form, " is not the same module");
}

void checkLowering(mlir::ModuleOp module, const gc::LoweringOptions &options,
                   MlirContext &context) {
  bool namesRuntime = options.noCollector && absl::StrContains(textOf(module), "tenure.");
  context.errors.clear();
  LlvmContext llvmContext;
  std::unique_ptr<llvm::Module> exported;
  if (mlir::succeeded(gc::lowerToLlvm(module, options)))
    exported = exportToLlvm(module, llvmContext);
  if (!exported) {
    show("why it was not lowered", context.errors);
    return require(!context.errors.empty(), "the lowering failed with no error");
  }
  requireValid(*exported);
  if (!options.noCollector || namesRuntime) return;
  for (const llvm::GlobalObject &symbol : exported->global_objects()) {
    require(!symbol.getName().starts_with("tenure.") && !symbol.getSection().starts_with("tenure"),
            "with no collector, it still needs Tenure for ", symbol.getName().str());
  }
}

void check(const std::string &text) {
  auto checked = checkedInput({text, "input"}, Language::kMlir);
  if (!checked) return show("its refusal", llvm::toString(checked.takeError()));
  if (checked->starts_with("ML\xefR")) return;  // Bytecode is MLIR's to read.
  MlirContext context;
  MlirModule module = context.tryToRead(checked->str());
  if (!module) {
    show("its refusal", context.errors);
    // An operation may state a location of its own.
    return require(context.errors.starts_with(absl::StrContains(text, "loc") ? "loc(" : "loc(\""),
                   "there is no located error");
  }
  std::string generic = textOf(*module, true);
  requireSameModule("text", textOf(*module), generic);
  requireSameModule("generic form", generic, generic);
  requireSameModule("bytecode", bytecodeOf(*module), generic);

  bool optimizes = text.size() % 2 == 0;
  if (optimizes) context.runPasses(*module, "inline,cse,loop-invariant-code-motion,sroa,mem2reg");
  gc::LoweringOptions plain = {.optimize = optimizes, .noCollector = true};
  if (text.size() % 3 == 0) plain.allocator = {"take", "take_aligned", "give"};
  checkLowering(*MlirModule(module->clone()), plain, context);
  checkLowering(*module, {.optimize = optimizes, .remarks = true}, context);
}

// The seeds include tests that have several modules.
void run(std::string_view input) {
  for (std::string_view part : absl::StrSplit(input, "// -----")) {
    show("the input", part);
    check(std::string(part));
  }
}

}  // namespace

const Harness kHarness = {run, true};

}  // namespace tenure::fuzz
