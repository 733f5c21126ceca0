#include "tools/driver/unit.h"

#include "collector/strategy.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/Support/Regex.h"
#include "tools/backend.h"
#include "tools/driver/backend_limits.h"
#include "tools/driver/errors.h"
#include "tools/driver/llvm_input.h"
#include "tools/driver/mlir_input.h"
#include "transforms/compile.h"
#include "transforms/ir/diagnostics.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/run_pipeline.h"
#include "transforms/verify/state_claims.h"
#include "translate/llvm_io.h"

namespace tenure::driver {
namespace {

using namespace llvm;

// Gathers errors, and prints warnings and the remarks that were asked for.
class Handler : public DiagnosticHandler {
 public:
  Handler(const std::string &path, const Options &options, std::string &errors)
      : path_(path),
        passed_(options.passedRemarks),
        missed_(options.missedRemarks),
        errors_(errors) {}

  bool isPassedOptRemarkEnabled(StringRef pass) const override { return passed_.match(pass); }
  bool isMissedOptRemarkEnabled(StringRef pass) const override { return missed_.match(pass); }
  bool isAnyRemarkEnabled() const override { return passed_.isValid() || missed_.isValid(); }

  bool handleDiagnostics(const DiagnosticInfo &info) override {
    if (const auto *ours = dyn_cast<Diagnostic>(&info)) {
      errors_ += ours->format() + "\n";
    } else if (const auto *remark = dyn_cast<DiagnosticInfoOptimizationBase>(&info)) {
      if (!remark->isEnabled()) return true;
      errs() << (remark->isLocationAvailable()
                     ? remark->getLocationStr()
                     : path_ + ": in function " + quote(remark->getFunction().getName()))
             << ": remark: " << remark->getMsg() << " [" << remark->getPassName() << "]\n";
    } else {
      raw_string_ostream errors(errors_);
      raw_ostream &stream =
          info.getSeverity() == DS_Error ? static_cast<raw_ostream &>(errors) : errs();
      DiagnosticPrinterRawOStream printer(stream);
      stream << path_ << ": " << LLVMContext::getDiagnosticMessagePrefix(info.getSeverity())
             << ": ";
      info.print(printer);
      stream << "\n";
    }
    return true;
  }

 private:
  const std::string &path_;
  Regex passed_;  // An empty pattern is invalid, and matches nothing.
  Regex missed_;
  std::string &errors_;
};

}  // namespace

Unit::Unit(const Input &input, const Options &options) : input_(input), options_(options) {
  context_.setDiagnosticHandler(std::make_unique<Handler>(input.path, options, errors_));
}

Unit::~Unit() = default;

absl::Status Unit::load() {
  auto module = input_.kind == InputKind::kMlir ? translateMlir(input_, options_, context_)
                                                : parseLlvm(input_, options_, context_);
  if (!module.ok()) return module.status();
  module_ = *std::move(module);
  module_->setModuleIdentifier(input_.path);
  if (input_.kind == InputKind::kMlir) module_->setSourceFileName(input_.path);
  auto target = chooseTarget(input_.path, module_->getTargetTriple().str(), options_);
  if (!target.ok()) return target.status();
  target_ = *std::move(target);
  if (Error error = prepareModule(*module_, *target_, options_.collector)) {
    return failure(toString(std::move(error)));
  }
  return prepareForLinking(*module_, options_.isShared);
}

std::string Unit::collectorName() const {
  for (const Function &function : *module_) {
    if (function.hasGC()) return function.getGC();
  }
  const auto *name = dyn_cast_or_null<MDString>(module_->getModuleFlag(kCollectorFlag));
  if (name) return name->getString().str();
  const Description *collector = collectorOf(*module_);
  return collector ? collector->name : "";
}

bool Unit::isLowered() const { return tenure::isLowered(*module_); }

bool Unit::definesMain() const {
  const GlobalValue *main = module_->getNamedValue("main");
  return main && !main->isDeclaration() && !main->hasLocalLinkage();
}

std::vector<Claim> Unit::stateClaims() {
  const Description *chosen = findCollector(options_.collector);
  bool isNative = !collectorOf(*module_) && !isLowered();
  if (isNative && chosen && !chosen->hasStackTables()) return {};
  // The pipeline, too, finds the claims in the normal form.
  runPipeline(*module_, *target_, "tenure-normalize");
  return tenure::stateClaims(*module_);
}

absl::Status Unit::check() {
  runPipeline(*module_, *target_, "tenure-verify");
  return errors_.empty() ? absl::OkStatus() : failure(errors_);
}

absl::StatusOr<std::string> Unit::compile(Emit emit) {
  if (Error error = compilePreparedModule(*module_, *target_)) {
    return failure(toString(std::move(error)));
  }
  if (input_.kind != InputKind::kLlvm && !options_.debugInfo) StripDebugInfo(*module_);

  SmallString<0> output;
  raw_svector_ostream stream(output);
  if (emit == Emit::kLlvm) {
    printLlvm(*module_, stream);
    return output.str().str();
  }
  checkBackendLimits(*module_);
  if (!errors_.empty()) return failure(errors_);
  emitCode(*module_, *target_,
           emit == Emit::kAssembly ? CodeGenFileType::AssemblyFile : CodeGenFileType::ObjectFile,
           stream);
  if (!errors_.empty()) return failure(errors_);
  return output.str().str();
}

}  // namespace tenure::driver
