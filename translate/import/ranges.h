// Keeps `inrange`, which only a constant can have, and so no metadata can mark. Each such constant
// goes through upstream inside a second `getelementptr`, whose type says what the range is.

#ifndef TENURE_TRANSLATE_IMPORT_RANGES_H_
#define TENURE_TRANSLATE_IMPORT_RANGES_H_

#include "llvm/ADT/StringMap.h"
#include "llvm/IR/Module.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace tenure::importing {

class Ranges {
 public:
  void take(llvm::Module &module, mlir::Builder builder);

  // If `step` is one of those wrappers, this moves the range to what it wraps, and erases it.
  bool restore(mlir::LLVM::GEPOp step) const;

 private:
  llvm::StringMap<mlir::ArrayAttr> byTypeName_;
};

}  // namespace tenure::importing

#endif  // TENURE_TRANSLATE_IMPORT_RANGES_H_
