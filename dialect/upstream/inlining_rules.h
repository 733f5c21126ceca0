// When inlining keeps a program's meaning, beyond what MLIR's own inliners check.

#ifndef TENURE_DIALECT_UPSTREAM_INLINING_RULES_H_
#define TENURE_DIALECT_UPSTREAM_INLINING_RULES_H_

#include "mlir/IR/SymbolTable.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

namespace tenure::gc {

// Whether `call`, which is in `caller`, may be replaced with the body of `callee`. A caller with
// no collector must then take the callee's.
bool mayInline(mlir::Operation *call, mlir::FunctionOpInterface caller,
               mlir::FunctionOpInterface callee);

// While one lives, mayInline on its thread finds a function without searching the module. No symbol
// may be added in that time, nor one erased before a call of mayInline.
class SymbolIndex {
 public:
  SymbolIndex();
  SymbolIndex(const SymbolIndex &) = delete;
  SymbolIndex &operator=(const SymbolIndex &) = delete;
  ~SymbolIndex();

 private:
  mlir::SymbolTableCollection tables_;
  mlir::SymbolTableCollection *outer_;
};

}  // namespace tenure::gc

#endif  // TENURE_DIALECT_UPSTREAM_INLINING_RULES_H_
