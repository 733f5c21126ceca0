// The symbols that lowering adds to a module: managed IR's functions, layouts and their bindings.

#ifndef TENURE_DIALECT_MANAGED_SYMBOLS_H_
#define TENURE_DIALECT_MANAGED_SYMBOLS_H_

#include "llvm/ADT/DenseMap.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/SymbolTable.h"

namespace tenure::gc {

mlir::LLVM::LLVMFunctionType allocFunctionType(mlir::MLIRContext *context);
mlir::LLVM::LLVMFunctionType lengthFunctionType(mlir::MLIRContext *context);

class ManagedSymbols {
 public:
  explicit ManagedSymbols(mlir::ModuleOp module) : module_(module), table_(module) {}

  // Fails, with an error, if the module gives the name another meaning.
  mlir::LogicalResult declare(llvm::StringRef name, mlir::LLVM::LLVMFunctionType type,
                              mlir::Location loc);

  // The layout of objects of an LLVM type. It is made on first use.
  mlir::LLVM::GlobalOp layoutOf(mlir::Type object, mlir::Location loc);

  // Gives `object` the layout of `type`, which is its own type with an empty tail.
  void bindLayout(mlir::LLVM::GlobalOp object, mlir::Type type);

  // Puts `global`, which is in no block, in the place of the symbol of the same name.
  void replace(mlir::Operation *symbol, mlir::LLVM::GlobalOp global);

 private:
  // Adds a private constant to `section`, and points `builder` into its empty initializer.
  mlir::LLVM::GlobalOp addConstant(mlir::OpBuilder &builder, mlir::Location loc, mlir::Type type,
                                   llvm::StringRef prefix, llvm::StringRef section);

  mlir::ModuleOp module_;
  mlir::SymbolTable table_;
  llvm::DenseMap<mlir::Type, mlir::LLVM::GlobalOp> layouts_;
  unsigned nextSuffix_ = 0;
};

}  // namespace tenure::gc

#endif  // TENURE_DIALECT_MANAGED_SYMBOLS_H_
