// The module's table of metadata nodes. LLVM's own printer writes each entry, so the table holds
// every field of every kind of node, and any cycle.

#ifndef TENURE_TRANSLATE_IMPORT_NODE_TABLE_H_
#define TENURE_TRANSLATE_IMPORT_NODE_TABLE_H_

#include "llvm/IR/Module.h"
#include "llvm/IR/ModuleSlotTracker.h"
#include "mlir/IR/Builders.h"

namespace tenure::importing {

class NodeTable {
 public:
  NodeTable(llvm::Module &module, mlir::Builder builder);

  // Adds `node` and all that it reaches, if they are new.
  mlir::IntegerAttr indexOf(const llvm::MDNode *node);

  // The table's text can name symbols, but neither types nor basic blocks. This moves each constant
  // that needs those to a new global, which then stands for it. Returns the globals.
  llvm::SmallVector<llvm::GlobalVariable *> stashConstants();

  mlir::ArrayAttr entries();

 private:
  llvm::ModuleSlotTracker::MachineMDNodeListType nodes() const;

  llvm::Module &module_;
  mlir::Builder builder_;
  llvm::Module empty_;  // So that only the nodes which are asked for get numbers.
  llvm::ModuleSlotTracker tracker_;
  llvm::AbstractSlotTrackerStorage *slots_ = nullptr;
  // LLVM gives an expression no number, so each takes that of an empty distinct node.
  llvm::DenseMap<const llvm::MDNode *, const llvm::MDNode *> proxies_;
};

}  // namespace tenure::importing

#endif  // TENURE_TRANSLATE_IMPORT_NODE_TABLE_H_
