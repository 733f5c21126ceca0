// Refuses the expressions that would put a reference where the collector cannot see it.

#include "clang/AST/DeclTemplate.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/Builtins.h"
#include "clang/Basic/SourceManager.h"
#include "clang_attr/declarations.h"
#include "clang_attr/plugin/allocators.h"
#include "clang_attr/plugin/checks.h"
#include "clang_attr/plugin/conversions.h"
#include "clang_attr/plugin/kept_this.h"
#include "clang_attr/plugin/sorting.h"
#include "clang_attr/plugin/struct_passing.h"
#include "clang_attr/plugin/word_types.h"
#include "collector/managed_names.h"

namespace tenure {
namespace {

using namespace clang;

bool isLeaf(const FunctionDecl &function) {
  return llvm::any_of(attributesOf(function),
                      [](const IrAttribute &each) { return each.key == kLeafAttribute; });
}

bool mayCollect(const FunctionDecl &function) {
  return !isLeaf(function) && (llvm::is_contained<StringRef>(
                                   {"tenure_alloc_", "tenure_clone", "tenure_collect", "tenure_new",
                                    "tenure_new_ephemeron", "tenure_new_fixed", "tenure_new_like",
                                    "tenure_new_weak", "tenure_resize", "tenure_run_finalizers",
                                    "tenure_safepoint", "tenure_suspend", "tenure_write_snapshot"},
                                   nameOf(&function)) ||
                               llvm::any_of(attributesOf(function), [](const IrAttribute &each) {
                                 return each.isCollector;
                               }));
}

// clang casts the operands of a __sync builtin on a reference just so, and the passes undo that.
bool isIntegerSync(const Expr &expression) {
  const auto *call = dyn_cast<CallExpr>(expression.IgnoreParenImpCasts());
  return call && nameOf(call->getDirectCallee()).starts_with("__sync_") &&
         call->getNumArgs() != 0 && call->getArg(0)->getType()->isPointerType() &&
         call->getArg(0)->getType()->getPointeeType()->isIntegerType();
}

bool isAddressOfObject(const Expr &expression) {
  return expression.getType()->isIntegerType() &&
         isManagedReference(expression.IgnoreParenCasts()->getType());
}

// A container that has its values in nodes keeps them as bytes, but constructs them through this.
bool constructsInContainer(const FunctionDecl &function) {
  const auto *traits = dyn_cast<CXXRecordDecl>(function.getParent());
  if (!traits || !traits->isInStdNamespace() || traits->getName() != "allocator_traits" ||
      nameOf(&function) != "construct" || function.getNumParams() < 2) {
    return false;
  }
  const auto *allocator = function.getParamDecl(0)->getType()->getPointeeCXXRecordDecl();
  return !allocator || allocator->getQualifiedNameAsString() != "tenure::Allocator";
}

class Checker : public DynamicRecursiveASTVisitor {
 public:
  Checker(const FunctionDecl *function, ManagedTypes &types)
      : function_(function),
        types_(types),
        context_(types.context()),
        isLeaf_(function && isLeaf(*function)),
        conversions_(types) {
    ShouldWalkTypesOfTypeLocs = false;
  }

  void check(Stmt *root) {
    conversions_.addRoot(root);
    TraverseStmt(root);
  }

  SourceLocation firstUse() const { return firstUse_; }

  void noteType(QualType type, SourceLocation location) {
    bool holds = types_.holdsWords(type) || types_.holdsReferences(type);
    if (firstUse_.isInvalid() && holds) firstUse_ = location;
  }

  void blame(SourceLocation usersLine, llvm::DenseSet<SourceLocation> &refusedLines) {
    usersLine_ = usersLine;
    refusedLines_ = &refusedLines;
  }

  void refuseUntraced(SourceLocation location, QualType type) {
    if (usersLine_.isValid() && !refusedLines_->insert(usersLine_).second) return;
    // clang forgets which line has asked for a constexpr function.
    if (usersLine_.isInvalid() && refusedLines_ && !refusedLines_->empty() &&
        context_.getSourceManager().isInSystemHeader(location)) {
      return;
    }
    report(
        context_, usersLine_.isValid() ? usersLine_ : location,
        "%0 holds references, and the collector does not see this memory; get it from TENURE_NEW "
        "or TENURE_NEW_BLOCK rather than malloc, alloca or new%select{|, and give a standard "
        "container tenure::Allocator}1")
        << type << context_.getLangOpts().CPlusPlus;
    if (usersLine_.isValid()) {
      note(context_, location, "the library puts it there in %0") << function_;
    } else if (function_ && function_->getPointOfInstantiation().isValid()) {
      note(context_, function_->getPointOfInstantiation(), "%0 is instantiated here") << function_;
    }
  }

  // None of these runs as part of the function.
  bool TraverseDecl(Decl *decl) override {
    auto *variable = dyn_cast_or_null<VarDecl>(decl);
    if (!variable || variable->isInvalidDecl()) return true;
    if (variable->hasLocalStorage()) {
      noteType(variable->getType(), variable->getLocation());
    } else if (!context_.getLangOpts().CPlusPlus) {
      return true;
    }
    return TraverseStmt(variable->getInit());
  }

  bool TraverseUnaryExprOrTypeTraitExpr(UnaryExprOrTypeTraitExpr *) override { return true; }

  bool TraverseLambdaExpr(LambdaExpr *lambda) override {
    noteType(lambda->getType(), lambda->getBeginLoc());
    choosePassing(lambda->getType(), types_);
    return llvm::all_of(lambda->capture_inits(),
                        [&](Expr *capture) { return TraverseStmt(capture); });
  }

  bool VisitExpr(Expr *expression) override {
    // A member of a union may be a reference under another name.
    if (const auto *member = dyn_cast<MemberExpr>(expression)) {
      QualType owner = member->getBase()->getType();
      types_.holdsWords(member->isArrow() ? owner->getPointeeType() : owner);
    } else if (expression->getType()->isPointerType()) {
      types_.holdsWords(expression->getType()->getPointeeType());
    }
    if (expression->isPRValue()) {
      choosePassing(expression->getType(), types_);
      noteType(expression->getType(), expression->getExprLoc());
    } else if (firstUse_.isInvalid() && isInManagedMemory(expression->getType())) {
      firstUse_ = expression->getExprLoc();
    }
    return true;
  }

  bool VisitCallExpr(CallExpr *call) override {
    const FunctionDecl *callee = call->getDirectCallee();
    StringRef name = nameOf(callee);
    if (isLeaf_ && callee && mayCollect(*callee)) {
      report(context_, call->getExprLoc(),
             "%0 is marked as a leaf, but this may collect; remove the mark")
          << function_;
    }
    if (name == "tenure_pin_" || name == "tenure_scoped_pin_" ||
        (name == "tenure_pin" && callee->hasAttr<EnableIfAttr>())) {
      checkPin(*call);
    }
    if (name.starts_with("__sync_") && name.contains("_and_") && !name.contains("_and_swap") &&
        !name.contains("_and_set") && call->getNumArgs() != 0) {
      checkAtomic(*call, call->getArg(0)->getType()->getPointeeType(), false);
    }
    conversions_.check(*call);
    if (name == "qsort") redirectSort(*call, types_);
    if (name == "pointerWords_") statePointerWords(*call, types_);
    if (isIntegerSync(*call)) {
      for (const Expr *argument : call->arguments()) {
        if (isAddressOfObject(*argument)) refuseIntegerAtomic(*argument);
      }
    }
    if (!name.starts_with("__builtin_") && !name.starts_with("__sync_")) checkVariadic(*call);
    return true;
  }

  bool VisitVAArgExpr(VAArgExpr *argument) override {
    checkVariableArgument(*argument);
    return true;
  }

  bool VisitCastExpr(CastExpr *cast) override {
    const Expr &operand = *cast->getSubExpr();
    QualType from = operand.getType(), to = cast->getType();
    if (cast->getCastKind() == CK_IntegralToPointer && isManagedReference(to) &&
        isIntegerSync(operand)) {
      refuseIntegerAtomic(*cast);
    }
    if (cast->getCastKind() == CK_LValueToRValue || conversions_.check(*cast) ||
        !to->isPointerType() || !from->isPointerType()) {
      return true;
    }
    QualType before = from->getPointeeType(), after = to->getPointeeType();
    if (isManagedReference(before) && after->isScalarType() && !after->isCharType() &&
        !isManagedReference(after)) {
      report(context_, cast->getExprLoc(),
             "this cast hides a reference from the collector, as a value of type %0; access it as "
             "a TENURE_REF")
          << after.getUnqualifiedType() << cast->getSourceRange();
    } else if (types_.holdsReferences(after) && !types_.holdsReferences(before) &&
               allocatesUntraced(operand)) {
      refuseUntraced(cast->getExprLoc(), after);
    } else if (!types_.holdsReferences(before) && types_.holdsWords(after) &&
               allocatesBytes(operand, types_)) {
      // No check at a store could tell such a word from a number.
      report(context_, cast->getExprLoc(),
             "%0 may hold references, and the collector does not see them in memory that is "
             "allocated by its size; get it from TENURE_NEW or TENURE_NEW_BLOCK, or, if this "
             "memory is traced, put the call's result in a variable first")
          << after.getUnqualifiedType();
    }
    return true;
  }

  // Constructing a value where its own type already is, as std::optional does, hides nothing.
  bool VisitCXXNewExpr(CXXNewExpr *allocation) override {
    QualType place =
        allocation->getNumPlacementArgs() == 1
            ? allocation->getPlacementArg(0)->IgnoreParenCasts()->getType()->getPointeeType()
            : QualType();
    if (types_.holdsReferences(allocation->getAllocatedType()) && !types_.holdsReferences(place) &&
        !isInStandardConstruction()) {
      refuseUntraced(allocation->getExprLoc(), allocation->getAllocatedType());
    }
    return true;
  }

  bool VisitCompoundLiteralExpr(CompoundLiteralExpr *literal) override {
    if (literal->isFileScope()) checkUnnamedGlobal(*literal);
    return true;
  }

  bool VisitMaterializeTemporaryExpr(MaterializeTemporaryExpr *temporary) override {
    if (temporary->getStorageDuration() >= SD_Thread) checkUnnamedGlobal(*temporary);
    return true;
  }

  bool VisitAtomicExpr(AtomicExpr *atomic) override {
    StringRef name = atomic->getOpAsString();
    bool isTyped = name.ends_with("_n") || (name.starts_with("__c11_") && !name.contains("fetch"));
    checkAtomic(*atomic, atomic->getValueType(), isTyped);
    return true;
  }

  bool VisitUnaryOperator(UnaryOperator *update) override {
    QualType type = update->getSubExpr()->getType();
    if (update->isIncrementDecrementOp() && type->isAtomicType()) checkAtomic(*update, type, false);
    return true;
  }

  bool VisitCompoundAssignOperator(CompoundAssignOperator *update) override {
    QualType type = update->getLHS()->getType();
    if (type->isAtomicType()) checkAtomic(*update, type, false);
    return true;
  }

  bool VisitImplicitCastExpr(ImplicitCastExpr *cast) override {
    if (cast->getCastKind() == CK_AtomicToNonAtomic) checkAtomic(*cast, cast->getType(), true);
    if (cast->getCastKind() == CK_NonAtomicToAtomic)
      checkAtomic(*cast, cast->getSubExpr()->getType(), true);
    return true;
  }

 private:
  // Only a variable can be given another type than clang's, which is that of its initializer.
  void checkUnnamedGlobal(const Expr &storage) {
    noteType(storage.getType(), storage.getExprLoc());
    if (!types_.holdsUnionOfReferences(storage.getType())) return;
    report(context_, storage.getExprLoc(),
           "the collector may not see the references in this union; make it a named variable");
  }

  void refuseIntegerAtomic(const Expr &cast) {
    report(
        context_, cast.getExprLoc(),
        "this cast makes an atomic operation on an integer look like one on a reference; give the "
        "slot a TENURE_REF type, or keep the integer in a variable");
  }

  // These take a pointer to the type, and hide it only on the way to `new`.
  bool isInStandardConstruction() const {
    return function_ && function_->isInStdNamespace() &&
           llvm::is_contained<StringRef>({"construct_at", "_Construct", "make_exception_ptr"},
                                         nameOf(function_));
  }

  void checkPin(const CallExpr &call) {
    const Expr *reference = call.getArg(call.getNumArgs() - 1);
    QualType pinned = reference->IgnoreParenImpCasts()->getType();
    if (!pinned->isPointerType() && !pinned->isArrayType()) return;
    if (!types_.holdsReferences(QualType(pinned->getPointeeOrArrayElementType(), 0))) return;
    report(context_, reference->getExprLoc(),
           "a pin would expose the references that this points to; pin a member that holds none");
  }

  void checkVariadic(CallExpr &call) {
    for (unsigned index = firstVariableArgument(call); index < call.getNumArgs(); ++index)
      checkVariableArgument(*call.getArg(index));
    conversions_.convertVariableArguments(call);
  }

  void checkAtomic(const Expr &access, QualType type, bool isTyped) {
    if (!types_.holdsReferences(type) ||
        (isTyped && (isManagedReference(type) || wordTypeOf(type.getAtomicUnqualifiedType()))))
      return;
    report(
        context_, access.getExprLoc(),
        "this atomic operation would hide a reference; load, store, exchange or compare-exchange "
        "one reference, with <stdatomic.h> or the builtins whose names end in '_n'");
  }

  void checkVariableArgument(const Expr &argument) {
    QualType type = argument.getType();
    std::optional<WordType> word = wordTypeOf(type);
    if (isManagedReference(type) || !types_.holdsReferences(type) || (word && !word->isBoxed))
      return;
    report(context_, argument.getExprLoc(),
           "%0 holds references, so it cannot be passed through '...'; pass "
           "%select{its members|it unboxed}1, or a pointer to it")
        << type << word.has_value() << argument.getSourceRange();
  }

  const FunctionDecl *function_;  // Null outside one.
  ManagedTypes &types_;
  ASTContext &context_;
  bool isLeaf_;
  SourceLocation firstUse_;
  SourceLocation usersLine_;
  llvm::DenseSet<SourceLocation> *refusedLines_ = nullptr;
  ConversionChecker conversions_;
};

}  // namespace

SourceLocation checkBody(FunctionDecl &function, ManagedTypes &types, SourceLocation usersLine,
                         llvm::DenseSet<SourceLocation> &refusedLines) {
  Checker checker(&function, types);
  checker.blame(usersLine, refusedLines);
  checker.noteType(function.getReturnType(), function.getBeginLoc());
  for (const ParmVarDecl *parameter : function.parameters()) {
    checker.noteType(parameter->getType(), parameter->getLocation());
  }
  if (auto *constructor = dyn_cast<CXXConstructorDecl>(&function)) {
    for (CXXCtorInitializer *initializer : constructor->inits())
      checker.check(initializer->getInit());
  }
  checker.check(function.getBody());
  checkMake(function);
  if (constructsInContainer(function)) {
    QualType value = function.getParamDecl(1)->getType()->getPointeeType();
    if (types.holdsReferences(value)) checker.refuseUntraced(function.getLocation(), value);
  }
  return checker.firstUse();
}

bool checkInitializer(VarDecl &variable, ManagedTypes &types) {
  Checker checker(nullptr, types);
  checker.check(variable.getInit());
  return checker.firstUse().isValid();
}

}  // namespace tenure
