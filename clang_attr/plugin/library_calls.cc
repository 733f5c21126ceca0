#include "clang_attr/plugin/library_calls.h"

#include "clang_attr/declarations.h"

namespace tenure {
namespace {

using namespace clang;

bool isReferenceArgument(const Expr *argument) {
  QualType type = argument->IgnoreParenCasts()->getType();
  return isManagedReference(type) || (type->isArrayType() && isInManagedMemory(type));
}

// Whether a pointer is dropped, or only tested.
bool isOnlyTested(const Expr &result, const ParentMap &parents) {
  const Stmt *user = parents.getParentIgnoreParenCasts(&result);
  if (const auto *operation = dyn_cast_or_null<BinaryOperator>(user)) {
    return operation->isEqualityOp() || operation->isLogicalOp() ||
           !parents.isConsumedExpr(&result);
  }
  if (const auto *operation = dyn_cast_or_null<UnaryOperator>(user))
    return operation->getOpcode() == UO_LNot;
  if (const auto *choice = dyn_cast_or_null<ConditionalOperator>(user)) {
    return choice->getCond()->IgnoreParenCasts() == &result;
  }
  if (const auto *block = dyn_cast_or_null<CompoundStmt>(user)) {
    return !isa_and_present<StmtExpr>(parents.getParent(block)) || block->body_back() != &result;
  }
  return user && !isa<DeclStmt, Expr, ReturnStmt>(user);
}

}  // namespace

void checkLibraryCall(const CallExpr &call, ASTContext &context,
                      llvm::function_ref<const ParentMap &()> parents) {
  StringRef name = call.getDirectCallee()->getName();
  name.consume_front("__builtin_");
  if (name.starts_with("__sync_") || llvm::none_of(call.arguments(), isReferenceArgument)) return;
  // These take the variable, and not the reference in it.
  if (name == "addressof" || name == "__addressof") return;
  if (name == "free" || name == "realloc") {
    report(context, call.getExprLoc(), "'%0' cannot take a reference; the collector frees objects")
        << name;
    return;
  }
  auto takesAnAddressBack = [&](const Expr *argument) {
    return argument->getType()->isPointerType() &&
           argument->getType()->getPointeeType()->isPointerType() &&
           !argument->IgnoreParenCasts()->isNullPointerConstant(context,
                                                                Expr::NPC_NeverValueDependent);
  };
  bool givesAddress = call.getType()->isPointerType() && !isManagedReference(call.getType()) &&
                      name != "strdup" && name != "strndup" && !isOnlyTested(call, parents());
  if (givesAddress || name == "strtok" ||
      (name.starts_with("strto") && llvm::any_of(call.arguments(), takesAnAddressBack))) {
    report(
        context, call.getExprLoc(),
        "'%0' leaves a raw pointer into an object that may move; pass it a pointer from TENURE_PIN")
        << name;
  }
}

void redirectSort(CallExpr &call, ManagedTypes &types) {
  auto *callee = dyn_cast<DeclRefExpr>(call.getCallee()->IgnoreParenImpCasts());
  if (!callee || call.getNumArgs() != 4) return;
  QualType array = call.getArg(0)->IgnoreParenCasts()->getType();
  if (!types.holdsReferences(array->isPointerType() ? array->getPointeeType() : array)) return;
  ASTContext &context = types.context();
  auto found = context.getTranslationUnitDecl()->lookup(&context.Idents.get("tenure_sort_"));
  if (auto *sort = found.find_first<FunctionDecl>()) return callee->setDecl(sort);
  report(context, call.getExprLoc(), "sorting references needs <tenure.h>");
}

}  // namespace tenure
