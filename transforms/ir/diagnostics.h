// Errors that name the location, the cause and the remedy.

#ifndef TENURE_TRANSFORMS_IR_DIAGNOSTICS_H_
#define TENURE_TRANSFORMS_IR_DIAGNOSTICS_H_

#include <string>
#include <vector>

#include "collector/errors.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ValueMap.h"
#include "llvm/Support/Error.h"

namespace tenure {

// An error with its notes, as LLVMContext's handler receives it.
class Diagnostic : public llvm::DiagnosticInfo {
 public:
  struct Part {
    std::string location;  // file:line:column where there is debug information.
    std::string message;
    std::string instruction;  // Shown where there is none.
  };

  explicit Diagnostic(std::vector<Part> parts)
      : DiagnosticInfo(kind(), llvm::DS_Error), parts_(std::move(parts)) {}

  // For handlers that print "error: " first, as those of opt and clang do.
  void print(llvm::DiagnosticPrinter &printer) const override;

  // As a compiler writes it: "location: error: message".
  std::string format() const { return render("error: "); }

  static bool classof(const llvm::DiagnosticInfo *info) { return info->getKind() == kind(); }

 private:
  static int kind();
  std::string render(llvm::StringRef severity) const;

  std::vector<Part> parts_;
};

// Gathers the errors of one module. A subject is an instruction, a function or a global.
class Reporter {
 public:
  struct Note {
    const llvm::Value *subject;
    llvm::StringRef message;
  };

  // An entry goes when its instruction is erased.
  struct OriginalsConfig : llvm::ValueMapConfig<const llvm::Value *> {
    enum { FollowRAUW = false };
  };
  using Originals = llvm::ValueMap<const llvm::Value *, const llvm::Value *, OriginalsConfig>;

  explicit Reporter(llvm::Module &module) : module_(module) {}

  void error(const llvm::Value *subject, const llvm::Twine &message,
             llvm::ArrayRef<Note> notes = {});

  // Errors about the instructions of a scratch copy are reported at their originals.
  Originals &originals() { return originals_; }

  size_t errorCount() const { return errors_.size(); }
  bool hasErrors() const { return !errors_.empty(); }

  // Hands the errors to the context. If there are any it also empties the module's functions: the
  // host may go on compiling, and later passes rely on valid input.
  void finish();

 private:
  Diagnostic::Part describe(const llvm::Value *subject, const llvm::Twine &message) const;

  llvm::Module &module_;
  std::vector<Diagnostic> errors_;
  Originals originals_;
};

// Reports each `gc` name that is unknown, or whose barriers are wrongly stated.
void checkCollectorNames(const llvm::Module &module, Reporter &reporter);

// The errors that `action` reports to the module's context, whose handler gets only the rest.
llvm::Error gatherErrors(llvm::Module &module, llvm::function_ref<void()> action);

// 'name', escaped.
std::string quote(llvm::StringRef name);

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_IR_DIAGNOSTICS_H_
