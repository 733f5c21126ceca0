// Reads the module's table of metadata nodes, with LLVM's own parser and verifier.

#ifndef TENURE_TRANSLATE_EXPORT_NODE_TABLE_H_
#define TENURE_TRANSLATE_EXPORT_NODE_TABLE_H_

#include <vector>

#include "llvm/IR/Module.h"
#include "llvm/IR/TrackingMDRef.h"
#include "mlir/IR/BuiltinOps.h"

namespace tenure::exporting {

// The module's location. With a table, its line is too long for a diagnostic to quote.
mlir::Location placeOfErrors(mlir::ModuleOp module);

class NodeTable {
 public:
  // The nodes name the symbols of `exported`. Afterwards each is valid, and no chain of scopes or
  // of calls is endless. Emits an error if it fails.
  mlir::LogicalResult read(mlir::ModuleOp source, llvm::Module &exported);

  // In a module with no table, an `index` is only a number.
  bool isIndex(mlir::Attribute value) const;

  // Null if there is no such node.
  llvm::MDNode *at(uint64_t index) const;
  llvm::MDNode *at(mlir::Attribute index) const;

 private:
  std::vector<llvm::TrackingMDNodeRef> nodes_;
};

}  // namespace tenure::exporting

#endif  // TENURE_TRANSLATE_EXPORT_NODE_TABLE_H_
