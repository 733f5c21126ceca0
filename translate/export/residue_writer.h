// Puts the residue of operations on the LLVM IR that upstream has made of them.

#ifndef TENURE_TRANSLATE_EXPORT_RESIDUE_WRITER_H_
#define TENURE_TRANSLATE_EXPORT_RESIDUE_WRITER_H_

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Module.h"
#include "mlir/IR/BuiltinOps.h"
#include "translate/export/decoder.h"

namespace tenure::exporting {

// Whether an operation inside a function has any.
bool hasResidue(mlir::Operation *op);

// Each `write` emits an error if it fails.
class ResidueWriter {
 public:
  ResidueWriter(llvm::Module &module, const NodeTable &table)
      : module_(module), decoder_(module, table) {}

  mlir::LogicalResult write(mlir::ModuleOp op);
  mlir::LogicalResult write(mlir::Operation *op, llvm::GlobalValue &symbol);
  mlir::LogicalResult write(mlir::Operation *op, llvm::Instruction &instruction);

  // Removes the names, globals and functions that were there only for MLIR's sake.
  void finish();

 private:
  bool writeEntry(mlir::NamedAttribute entry, llvm::GlobalValue &symbol);
  bool writeEntry(mlir::NamedAttribute entry, llvm::Function &function);
  bool writeEntry(mlir::NamedAttribute entry, llvm::Instruction &instruction);
  bool writeStandIn(mlir::Attribute opcode, llvm::Function &function);

  template <typename FunctionOrCall>
  bool writeSignature(mlir::NamedAttribute entry, FunctionOrCall &holder);
  template <typename FunctionOrCall>
  bool writeValues(mlir::Attribute dictionaries, bool isResult, FunctionOrCall &holder);

  llvm::Module &module_;
  Decoder decoder_;
  llvm::SmallVector<llvm::GlobalValue *> unnamed_;
  llvm::SetVector<llvm::GlobalVariable *> stashes_;
  llvm::SmallVector<llvm::GlobalVariable *>
      constants_;  // In metadata, each stands for its initializer.
  llvm::SmallVector<std::pair<llvm::Function *, unsigned>> standIns_;  // With their opcodes.
};

}  // namespace tenure::exporting

#endif  // TENURE_TRANSLATE_EXPORT_RESIDUE_WRITER_H_
