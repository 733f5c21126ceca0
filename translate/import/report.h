// The importer's errors and warnings, each of which names the symbol that it is about.

#ifndef TENURE_TRANSLATE_IMPORT_REPORT_H_
#define TENURE_TRANSLATE_IMPORT_REPORT_H_

#include <string>

#include "llvm/ADT/StringSet.h"
#include "llvm/IR/GlobalValue.h"
#include "mlir/IR/Diagnostics.h"

namespace tenure::importing {

class Report {
 public:
  Report(mlir::MLIRContext &context, llvm::StringRef path, llvm::StringRef source)
      : context_(context), path_(path), source_(source) {}

  // Sets the symbol that later messages are about. An empty name is the module's.
  void enter(llvm::StringRef name, bool isFunction);

  void refuse(const llvm::Twine &problem);

  bool failed() const { return errors_ != 0; }

  // Runs upstream's code, and reports what that does as above.
  void around(llvm::function_ref<void()> upstream);

 private:
  // Warns only of the first hint of each kind.
  void drop(const llvm::Twine &hint);

  mlir::Location location() const;
  std::string subject() const;

  mlir::MLIRContext &context_;
  std::string path_;
  llvm::StringRef source_;
  std::string symbol_;
  bool isFunction_ = false;
  llvm::StringSet<> said_;
  unsigned errors_ = 0;
};

}  // namespace tenure::importing

#endif  // TENURE_TRANSLATE_IMPORT_REPORT_H_
