#include "transforms/ir/diagnostics.h"

#include "collector/abi.h"
#include "collector/managed_names.h"
#include "collector/strategy.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "transforms/ir/non_integral.h"
#include "transforms/ir/packed.h"

namespace tenure {
namespace {

using namespace llvm;

// Printing one instruction takes time in proportion to its module.
constexpr size_t kMaxErrors = 20;

// A relative name is often good as it is, and shorter.
std::string pathOf(const DIFile *file) {
  if (!file) return "";
  SmallString<128> path(file->getFilename());
  if (sys::path::is_relative(path) && !sys::fs::exists(path)) {
    path = file->getDirectory();
    sys::path::append(path, file->getFilename());
  }
  return path.str().str();
}

template <typename Node>
std::string lineOf(const Node *node) {
  return node && node->getLine() ? pathOf(node->getFile()) + ":" + utostr(node->getLine()) : "";
}

// The line of a function or a global variable, or an empty string.
std::string declarationLine(const Value &subject) {
  if (const auto *function = dyn_cast<Function>(&subject)) {
    return lineOf(function->getSubprogram());
  }
  SmallVector<DIGlobalVariableExpression *, 1> infos;
  if (const auto *global = dyn_cast<GlobalVariable>(&subject)) global->getDebugInfo(infos);
  return infos.empty() ? "" : lineOf(infos[0]->getVariable());
}

class GatheringHandler : public DiagnosticHandler {
 public:
  GatheringHandler(const Module &module, DiagnosticHandler &outer, Error &errors)
      : module_(module), outer_(outer), errors_(errors) {}

  bool isAnalysisRemarkEnabled(StringRef pass) const override {
    return outer_.isAnalysisRemarkEnabled(pass);
  }
  bool isMissedOptRemarkEnabled(StringRef pass) const override {
    return outer_.isMissedOptRemarkEnabled(pass);
  }
  bool isPassedOptRemarkEnabled(StringRef pass) const override {
    return outer_.isPassedOptRemarkEnabled(pass);
  }
  bool isAnyRemarkEnabled() const override { return outer_.isAnyRemarkEnabled(); }

  bool handleDiagnostics(const DiagnosticInfo &info) override {
    const auto *remark = dyn_cast<DiagnosticInfoOptimizationBase>(&info);
    if (remark && !remark->isEnabled()) return true;
    if (info.getSeverity() != DS_Error) return outer_.handleDiagnostics(info);
    errors_ = joinErrors(std::move(errors_), toError(info));
    return true;
  }

 private:
  Error toError(const DiagnosticInfo &info) const {
    if (const auto *ours = dyn_cast<Diagnostic>(&info)) return createStringError(ours->format());
    std::string text;
    raw_string_ostream stream(text);
    DiagnosticPrinterRawOStream printer(stream);
    info.print(printer);
    return errorIn(module_.getModuleIdentifier(), text);
  }

  const Module &module_;
  DiagnosticHandler &outer_;
  Error &errors_;
};

}  // namespace

Error gatherErrors(Module &module, function_ref<void()> action) {
  LLVMContext &context = module.getContext();
  Error errors = Error::success();
  std::unique_ptr<DiagnosticHandler> outer = context.getDiagnosticHandler();
  context.setDiagnosticHandler(std::make_unique<GatheringHandler>(module, *outer, errors));
  action();
  context.setDiagnosticHandler(std::move(outer));
  return errors;
}

int Diagnostic::kind() {
  static const int kKind = getNextAvailablePluginDiagnosticKind();
  return kKind;
}

std::string Diagnostic::render(StringRef severity) const {
  std::string text;
  for (const Part &part : parts_) {
    if (!text.empty()) text += '\n';
    text += part.location + ": " + (&part == &parts_.front() ? severity.str() : "note: ");
    text += part.message;
    if (!part.instruction.empty()) text += "\n  " + part.instruction;
  }
  return text;
}

void Diagnostic::print(DiagnosticPrinter &printer) const { printer << render(""); }

Diagnostic::Part Reporter::describe(const Value *subject, const Twine &message) const {
  Diagnostic::Part part = {module_.getModuleIdentifier(), message.str(), ""};
  if (const Value *original = originals_.lookup(subject)) subject = original;
  const auto *instruction = dyn_cast_or_null<Instruction>(subject);
  if (!instruction) {
    std::string line = subject ? declarationLine(*subject) : "";
    if (!line.empty()) part.location = line;
    return part;
  }
  const DebugLoc &location = instruction->getDebugLoc();
  if (location && location.getLine() != 0) {
    part.location = lineOf(location.get());
    if (location.getCol() != 0) part.location += ":" + std::to_string(location.getCol());
    return part;
  }
  const Value *function = instruction->getFunction();
  if (const Value *original = originals_.lookup(function)) function = original;
  part.location =
      fileOf(*instruction->getFunction()).str() + ": in function " + quote(function->getName());
  raw_string_ostream(part.instruction) << *instruction;
  part.instruction = StringRef(part.instruction).trim().str();
  return part;
}

void Reporter::error(const Value *subject, const Twine &message, ArrayRef<Note> notes) {
  if (errors_.size() > kMaxErrors) return;
  if (errors_.size() == kMaxErrors) {
    errors_.emplace_back(std::vector{describe(nullptr, "too many errors; the rest are not shown")});
    return;
  }
  std::vector parts = {describe(subject, message)};
  for (const Note &note : notes) parts.push_back(describe(note.subject, note.message));
  errors_.emplace_back(std::move(parts));
}

void Reporter::finish() {
  if (errors_.empty()) return;
  for (const Diagnostic &error : errors_) module_.getContext().diagnose(error);
  for (Function &function : module_) {
    function.clearGC();
    if (function.isDeclaration()) continue;
    function.dropAllReferences();
    new UnreachableInst(module_.getContext(),
                        BasicBlock::Create(module_.getContext(), "", &function));
  }
  restoreDataLayout(module_);
  module_.setModuleFlag(Module::Error, kLoweredFlag, TENURE_ABI_VERSION);
}

void checkCollectorNames(const Module &module, Reporter &reporter) {
  StringSet<> seen;
  auto check = [&](StringRef name, const Value *subject, const Twine &where) {
    if (!seen.insert(name).second) return;
    if (auto strategy = getStrategy(name); !strategy) {
      reporter.error(subject, where + toString(strategy.takeError()));
    }
  };
  for (const Function &function : module) {
    if (function.hasGC())
      check(function.getGC(), &function, quote(function.getName()) + " names an ");
  }
  if (const auto *name = dyn_cast_or_null<MDString>(module.getModuleFlag(kCollectorFlag))) {
    check(name->getString(), nullptr, "the module names an ");
  }
}

std::string quote(StringRef name) {
  std::string text = "'";
  for (char c : name) {
    bool isControl = static_cast<unsigned char>(c) < ' ' || c == 0x7f;
    text += isControl ? "\\" + toHex(StringRef(&c, 1)) : std::string(1, c);
  }
  return text + "'";
}

}  // namespace tenure
