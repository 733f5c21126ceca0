// Turns debug locations into MLIR's. Each is a file, line and column for MLIR's diagnostics, fused
// with the index of the DILocation or DISubprogram in the table.

#ifndef TENURE_TRANSLATE_IMPORT_LOCATIONS_H_
#define TENURE_TRANSLATE_IMPORT_LOCATIONS_H_

#include <vector>

#include "llvm/IR/Module.h"
#include "mlir/IR/SymbolTable.h"
#include "translate/import/node_table.h"

namespace tenure::importing {

class Locations {
 public:
  // Leaves each instruction a location whose line is a number, for upstream to pass on.
  void take(llvm::Module &module, mlir::Builder builder, NodeTable &table);

  // `symbol` has its real name.
  void restore(mlir::SymbolOpInterface symbol) const;

 private:
  mlir::Location restored(mlir::Location numbered) const;

  std::vector<mlir::Location> byLine_;
  llvm::DenseMap<mlir::StringAttr, mlir::LocationAttr> ofFunctions_;
};

}  // namespace tenure::importing

#endif  // TENURE_TRANSLATE_IMPORT_LOCATIONS_H_
