// Only a constant can have `inrange`, and upstream folds a constant with no hook. For as long as
// this lives, each `getelementptr` that has a range is followed by an operation that adds it.

#ifndef TENURE_TRANSLATE_EXPORT_RANGES_H_
#define TENURE_TRANSLATE_EXPORT_RANGES_H_

#include <vector>

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Target/LLVMIR/ModuleTranslation.h"

namespace tenure::exporting {

class Ranges {
 public:
  explicit Ranges(mlir::ModuleOp module);
  Ranges(const Ranges &) = delete;
  Ranges &operator=(const Ranges &) = delete;
  ~Ranges();

  // Translates one of those operations.
  static mlir::LogicalResult convert(mlir::Operation *op,
                                     mlir::LLVM::ModuleTranslation &translation);

 private:
  std::vector<mlir::Operation *> added_;
};

}  // namespace tenure::exporting

#endif  // TENURE_TRANSLATE_EXPORT_RANGES_H_
