// Finds functions like xmalloc, whose calls can be replaced by allocations of the right types.

#include "tools/migrate/allocations.h"

namespace tenure::migrate {
namespace {

using namespace clang;

const ValueDecl *variableOf(const Expr *expression) {
  const auto *name =
      dyn_cast_or_null<DeclRefExpr>(expression ? expression->IgnoreParenCasts() : nullptr);
  return name ? name->getDecl() : nullptr;
}

class Wrapper {
 public:
  explicit Wrapper(const FunctionDecl &function) : function_(function) {}

  bool accepts(const Stmt *statement) {
    if (const auto *declarations = dyn_cast<DeclStmt>(statement)) {
      return llvm::all_of(declarations->decls(), [&](const Decl *decl) {
        const auto *variable = dyn_cast<VarDecl>(decl);
        return variable && (!variable->hasInit() || allocates(variable->getInit(), variable));
      });
    }
    if (const auto *exit = dyn_cast<ReturnStmt>(statement))
      return isResult(exit->getRetValue()) || allocates(exit->getRetValue(), nullptr);
    if (const auto *test = dyn_cast<IfStmt>(statement))
      return !test->getElse() && isFailure(test->getCond());
    if (isa<CompoundStmt>(statement))
      return llvm::all_of(statement->children(), [&](const Stmt *each) { return accepts(each); });
    if (const auto *once = dyn_cast<DoStmt>(statement))
      return isZero(once->getCond()) && accepts(once->getBody());
    const auto *expression = dyn_cast<Expr>(statement);
    return isa<NullStmt>(statement) ||
           (expression &&
            (isAssignment(expression) || clears(*expression) || isAssertion(*expression)));
  }

  const FunctionDecl *wrapped = nullptr;

 private:
  bool isResult(const Expr *expression) const {
    return result_ && variableOf(expression) == result_;
  }

  bool allocates(const Expr *expression, const ValueDecl *result) {
    const auto *call =
        dyn_cast_or_null<CallExpr>(expression ? expression->IgnoreParenCasts() : nullptr);
    const FunctionDecl *callee = call ? call->getDirectCallee() : nullptr;
    if (wrapped || !callee || !mayWrapAllocator(*callee)) return false;
    SmallVector<const Decl *> factors;
    for (const Expr *argument : call->arguments()) {
      const auto *product = dyn_cast<BinaryOperator>(argument->IgnoreParenCasts());
      const auto *literal = dyn_cast<IntegerLiteral>(argument->IgnoreParenCasts());
      if (product && product->getOpcode() == BO_Mul) {
        llvm::append_values(factors, variableOf(product->getLHS()), variableOf(product->getRHS()));
      } else if (!literal || literal->getValue() != 1) {
        factors.push_back(variableOf(argument));
      }
    }
    if (!std::ranges::is_permutation(factors, function_.parameters())) return false;
    wrapped = callee;
    result_ = result;
    return true;
  }

  bool isAssignment(const Expr *expression) {
    const auto *binary = dyn_cast<BinaryOperator>(expression->IgnoreParenCasts());
    const auto *variable =
        dyn_cast_or_null<VarDecl>(binary ? variableOf(binary->getLHS()) : nullptr);
    return variable && variable->hasLocalStorage() && binary->getOpcode() == BO_Assign &&
           allocates(binary->getRHS(), variable);
  }

  // Tenure's allocations never give null.
  bool isFailure(const Expr *condition) {
    condition = condition->IgnoreParenCasts();
    if (const auto *negation = dyn_cast<UnaryOperator>(condition);
        negation && negation->getOpcode() == UO_LNot)
      return isSuccess(negation->getSubExpr());
    const auto *binary = dyn_cast<BinaryOperator>(condition);
    if (binary && binary->getOpcode() == BO_LAnd) return isFailure(binary->getLHS());
    if (!binary || binary->getOpcode() != BO_EQ) return false;
    const Expr *left = binary->getLHS(), *right = binary->getRHS();
    if (isZero(left)) std::swap(left, right);
    return isZero(right) && (isResult(left) || isAssignment(left));
  }

  bool isSuccess(const Expr *condition) {
    const auto *binary = dyn_cast<BinaryOperator>(condition->IgnoreParenCasts());
    if (binary && binary->getOpcode() == BO_NE && isZero(binary->getRHS()))
      condition = binary->getLHS();
    return isResult(condition) || isAssignment(condition);
  }

  static bool isZero(const Expr *expression) {
    const auto *literal = dyn_cast<IntegerLiteral>(expression->IgnoreParenCasts());
    return literal && literal->getValue().isZero();
  }

  bool clears(const Expr &expression) const {
    const auto *call = dyn_cast<CallExpr>(expression.IgnoreParenCasts());
    return call && call->getDirectCallee() && call->getDirectCallee()->getName() == "memset" &&
           call->getNumArgs() == 3 && isResult(call->getArg(0)) && isZero(call->getArg(1));
  }

  bool isAssertion(const Expr &expression) {
    const ASTContext &context = function_.getASTContext();
    if (const auto *choice = dyn_cast<ConditionalOperator>(expression.IgnoreParenCasts());
        choice && !choice->getTrueExpr()->HasSideEffects(context) && isSuccess(choice->getCond())) {
      return true;
    }
    return expression.getBeginLoc().isMacroID() &&
           Lexer::getImmediateMacroName(expression.getBeginLoc(), context.getSourceManager(),
                                        context.getLangOpts()) == "assert";
  }

  const FunctionDecl &function_;
  const ValueDecl *result_ = nullptr;
};

}  // namespace

bool mayWrapAllocator(const FunctionDecl &function) {
  QualType target = function.getReturnType()->getPointeeType();
  return !target.isNull() && (target->isVoidType() || target->isCharType()) &&
         !function.isVariadic() && (function.getNumParams() == 1 || function.getNumParams() == 2) &&
         llvm::all_of(function.parameters(),
                      [](const ParmVarDecl *each) { return each->getType()->isIntegerType(); });
}

const FunctionDecl *findWrappedAllocator(const FunctionDecl &function) {
  if (!mayWrapAllocator(function)) return nullptr;
  Wrapper wrapper(function);
  return wrapper.accepts(function.getBody()) ? wrapper.wrapped : nullptr;
}

}  // namespace tenure::migrate
