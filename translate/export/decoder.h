// Reads LLVM's attributes and metadata back from the residue, which may have been written by hand.

#ifndef TENURE_TRANSLATE_EXPORT_DECODER_H_
#define TENURE_TRANSLATE_EXPORT_DECODER_H_

#include "llvm/IR/Module.h"
#include "mlir/IR/BuiltinAttributes.h"
#include "translate/export/node_table.h"

namespace tenure::exporting {

// Each function fails, with no diagnostic, on a value of the wrong form.
class Decoder {
 public:
  Decoder(llvm::Module &module, const NodeTable &table) : module_(module), table_(table) {}

  // `isOnValue` is whether they are for an argument or a result.
  bool addAttributes(mlir::Attribute list, bool isOnValue, llvm::AttrBuilder &attributes);
  bool addPassthrough(mlir::Attribute list, llvm::AttrBuilder &attributes);

  // Null stands for itself.
  std::optional<llvm::Metadata *> metadata(mlir::Attribute value);

  // Takes a list of lists, each a name and then nodes. `use` may refuse one.
  bool forEachNode(mlir::Attribute lists,
                   llvm::function_ref<bool(llvm::StringRef, llvm::ArrayRef<llvm::MDNode *>)> use);

 private:
  llvm::AttributeSet parse(mlir::StringAttr text, bool isOnValue);
  llvm::MDTuple *tuple(mlir::ArrayAttr operands, bool isDistinct);

  llvm::Module &module_;
  const NodeTable &table_;
  llvm::DenseMap<std::pair<mlir::Attribute, unsigned>, llvm::AttributeSet> attributes_;
  llvm::DenseMap<mlir::Attribute, llvm::MDTuple *> tuples_;
};

}  // namespace tenure::exporting

#endif  // TENURE_TRANSLATE_EXPORT_DECODER_H_
