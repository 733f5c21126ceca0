// Follows pointers through one translation unit's code.

#ifndef TENURE_TOOLS_MIGRATE_FLOWS_H_
#define TENURE_TOOLS_MIGRATE_FLOWS_H_

#include "clang/AST/Expr.h"
#include "tools/migrate/shapes.h"

namespace tenure::migrate {

class Flows {
 public:
  Flows(Program &program, Sources &sources, clang::ASTContext &context);

  Shapes &shapes() { return shapes_; }

  void define(const clang::FunctionDecl &function);
  void define(const clang::VarDecl &variable);

 private:
  // An lvalue.
  struct Place {
    const Shape *contents = nullptr;
    const Shape *container = nullptr;  // The pointer through which it is reached, if any.
  };

  // In flows.cc.
  void walk(const clang::Stmt *statement);
  const Shape *valueOf(const clang::Expr *expression);
  const Shape *evaluate(const clang::Expr &expression);
  const Shape *evaluate(const clang::CastExpr &cast);
  const Shape *evaluate(const clang::BinaryOperator &binary);
  const Shape *exchange(const clang::Expr &operation, llvm::ArrayRef<const clang::Expr *> operands);
  Place placeOf(const clang::Expr *expression);
  const Shape *addressOf(const clang::Expr *lvalue);
  void assign(const Shape *to, clang::QualType type, const clang::Expr *value);
  void initialize(const Shape *to, clang::QualType type, const clang::InitListExpr &list);
  void convert(const clang::Expr &value, const Shape *from, const Shape *to);

  // In numbers.cc.
  const Shape *addressIn(const clang::Expr *number);
  void keepNumber(const clang::Expr &number, clang::QualType holder);
  void recover(const clang::Expr &number, const Shape *to);

  // In calls.cc.
  const Shape *evaluate(const clang::CallExpr &call);
  const Shape *callLibrary(const clang::CallExpr &call, llvm::StringRef name);
  const Shape *callTokenizer(const clang::CallExpr &call);
  void callSort(const clang::CallExpr &call);
  void callFinalizer(const clang::CallExpr &call);
  void checkDefinition(const clang::FunctionDecl &callee, const Shape &code);
  void callFree(const clang::CallExpr &call);
  void passVariably(const Shape *shape, clang::QualType type, bool isRead);
  void addCast(const clang::Expr &operand, std::string cast, std::function<bool()> isNeeded);

  Program &program_;
  Graph &graph_;
  Sources &sources_;
  clang::ASTContext &context_;
  Shapes shapes_;
  const clang::FunctionDecl *function_ = nullptr;
  bool isInWrapper_ = false;
  Fact handlesReferences_ = 0;  // Of the file that has that function.
  llvm::DenseMap<const clang::Expr *, const Shape *> values_;
  llvm::DenseSet<const Shape *> roots_;  // The addresses of variables and literals.
  // Each allocation that is under a cast, and the outermost such cast.
  llvm::DenseMap<const clang::Expr *, const clang::CastExpr *> castsOfCalls_;
};

}  // namespace tenure::migrate

#endif  // TENURE_TOOLS_MIGRATE_FLOWS_H_
