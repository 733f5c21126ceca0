// The symbols that lowering adds to a module: managed IR's functions, layouts and their bindings.

#ifndef TENURE_DIALECT_LOWER_MANAGED_SYMBOLS_H_
#define TENURE_DIALECT_LOWER_MANAGED_SYMBOLS_H_

#include <optional>
#include <string>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Transforms/DialectConversion.h"

namespace tenure::gc {

// Each symbol is made on first use, and found again by its name. If the program has given that name
// another meaning, there is an error and failed() becomes true.
class ManagedSymbols {
 public:
  ManagedSymbols(mlir::ModuleOp module, const mlir::TypeConverter &types)
      : module_(module), types_(types) {}

  // Makes lookups take constant time. Nothing else may add one of these symbols afterwards.
  void index();

  bool failed() const { return failed_; }

  void declare(llvm::StringRef name, mlir::LLVM::LLVMFunctionType type, mlir::Location loc);

  // The layout of a gc type. Every file gives it the same name, so a program has one.
  mlir::FlatSymbolRefAttr layoutOf(mlir::Type object, mlir::Location loc);

  // `word` is a symbol or an integer.
  void setWord(mlir::Type object, mlir::Attribute word, mlir::Location loc);

  void bindLayout(mlir::LLVM::GlobalOp object, mlir::Type type);

  // A static object that is an instance of no gc type.
  mlir::FlatSymbolRefAttr noObject(mlir::Location loc);

  // A private constant, at the end of the module.
  void addString(llvm::StringRef name, llvm::StringRef section, llvm::StringRef text);

  // A private constant that holds `text` and a terminator. One name has one text.
  mlir::FlatSymbolRefAttr cString(llvm::StringRef name, llvm::StringRef text, mlir::Location loc);

  // A hash that every file gives the type.
  uint64_t digest(mlir::Type type, bool byValue);

 private:
  mlir::Operation *lookup(llvm::StringRef name);
  void insert(llvm::StringRef name, mlir::Operation *symbol);
  mlir::InFlightDiagnostic refuseName(mlir::Operation *symbol, llvm::StringRef name);

  // A new one is private and zero. Null after an error.
  mlir::LLVM::GlobalOp constant(llvm::StringRef name, mlir::Type type, mlir::Location loc,
                                llvm::function_ref<void(mlir::LLVM::GlobalOp)> finish);
  mlir::LLVM::GlobalOp layoutGlobal(mlir::Type object, mlir::Location loc);
  std::string layoutName(mlir::Type object);

  mlir::ModuleOp module_;
  const mlir::TypeConverter &types_;
  std::optional<llvm::StringMap<mlir::Operation *>> index_;
  llvm::DenseMap<std::pair<mlir::Type, unsigned>, uint64_t> digests_;
  bool failed_ = false;
};

}  // namespace tenure::gc

#endif  // TENURE_DIALECT_LOWER_MANAGED_SYMBOLS_H_
