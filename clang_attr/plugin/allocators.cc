#include "clang_attr/plugin/allocators.h"

#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/Basic/SourceManager.h"
#include "clang_attr/declarations.h"

namespace tenure {
namespace {

using namespace clang;

bool hasSizeOf(const Stmt *statement) {
  if (const auto *trait = dyn_cast_or_null<UnaryExprOrTypeTraitExpr>(statement))
    return trait->getKind() == UETT_SizeOf;
  return statement && llvm::any_of(statement->children(), hasSizeOf);
}

// What a function and its nearest callees allocate from Tenure.
struct Layouts : DynamicRecursiveASTVisitor {
  explicit Layouts(ManagedTypes &types) : types(types) {}

  void search(const FunctionDecl *function) {
    constexpr size_t kMaxFunctions = 32;
    if (function && function->hasBody() && seen.size() < kMaxFunctions &&
        seen.insert(function->getCanonicalDecl()).second) {
      TraverseStmt(function->getBody());
    }
  }

  bool VisitCallExpr(CallExpr *call) override {
    hasTraced |= nameOf(call->getDirectCallee()).starts_with("tenure_new");
    search(call->getDirectCallee());
    return true;
  }

  bool VisitVarDecl(VarDecl *variable) override {
    if (variable->getIdentifier() && variable->getName().starts_with("tenure_") &&
        variable->getName().ends_with("_layout_")) {
      (types.holdsReferences(variable->getType()->getPointeeType()) ? hasTraced : hasPlain) = true;
    }
    return true;
  }

  ManagedTypes &types;
  llvm::SmallPtrSet<const FunctionDecl *, 8> seen;
  bool hasTraced = false;
  bool hasPlain = false;
};

}  // namespace

bool allocatesUntraced(const Expr &expression) {
  const auto *call = dyn_cast<CallExpr>(expression.IgnoreParenCasts());
  const FunctionDecl *callee = call ? call->getDirectCallee() : nullptr;
  StringRef name = nameOf(callee);
  name.consume_front("__builtin_");
  return (name.starts_with("alloca") && callee->getBuiltinID() != 0) ||
         (callee && callee->isReplaceableGlobalAllocationFunction()) ||
         llvm::is_contained<StringRef>({"aligned_alloc", "calloc", "malloc", "memalign", "mmap",
                                        "operator_new", "realloc", "reallocarray", "valloc"},
                                       name);
}

bool allocatesBytes(const Expr &expression, ManagedTypes &types) {
  const auto *call = dyn_cast<CallExpr>(expression.IgnoreParenCasts());
  const FunctionDecl *callee = call ? call->getDirectCallee() : nullptr;
  if (!callee || callee->getBuiltinID() != 0 || nameOf(callee).starts_with("tenure_") ||
      types.context().getSourceManager().isInSystemHeader(callee->getLocation()) ||
      !hasSizeOf(call)) {
    return false;
  }
  Layouts layouts(types);
  layouts.search(callee);
  return !layouts.hasTraced && (layouts.hasPlain || !isManagedReference(call->getType()));
}

}  // namespace tenure
