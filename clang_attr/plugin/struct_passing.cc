#include "clang_attr/plugin/struct_passing.h"

#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/Basic/TargetInfo.h"
#include "clang_attr/declarations.h"
#include "collector/managed_names.h"
#include "transforms/target/target.h"

namespace tenure {
namespace {

using namespace clang;

bool passesInMemory(const ManagedTypes &types) {
  return passesStructsAsIntegers(types.context().getTargetInfo().getTriple());
}

bool isStructOfReferences(QualType type, ManagedTypes &types) {
  return type->isRecordType() && types.holdsReferences(type);
}

struct TailCalls : DynamicRecursiveASTVisitor {
  explicit TailCalls(ManagedTypes &types) : types(types) {}

  bool VisitAttributedStmt(AttributedStmt *statement) override {
    const auto *exit = dyn_cast<ReturnStmt>(statement->getSubStmt());
    const auto *call = exit && exit->getRetValue()
                           ? dyn_cast<CallExpr>(exit->getRetValue()->IgnoreParenImpCasts())
                           : nullptr;
    if (!call || !hasSpecificAttr<MustTailAttr>(statement->getAttrs())) return true;
    for (const Expr *argument : call->arguments()) {
      if (!argument->isPRValue() || !isStructOfReferences(argument->getType(), types)) continue;
      report(types.context(), argument->getExprLoc(),
             "on this target %0 is passed in the caller's frame, which a tail call gives up; pass "
             "its members")
          << argument->getType();
    }
    return true;
  }

  ManagedTypes &types;
};

}  // namespace

void choosePassing(QualType type, ManagedTypes &types) {
  if (!passesInMemory(types) || type->isDependentType()) return;
  RecordDecl *record = type->getAsRecordDecl();
  if (record && record->isCompleteDefinition() && !record->isInvalidDecl() &&
      types.holdsReferences(*record)) {
    record->setArgPassingRestrictions(RecordArgPassingKind::CannotPassInRegs);
  }
}

bool passesStructInMemory(const FunctionDecl &function, ManagedTypes &types) {
  auto isStruct = [&](const ParmVarDecl *each) {
    return isStructOfReferences(each->getType(), types);
  };
  return passesInMemory(types) && (llvm::any_of(function.parameters(), isStruct) ||
                                   isStructOfReferences(function.getReturnType(), types));
}

void checkPassing(const FunctionDecl &function, ManagedTypes &types) {
  if (!passesInMemory(types)) return;
  if (function.doesThisDeclarationHaveABody()) TailCalls(types).TraverseStmt(function.getBody());
  choosePassing(function.getReturnType(), types);
  for (const ParmVarDecl *each : function.parameters()) choosePassing(each->getType(), types);
  auto attributes = attributesOf(function);
  auto has = [&](StringRef key) {
    return llvm::any_of(attributes, [&](const IrAttribute &each) { return each.key == key; });
  };
  bool isManaged =
      function.doesThisDeclarationHaveABody() ||
      llvm::any_of(attributes, [](const IrAttribute &each) { return each.isCollector; });
  if ((has(kNativeAttribute) || (has(kLeafAttribute) && !isManaged)) &&
      passesStructInMemory(function, types)) {
    report(types.context(), function.getLocation(),
           "on this target native code cannot take or return a struct that holds references; pass "
           "its members%select{|, or add TENURE_GC if this leaf is managed}0")
        << !has(kNativeAttribute);
  }
}

}  // namespace tenure
