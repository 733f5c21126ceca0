// Gives functions and instructions the debug locations that their operations' locations index.
//
// MLIR's passes know nothing of the table. They wrap an inlined operation's location in a call
// site, and may lose a location or copy a function. This makes valid debug information of all that.

#ifndef TENURE_TRANSLATE_EXPORT_LOCATIONS_H_
#define TENURE_TRANSLATE_EXPORT_LOCATIONS_H_

#include <tuple>

#include "llvm/IR/DebugInfoMetadata.h"
#include "translate/export/node_table.h"

namespace tenure::exporting {

// Each `write` emits an error if it fails. A function is written before its instructions.
class LocationWriter {
 public:
  explicit LocationWriter(const NodeTable &table) : table_(table) {}

  mlir::LogicalResult write(mlir::Operation *op, llvm::Function &function);

  // The instruction already has its other metadata, some of which depends on its location.
  mlir::LogicalResult write(mlir::Operation *op, llvm::Instruction &instruction);

  // Gives line 0 to each call that has no location, but must have one.
  void finish();

 private:
  struct Place {
    llvm::DILocation *location = nullptr;
    llvm::DILocation *call = nullptr;  // Where MLIR inlined it, if it did.
    bool isMalformed = false;
  };

  Place placeOf(mlir::Location loc);
  Place computePlace(mlir::Location loc);
  llvm::DILocation *inlinedAt(llvm::DILocation *location, llvm::DILocation *call);
  void separateCopies(llvm::Instruction &instruction, llvm::DILocation *call);

  const NodeTable &table_;
  llvm::DenseMap<mlir::Location, Place> places_;
  llvm::DenseMap<std::pair<llvm::DILocation *, llvm::DILocation *>, llvm::DILocation *> inlined_;
  // The node for a loop or an assignment, in one function and one inlined call.
  llvm::DenseMap<std::tuple<llvm::MDNode *, llvm::Function *, llvm::DILocation *>, llvm::MDNode *>
      copies_;
  llvm::DenseMap<llvm::DISubprogram *, llvm::Function *> definitions_;
};

}  // namespace tenure::exporting

#endif  // TENURE_TRANSLATE_EXPORT_LOCATIONS_H_
