// How Sprig's values are represented, as a builder of the operations that make and use them.

#ifndef SPRIG_VALUES_H_
#define SPRIG_VALUES_H_

#include "dialect/dialect.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/ImplicitLocOpBuilder.h"
#include "sprig/library.h"

namespace sprig {

// Every function takes its closure and this many values, so that any may tail-call any other.
inline constexpr size_t kMaxArity = 5;

class ValueBuilder : public mlir::ImplicitLocOpBuilder {
 public:
  using Value = mlir::Value;

  explicit ValueBuilder(mlir::ModuleOp module);

  mlir::Type valueType() const { return value_; }
  mlir::FunctionType codeType() const { return code_; }

  // A program has each of these in just one of its modules.
  void defineLayouts();
  void defineGlobal(llvm::StringRef name);

  // Moves the insertion point into a new managed function.
  mlir::func::FuncOp startFunction(llvm::StringRef name, mlir::FunctionType type);
  mlir::Block *addBlock();

  Value nil();
  Value constant(int64_t number);
  Value integer(Value number);
  Value truth(Value condition);
  Value string(llvm::StringRef text);
  Value cons(Value car, Value cdr);
  Value closure(mlir::func::FuncOp code, int64_t arity, mlir::ValueRange captures);

  // For a variable that is assigned, so that closures can share it.
  Value cell(Value contents);

  // Addresses, for gc.load and gc.store.
  Value contentsOf(Value cell);
  Value captureOf(Value closure, int64_t index);
  Value global(llvm::StringRef name);

  // These check the value first, and report an error at the current location.
  Value numberIn(Value integer);
  Value partOf(Value pair, llvm::StringRef part);
  Value codeOf(Value closure, int64_t arity);

  void checkStack(Value closure);
  Value callLibrary(llvm::StringRef symbol, mlir::ValueRange arguments);

 private:
  mlir::Type record(llvm::StringRef name,
                    llvm::ArrayRef<std::pair<llvm::StringRef, mlir::Type>> fields);
  template <typename Op, typename... Arguments>
  Op addSymbol(const Arguments &...arguments);
  Value variable(llvm::StringRef symbol, mlir::Type type);
  Value text(llvm::StringRef bytes);
  Value call(llvm::StringRef symbol, mlir::TypeRange results, mlir::ValueRange arguments);
  Value view(Value value, mlir::Type referent);
  Value objectIn(Value value, SprigKind kind, mlir::Type type, llvm::StringRef message);
  void require(Value condition, llvm::StringRef message, Value culprit);

  mlir::SymbolTable symbols_;
  llvm::StringMap<tenure::gc::GlobalOp> texts_;
  mlir::Type value_, string_, pair_, closure_;
  mlir::FunctionType code_;
};

}  // namespace sprig

#endif  // SPRIG_VALUES_H_
