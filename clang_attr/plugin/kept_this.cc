#include "clang_attr/plugin/kept_this.h"

#include <algorithm>

#include "clang/AST/DeclCXX.h"
#include "clang/AST/ExprCXX.h"
#include "clang_attr/declarations.h"
#include "collector/word_size.h"

namespace tenure {
namespace {

using namespace clang;

constexpr uint64_t kLastWord = 63;

// An aggregate's pointers are the caller's arguments, unless code that has `this` sets them.
uint64_t pointerWordsOf(QualType type, uint64_t offset, bool isSetByCode, ManagedTypes &types) {
  if (type->isPointerType() || type->isReferenceType()) {
    bool counts = isSetByCode && !isManagedReference(type);
    return counts ? uint64_t{1} << std::min(offset / kWordSize, kLastWord) : 0;
  }
  uint64_t words = 0;
  if (const ConstantArrayType *array = types.context().getAsConstantArrayType(type)) {
    QualType element = array->getElementType();
    for (uint64_t index = 0; index < array->getZExtSize() && !(words >> kLastWord); ++index) {
      words |= pointerWordsOf(element, offset + index * types.sizeOf(element), isSetByCode, types);
      if (words == 0) break;
    }
    return words;
  }
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  record = record ? record->getDefinition() : nullptr;
  if (!record || record->isInvalidDecl() || record->isDependentType()) return 0;
  isSetByCode |= record->hasUserDeclaredConstructor() || record->hasInClassInitializer();
  for (const ManagedTypes::Member &member : types.membersOf(*record)) {
    words |= pointerWordsOf(member.type, offset + member.offset, isSetByCode, types);
  }
  return words;
}

bool isTenures(const FunctionDecl &function) {
  const auto *home = dyn_cast<NamespaceDecl>(function.getDeclContext());
  return home && home->getName() == "tenure";
}

void forEachIn(const Stmt *statement, llvm::function_ref<void(const Stmt &)> visit) {
  if (!statement) return;
  visit(*statement);
  for (const Stmt *child : statement->children()) forEachIn(child, visit);
}

// The global that `statement` assigns to, or to a part of; or null.
const VarDecl *assignedGlobal(const Stmt &statement) {
  const auto *assignment = dyn_cast<BinaryOperator>(&statement);
  if (!assignment || assignment->getOpcode() != BO_Assign) return nullptr;
  for (const Expr *place = assignment->getLHS();;) {
    place = place->IgnoreParenImpCasts();
    if (const auto *element = dyn_cast<ArraySubscriptExpr>(place)) {
      place = element->getBase();
    } else if (const auto *member = dyn_cast<MemberExpr>(place)) {
      place = member->getBase();
    } else {
      const auto *name = dyn_cast<DeclRefExpr>(place);
      const auto *variable = name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
      return variable && variable->hasGlobalStorage() ? variable : nullptr;
    }
  }
}

// One that assigns to the global twice may only lend it `this`.
void checkConstructor(const CXXConstructorDecl &constructor, const FunctionDecl &make) {
  const auto *body = dyn_cast_or_null<CompoundStmt>(constructor.getBody());
  if (!body) return;
  for (const Stmt *statement : body->body()) {
    const VarDecl *global = assignedGlobal(*statement);
    if (!global) continue;
    const Expr *value = cast<BinaryOperator>(statement)->getRHS();
    if (!value->getType()->isPointerType() || !isa<CXXThisExpr>(value->IgnoreParenCasts()))
      continue;
    int assignments = 0;
    forEachIn(body, [&](const Stmt &each) { assignments += assignedGlobal(each) == global; });
    if (assignments != 1) continue;
    report(make.getASTContext(), value->getExprLoc(),
           "this constructor keeps 'this', and tenure::make moves the object; store the reference "
           "that make returns");
    note(make.getASTContext(), make.getPointOfInstantiation(), "the object is made here");
  }
}

}  // namespace

void checkMake(const FunctionDecl &function) {
  if (!function.getIdentifier() || function.getName() != "make" || !isTenures(function)) return;
  forEachIn(function.getBody(), [&](const Stmt &each) {
    if (const auto *construction = dyn_cast<CXXConstructExpr>(&each))
      checkConstructor(*construction->getConstructor(), function);
  });
}

void statePointerWords(CallExpr &call, ManagedTypes &types) {
  if (!isTenures(*call.getDirectCallee()) || call.getNumArgs() != 2) return;
  ASTContext &context = types.context();
  uint64_t words = pointerWordsOf(call.getArg(0)->getType()->getPointeeType(), 0, false, types);
  call.setArg(1, IntegerLiteral::Create(context, llvm::APInt(64, words), context.UnsignedLongTy,
                                        call.getExprLoc()));
}

}  // namespace tenure
