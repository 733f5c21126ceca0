#include "clang_attr/plugin/sorting.h"

#include "clang_attr/declarations.h"

namespace tenure {

using namespace clang;

void redirectSort(CallExpr &call, ManagedTypes &types) {
  auto *callee = dyn_cast<DeclRefExpr>(call.getCallee()->IgnoreParenImpCasts());
  if (!callee || call.getNumArgs() != 4) return;
  QualType array = call.getArg(0)->IgnoreParenCasts()->getType();
  QualType element = array->isPointerType() ? array->getPointeeType() : array;
  if (!types.holdsReferences(element) || isInManagedMemory(element)) return;
  ASTContext &context = types.context();
  auto found = context.getTranslationUnitDecl()->lookup(&context.Idents.get("tenure_sort_"));
  if (auto *sort = found.find_first<FunctionDecl>()) return callee->setDecl(sort);
  report(context, call.getExprLoc(), "sorting references needs <tenure.h>");
}

}  // namespace tenure
