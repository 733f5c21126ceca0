#include "tools/driver/handler.h"

#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/Support/Regex.h"
#include "tools/driver/threads.h"
#include "transforms/ir/diagnostics.h"
#include "transforms/ir/packed.h"

namespace tenure::driver {
namespace {

using namespace llvm;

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
      warnings() << (remark->isLocationAvailable()
                         ? remark->getLocationStr()
                         : fileOf(remark->getFunction()).str() + ": in function " +
                               quote(remark->getFunction().getName()))
                 << ": remark: " << remark->getMsg() << " [" << remark->getPassName() << "]\n";
    } else {
      raw_string_ostream errors(errors_);
      raw_ostream &stream =
          info.getSeverity() == DS_Error ? static_cast<raw_ostream &>(errors) : warnings();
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

std::unique_ptr<DiagnosticHandler> createHandler(const std::string &path, const Options &options,
                                                 std::string &errors) {
  return std::make_unique<Handler>(path, options, errors);
}

}  // namespace tenure::driver
