// A module that starts in LLVM IR or in MLIR goes to the other and back, as text or in binary, and
// has the same constructs. What cannot be kept gets an error.

#include "fuzz/support/harness.h"

#include "absl/strings/match.h"
#include "fuzz/gc_round_trip/modules.h"
#include "fuzz/support/llvm_support.h"
#include "fuzz/support/mlir_support.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "translate/compare.h"
#include "translate/export.h"
#include "translate/import.h"

namespace tenure::fuzz {
namespace {

// Each step has contexts of its own, as in a process of its own. The names are checked against the
// generator's, so that a fault which the comparator shares is still found.
class Trip {
 public:
  Trip(const GeneratedModule &module, Choices choices) : module_(module), choices_(choices) {}

  // Gives nothing if the module was rightly refused.
  std::optional<std::string> toMlir(const std::string &ir) {
    LlvmContext llvmContext;
    MlirContext context;
    std::unique_ptr<llvm::Module> read = llvmContext.read(ir);
    // The reader drops debug information that is invalid.
    require(!module_.meaning.empty() || read->getNamedMetadata("llvm.dbg.cu"),
            "it has no debug information");
    MlirModule imported = importFromLlvm(std::move(read), context, ir);
    if (module_.isRefused) {
      show("its refusal", context.errors);
      require(!imported && absl::StrContains(context.errors, "'refused'"),
              "no error names 'refused'");
      return std::nullopt;
    }
    require(imported.get(), "it was refused: ", context.errors);
    std::string text;
    llvm::raw_string_ostream out(text);
    printImported(*imported, out);
    show("imported", text);
    require(context.warnings.empty(), "the warnings are: ", context.warnings);
    for (const auto &[name, collector] : module_.collectors) {
      auto function = imported->lookupSymbol<mlir::LLVM::LLVMFuncOp>(name);
      auto found = function ? function.getGarbageCollector() : std::nullopt;
      require(function && found.has_value() != collector.empty() && found.value_or("") == collector,
              "in MLIR, @", name, " has the wrong collector");
    }
    return choices_.flip() ? bytecodeOf(*imported) : text;
  }

  std::string toLlvm(const std::string &mlir) {
    MlirContext context;
    LlvmContext llvmContext;
    std::unique_ptr<llvm::Module> exported = exportToLlvm(*context.read(mlir), llvmContext);
    require(exported != nullptr, "it was not exported: ", context.errors);
    std::string text = textOf(*exported);
    show("exported", text);
    for (const auto &[name, collector] : module_.collectors) {
      const llvm::Function *function = exported->getFunction(name);
      require(function && (function->hasGC() ? function->getGC() : "") == collector,
              "in LLVM IR, @", name, " has the wrong collector");
    }
    return choices_.flip() ? bitcodeOf(*exported) : text;
  }

 private:
  const GeneratedModule &module_;
  Choices choices_;
};

void requireSame(const std::string &before, const std::string &after) {
  LlvmContext beforeContext, afterContext;
  std::string text;
  llvm::raw_string_ostream out(text);
  for (const Difference &each :
       compareModules(*beforeContext.read(before), *afterContext.read(after))) {
    out << each;
  }
  require(text.empty(), "the round trip made a ", text);
}

void run(std::string_view input) {
  Choices choices(input);
  bool startsInMlir = choices.oneIn(8), startsAsBitcode = choices.flip();
  std::string forms = choices.bytes(4);
  GeneratedModule module = startsInMlir ? generateMlirModule(choices) : generateLlvmModule(choices);
  show("the module", module.text);
  Trip trip(module, Choices(forms));
  std::string ir = startsInMlir      ? trip.toLlvm(module.text)
                   : startsAsBitcode ? bitcodeOf(*LlvmContext().read(module.text))
                                     : module.text;
  if (startsInMlir) requireSame(module.meaning, ir);
  // The second trip starts from what an export wrote.
  for (int trips = 0; trips < 2; ++trips) {
    std::optional<std::string> mlir = trip.toMlir(ir);
    if (!mlir) return;
    std::string back = trip.toLlvm(*mlir);
    requireSame(ir, back);
    ir = back;
  }
}

}  // namespace

const Harness kHarness = {run};

}  // namespace tenure::fuzz
