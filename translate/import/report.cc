#include "translate/import/report.h"

#include "llvm/ADT/StringExtras.h"
#include "mlir/IR/BuiltinAttributes.h"

namespace tenure::importing {
namespace {

using llvm::StringRef;

constexpr unsigned kMaxErrors = 20;

// LLVM's parser keeps no positions. This finds the line that defines a symbol, or gives 0.
unsigned lineOf(StringRef name, StringRef source) {
  unsigned number = 0;
  for (StringRef line : llvm::split(source, '\n')) {
    ++number;
    line = line.ltrim();
    if (line.starts_with("define") || line.starts_with("declare")) {
      line = line.drop_until([](char letter) { return letter == '@'; });
    }
    if (!line.consume_front("@")) continue;
    bool isQuoted = line.consume_front("\"");
    if (line.consume_front(name) && line.find_first_of(isQuoted ? "\"" : "( \t=") == 0)
      return number;
  }
  return 0;
}

}  // namespace

void Report::enter(StringRef name, bool isFunction) {
  symbol_ = name;
  isFunction_ = isFunction;
}

mlir::Location Report::location() const {
  unsigned line = symbol_.empty() ? 0 : lineOf(symbol_, source_);
  return mlir::FileLineColLoc::get(&context_, path_, line, line == 0 ? 0 : 1);
}

std::string Report::subject() const {
  if (symbol_.empty()) return "";
  return (isFunction_ ? "in function '" : "in global '") + symbol_ + "': ";
}

void Report::refuse(const llvm::Twine &problem) {
  std::string message = subject() + problem.str();
  if (said_.insert(message).second && ++errors_ <= kMaxErrors) mlir::emitError(location(), message);
}

void Report::drop(const llvm::Twine &hint) {
  if (!said_.insert(hint.str()).second) return;
  mlir::emitWarning(location(), subject() + "dropped a hint that MLIR cannot hold: " + hint);
}

void Report::around(llvm::function_ref<void()> upstream) {
  std::vector<std::pair<mlir::DiagnosticSeverity, std::string>> messages;
  {
    mlir::ScopedDiagnosticHandler gather(&context_, [&](mlir::Diagnostic &diagnostic) {
      messages.emplace_back(diagnostic.getSeverity(), diagnostic.str());
    });
    upstream();
  }
  for (auto &[severity, message] : messages) {
    if (severity == mlir::DiagnosticSeverity::Error) {
      refuse("MLIR cannot hold this: " + message);
    } else if (!StringRef(message).starts_with("unhandled data layout token")) {
      // The layout's own text is kept. In other warnings, the kind comes before any IR.
      drop(StringRef(message)
               .take_until([](char letter) { return letter == '!' || letter == '%'; })
               .rtrim(": <"));
    }
  }
}

}  // namespace tenure::importing
