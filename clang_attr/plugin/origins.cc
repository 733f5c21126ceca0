#include "clang_attr/plugin/origins.h"

#include "clang/AST/ExprCXX.h"
#include "clang_attr/declarations.h"
#include "clang_attr/plugin/conversions.h"

namespace tenure {
namespace {

using namespace clang;

// The expressions whose addresses this one passes on, or else itself.
void findOrigins(const Expr *address, SmallVectorImpl<const Expr *> &origins) {
  for (;;) {
    address = address->IgnoreParens();
    const Expr *inner = nullptr;
    if (isInManagedMemory(address->isGLValue() ? address->getType()
                                               : address->getType()->getPointeeType())) {
      return origins.push_back(address);
    }
    if (const auto *choice = dyn_cast<AbstractConditionalOperator>(address)) {
      findOrigins(choice->getTrueExpr(), origins);
      inner = choice->getFalseExpr();
    } else if (const auto *opaque = dyn_cast<OpaqueValueExpr>(address)) {
      inner = opaque->getSourceExpr();
    } else if (const auto *cast = dyn_cast<CastExpr>(address)) {
      if (!llvm::is_contained(
              {CK_LValueToRValue, CK_IntegralToPointer, CK_NullToPointer, CK_UserDefinedConversion},
              cast->getCastKind())) {
        inner = cast->getSubExpr();
      }
    } else if (const auto *unary = dyn_cast<UnaryOperator>(address)) {
      if (unary->getOpcode() == UO_AddrOf || unary->getOpcode() == UO_Deref)
        inner = unary->getSubExpr();
    } else if (const auto *binary = dyn_cast<BinaryOperator>(address)) {
      bool isLeft = binary->isAdditiveOp() && binary->getLHS()->getType()->isPointerType();
      if (binary->isAdditiveOp() || binary->isCommaOp())
        inner = isLeft ? binary->getLHS() : binary->getRHS();
    } else if (const auto *element = dyn_cast<ArraySubscriptExpr>(address)) {
      inner = element->getBase();
    } else if (const auto *member = dyn_cast<MemberExpr>(address)) {
      if (!member->getMemberDecl()->getType()->isReferenceType()) inner = member->getBase();
    }
    if (!inner) return origins.push_back(address);
    address = inner;
  }
}

SmallVector<const Expr *, 2> originsOf(const Expr &address) {
  SmallVector<const Expr *, 2> origins;
  findOrigins(&address, origins);
  return origins;
}

bool isObject(const Expr *origin) {
  const auto *call = dyn_cast<CallExpr>(origin);
  return isInManagedMemory(origin->isGLValue() ? origin->getType()
                                               : origin->getType()->getPointeeType()) ||
         (call && mayGiveObject(*call));
}

bool isRoot(const Expr *origin) {
  if (const auto *name = dyn_cast<DeclRefExpr>(origin))
    return !name->getDecl()->getType()->isReferenceType();
  if (const auto *cast = dyn_cast<CastExpr>(origin)) {
    return cast->getCastKind() == CK_NullToPointer ||
           (cast->getCastKind() == CK_IntegralToPointer &&
            cast->getSubExpr()->IgnoreParenCasts()->getType()->isIntegerType());
  }
  const auto *call = dyn_cast<CallExpr>(origin);
  return isa<StringLiteral, PredefinedExpr, CompoundLiteralExpr, MaterializeTemporaryExpr>(
             origin) ||
         (call && llvm::is_contained<StringRef>({"tenure_alloc_block_", "tenure_fixed_address",
                                                 "tenure_pin", "tenure_pin_", "tenure_raw_"},
                                                nameOf(call->getDirectCallee())));
}

}  // namespace

bool mayBeObject(const Expr &pointer) {
  return pointer.getType()->isPointerType() && llvm::any_of(originsOf(pointer), isObject);
}

bool mayLieInObject(const Expr &lvalue) { return llvm::any_of(originsOf(lvalue), isObject); }

bool mayGiveObject(const CallExpr &call) {
  LibraryFunction facts = libraryFunctionOf(call.getDirectCallee());
  if (facts.kind != LibraryFunction::kReturnsArgument) return false;
  if (facts.cursor && *facts.cursor < call.getNumArgs() &&
      isReferenceCursor(*call.getArg(*facts.cursor))) {
    return true;
  }
  return facts.returned < call.getNumArgs() && mayBeObject(*call.getArg(facts.returned));
}

bool leadsToRootOrObject(const Expr &pointer) {
  return llvm::all_of(originsOf(pointer),
                      [](const Expr *origin) { return isObject(origin) || isRoot(origin); });
}

bool isReferenceCursor(const Expr &cursor) {
  const auto *address = dyn_cast<UnaryOperator>(cursor.IgnoreParenCasts());
  const auto *name = address && address->getOpcode() == UO_AddrOf
                         ? dyn_cast<DeclRefExpr>(address->getSubExpr()->IgnoreParens())
                         : nullptr;
  const auto *variable = name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
  return variable && variable->hasLocalStorage() && !name->refersToEnclosingVariableOrCapture() &&
         variable->getType()->isPointerType() && isManagedReference(variable->getType());
}

}  // namespace tenure
