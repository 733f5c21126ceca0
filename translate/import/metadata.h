// Takes from a module the metadata that upstream would drop or change.

#ifndef TENURE_TRANSLATE_IMPORT_METADATA_H_
#define TENURE_TRANSLATE_IMPORT_METADATA_H_

#include "llvm/IR/Module.h"
#include "mlir/IR/Builders.h"
#include "translate/import/node_table.h"

namespace tenure::importing {

bool isInteger(const llvm::Metadata *metadata, unsigned width);

class MetadataEncoder {
 public:
  MetadataEncoder(const llvm::Module &module, mlir::Builder builder, NodeTable &table);

  // Whether the module's alias scopes are left to upstream. That is so for all of them or none.
  bool leavesScopes() const { return leavesScopes_; }

  // Each of these moves metadata to `residue`. `isAccess` is whether the instruction becomes an
  // operation that can hold facts about aliasing.
  void take(llvm::Instruction &instruction, bool isAccess, mlir::NamedAttrList &residue);
  void take(llvm::GlobalObject &object, mlir::NamedAttrList &residue);
  void takeNamed(llvm::Module &module, mlir::NamedAttrList &residue);

  // Null if it cannot be kept, which is never so of a node.
  mlir::Attribute encode(const llvm::Metadata *metadata);

 private:
  // Null if it is too large to be written in place, or has an identity.
  mlir::Attribute spellOut(const llvm::Metadata *metadata, int &partsLeft);
  mlir::Attribute attachment(unsigned kind, const llvm::MDNode *node);
  bool isNative(const llvm::Instruction &instruction, bool isAccess, unsigned kind,
                const llvm::MDNode &node) const;

  mlir::Builder builder_;
  NodeTable &table_;
  llvm::SmallVector<llvm::StringRef> kindNames_;
  llvm::DenseMap<const llvm::Metadata *, mlir::Attribute> encoded_;
  bool leavesTbaa_;
  bool leavesScopes_;
};

}  // namespace tenure::importing

#endif  // TENURE_TRANSLATE_IMPORT_METADATA_H_
