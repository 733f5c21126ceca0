// Adds the edges of a file's code to its flow graph. The order of statements is ignored, and each
// expression is read once.

#ifndef TENURE_CLANG_ATTR_PLUGIN_FLOWS_WALKER_H_
#define TENURE_CLANG_ATTR_PLUGIN_FLOWS_WALKER_H_

#include <optional>

#include "clang/AST/ExprCXX.h"
#include "clang_attr/plugin/flows/offsets.h"

namespace tenure {

// An lvalue.
struct Lvalue {
  clang::QualType type;
  Facts contents = {};
  Facts address = {};
  bool isMarked = false;
  bool isInUnion = false;
  bool isBehindRawCast = false;  // Of a reference.

  bool isInHeap() const { return isBehindRawCast || isInManagedMemory(type); }
};

class FlowWalker {
 public:
  FlowWalker(ManagedTypes &types, FlowGraph &graph)
      : types_(types),
        context_(types.context()),
        graph_(graph),
        slots_(graph, types),
        offsets_(graph, slots_, types) {}

  // It reads those of `symbols` that may run, and all that they use.
  void run(llvm::ArrayRef<const clang::ValueDecl *> symbols);

 private:
  // In walker.cc.
  void need(const clang::ValueDecl &symbol);
  void define(const clang::FunctionDecl &function);
  void inheritCalls(const clang::CXXMethodDecl &method);
  void initialize(const clang::VarDecl &variable);
  void walk(const clang::Stmt *statement);

  // In places.cc.
  Facts load(const Lvalue &place, clang::SourceLocation location);
  void store(const Lvalue &place, const Facts &value, clang::SourceLocation location);
  void assign(const Lvalue &place, const clang::Expr *value);
  Facts addressOf(const Lvalue &place, clang::SourceLocation location = {});
  Facts operand(const clang::Expr *expression);
  Lvalue at(clang::QualType type, const Facts &address);
  Lvalue targetOf(const clang::Expr *pointer);
  Lvalue placeOf(const clang::FieldDecl &field);
  Lvalue through(const Lvalue &slot, const clang::Expr &use);
  Lvalue placeOf(const clang::MemberExpr &member);
  Lvalue placeOf(const clang::ValueDecl &decl, const clang::Expr &use);
  Lvalue temporary(const clang::Expr &whole, const clang::Expr *value);
  Lvalue placeOf(const clang::Expr *expression);
  std::pair<Lvalue, Facts> update(const clang::UnaryOperator &step);
  std::pair<Lvalue, Facts> update(const clang::BinaryOperator &assignment);

  // In values.cc.
  static const clang::Expr *unwrap(const clang::Expr *expression);
  Facts valueOf(const clang::Expr *expression);
  Facts combine(clang::BinaryOperatorKind kind, const Facts &left, clang::QualType type,
                const clang::Expr *right, clang::SourceLocation location);
  Facts evaluate(const clang::BinaryOperator &binary);
  Facts evaluate(const clang::Expr &expression);
  Facts construct(const clang::Expr &expression);
  Facts aggregate(const clang::Expr &list, llvm::ArrayRef<clang::Expr *> values,
                  const clang::FieldDecl *chosen);
  Facts evaluate(const clang::CastExpr &conversion);
  bool movesAddress(const clang::CastExpr &conversion, clang::QualType derived) const;

  // In calls.cc.
  clang::QualType passedType(const clang::Expr &expression) const;
  Facts pass(const clang::FunctionDecl &callee, llvm::ArrayRef<const clang::Expr *> arguments);
  Facts evaluate(const clang::CallExpr &call);
  void noteLoans(const clang::CallExpr &call);
  std::optional<Facts> callLibrary(const clang::CallExpr &call, const clang::FunctionDecl &callee,
                                   llvm::ArrayRef<const clang::Expr *> arguments);
  Facts callRuntime(llvm::StringRef name, const Facts &arguments, clang::SourceLocation location);
  void copy(const clang::Expr &to, const clang::Expr &from, clang::SourceLocation location);
  Facts exchange(const clang::Expr &operation, llvm::ArrayRef<const clang::Expr *> operands);
  void passVariably(const clang::Expr &converted);
  static const clang::Expr *withoutPointerCasts(const clang::Expr *argument);

  ManagedTypes &types_;
  clang::ASTContext &context_;
  FlowGraph &graph_;
  FlowSlots slots_;
  FlowOffsets offsets_;
  const clang::FunctionDecl *function_ = nullptr;  // Null in the initializer of a global.
  llvm::SmallVector<const clang::ValueDecl *> pending_;
  llvm::DenseSet<const clang::ValueDecl *> seen_;
  llvm::DenseSet<const clang::CXXMethodDecl *> overriders_;
  llvm::DenseMap<const clang::OpaqueValueExpr *, Facts> opaqueValues_;
};

}  // namespace tenure

#endif  // TENURE_CLANG_ATTR_PLUGIN_FLOWS_WALKER_H_
