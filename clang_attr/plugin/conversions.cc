#include "clang_attr/plugin/conversions.h"

#include "clang/AST/ExprCXX.h"
#include "clang/AST/TypeLoc.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "clang_attr/declarations.h"
#include "clang_attr/plugin/origins.h"
#include "clang_attr/plugin/word_types.h"
#include "collector/managed_names.h"

namespace tenure {
namespace {

using namespace clang;

// What a pointer points to, or the type of an lvalue.
QualType targetOf(const Expr &expression) {
  return expression.isGLValue() ? expression.getType() : expression.getType()->getPointeeType();
}

const FunctionProtoType *prototypeOf(const CallExpr &call) {
  QualType type = call.getDirectCallee() ? call.getDirectCallee()->getType()
                                         : call.getCallee()->getType()->getPointeeType();
  return type.isNull() ? nullptr : type->getAs<FunctionProtoType>();
}

// Whether `user` passes on the address that `raw` is, or that it has as an lvalue.
bool derivesFrom(const Expr &user, const Expr &raw) {
  if (const auto *cast = dyn_cast<CastExpr>(&user)) {
    return cast->getCastKind() != CK_LValueToRValue &&
           (user.isGLValue() || user.getType()->isPointerType()) &&
           !isInManagedMemory(targetOf(user));
  }
  if (const auto *binary = dyn_cast<BinaryOperator>(&user)) {
    return binary->isCommaOp() ? binary->getRHS() == &raw
                               : binary->isAdditiveOp() && user.getType()->isPointerType();
  }
  if (const auto *unary = dyn_cast<UnaryOperator>(&user))
    return llvm::is_contained({UO_Deref, UO_AddrOf, UO_Extension, UO_Plus}, unary->getOpcode());
  if (const auto *choice = dyn_cast<ConditionalOperator>(&user)) return choice->getCond() != &raw;
  if (const auto *member = dyn_cast<MemberExpr>(&user))
    return isa<FieldDecl>(member->getMemberDecl());
  // clang makes these for an argument that is a transparent union.
  if (const RecordDecl *record = user.getType()->getAsRecordDecl();
      record && record->hasAttr<TransparentUnionAttr>()) {
    const auto *list = dyn_cast<InitListExpr>(&user);
    const auto *literal = dyn_cast<CompoundLiteralExpr>(&user);
    if (list || literal) return (list ? list->getLBraceLoc() : literal->getLParenLoc()).isInvalid();
  }
  return isa<ParenExpr, FullExpr, ArraySubscriptExpr, BinaryConditionalOperator,
             GenericSelectionExpr>(user);
}

// Whether nothing is left of `raw` after `user`, which does not derive from it and is no call.
bool usesUp(const Stmt &user, const Expr &raw, const Stmt *grandparent) {
  if (const auto *binary = dyn_cast<BinaryOperator>(&user))
    return !binary->isAssignmentOp() || binary->getLHS() == &raw;
  if (const auto *block = dyn_cast<CompoundStmt>(&user))
    return !isa_and_present<StmtExpr>(grandparent) || block->body_back() != &raw;
  return isa<CastExpr, UnaryOperator, ConditionalOperator, AtomicExpr>(user) ||
         !isa<Expr, DeclStmt, ReturnStmt, CoreturnStmt, AsmStmt>(user);
}

// A std::string copies the text that it is made from.
bool copiesText(const Stmt &user) {
  const auto *made = dyn_cast<CXXConstructExpr>(&user);
  const CXXRecordDecl *type = made ? made->getConstructor()->getParent() : nullptr;
  return type && type->isInStdNamespace() && type->getName() == "basic_string";
}

bool showsReferences(const FunctionDecl &function) {
  return isManagedReference(function.getReturnType()) ||
         llvm::any_of(function.parameters(),
                      [](const ParmVarDecl *each) { return isManagedReference(each->getType()); });
}

const Decl *holderOf(const Stmt *user, const Expr &value) {
  if (const auto *assignment = dyn_cast_or_null<BinaryOperator>(user))
    return assignment->getLHS()->getReferencedDeclOfCallee();
  if (const auto *declarations = dyn_cast_or_null<DeclStmt>(user)) {
    for (const Decl *decl : declarations->decls()) {
      const auto *variable = dyn_cast<VarDecl>(decl);
      if (variable && variable->getInit() == &value) return variable;
    }
  }
  return nullptr;
}

}  // namespace

LibraryFunction libraryFunctionOf(const FunctionDecl *function) {
  const FunctionDecl *definition = function ? function->getDefinition() : nullptr;
  if (!function || isa<CXXMethodDecl>(function) ||
      (definition &&
       !function->getASTContext().getSourceManager().isInSystemHeader(definition->getLocation()))) {
    return {};
  }
  // clang's own copy of a builtin, for arguments in another address space, is written nowhere.
  if (function->getTypeSourceInfo() && showsReferences(*function)) return {};
  if (const auto *label = function->getAttr<AsmLabelAttr>())
    return libraryFunctionNamed(label->getLabel());
  // The C++ library has other functions of these names.
  bool isCs = function->isExternC() || function->getBuiltinID() != 0 || function->isImplicit();
  return isCs ? libraryFunctionNamed(nameOf(function)) : LibraryFunction();
}

bool isManagedCall(const CallExpr &call, ManagedTypes &types) {
  if (const FunctionDecl *callee = call.getDirectCallee()) {
    if (callee->getBuiltinID() != 0 || libraryFunctionOf(callee).kind != LibraryFunction::kUnknown)
      return false;
    for (const IrAttribute &each : attributesOf(*callee)) {
      if (each.isCollector || each.key == kNativeAttribute) return each.isCollector;
    }
  }
  const FunctionProtoType *prototype = prototypeOf(call);
  auto holds = [&](QualType type) { return types.holdsReferences(type); };
  return prototype &&
         (holds(prototype->getReturnType()) || llvm::any_of(prototype->param_types(), holds));
}

unsigned firstVariableArgument(const CallExpr &call) {
  const FunctionProtoType *prototype = prototypeOf(call);
  if (!prototype || !prototype->isVariadic()) return call.getNumArgs();
  return prototype->getNumParams() + isa<CXXOperatorCallExpr>(call);
}

const Stmt *ConversionChecker::parentOf(const Stmt &statement) {
  for (Stmt *root : std::exchange(roots_, {}))
    parents_ ? parents_->addStmt(root) : (void)parents_.emplace(root);
  return parents_ ? parents_->getParent(&statement) : nullptr;
}

bool ConversionChecker::isPlain(QualType type) {
  return !types_.holdsReferences(type) && !types_.holdsWords(type);
}

bool ConversionChecker::check(CastExpr &cast) {
  if (settled_.contains(&cast)) return true;
  const Expr &operand = *cast.getSubExpr();
  bool isPointerCast = cast.isPRValue() && operand.isPRValue() && cast.getType()->isPointerType() &&
                       operand.getType()->isPointerType();
  if (!isPointerCast && !(cast.isGLValue() && operand.isGLValue())) return false;
  QualType from = targetOf(operand), to = targetOf(cast);
  if (isInManagedMemory(from) == isInManagedMemory(to)) return false;
  // For an arm of `?:`, clang takes the two address spaces for one.
  if (isPointerCast && llvm::is_contained({CK_BitCast, CK_NoOp}, cast.getCastKind()))
    cast.setCastKind(CK_AddressSpaceConversion);
  if (isInManagedMemory(to)) return !checkToReference(cast, from, to);
  // The cast may be to `void *`, after one that has dropped the type.
  const Expr *typed = operand.IgnoreParenImpCasts();
  if (typed->getType()->isPointerType() && from->isVoidType())
    from = typed->getType()->getPointeeType();
  return !checkToRaw(cast, from);
}

bool ConversionChecker::checkToReference(const CastExpr &cast, QualType from, QualType to) {
  const Expr &raw = *cast.getSubExpr();
  if (from->isFunctionType()) {
    if (isa<ExplicitCastExpr>(cast) || llvm::cast<ImplicitCastExpr>(cast).isPartOfExplicitCast())
      return true;
    report(context_, raw.getExprLoc(),
           "a function is no object; if the reference is only to carry its address, add a cast")
        << raw.getSourceRange() << FixItHint::CreateInsertion(raw.getBeginLoc(), "(TenureRef)");
    return false;
  }
  if (leadsToRootOrObject(raw) ||
      (isPlain(from) && isPlain(to) && !(from->isVoidType() && to->isVoidType()))) {
    return true;
  }
  report(
      context_, raw.getExprLoc(),
      "a pointer to %0 cannot become %1, since the collector may not see references that are "
      "stored there; keep it as a reference throughout, or, if it leads to a variable, a block or "
      "plain data, cast it through uintptr_t")
      << from << (cast.isGLValue() ? context_.getPointerType(to) : cast.getType())
      << raw.getSourceRange();
  return false;
}

bool ConversionChecker::checkToRaw(const Expr &raw, QualType pointee) {
  const Expr *value = &raw;
  const Stmt *user = parentOf(raw);
  for (; isa_and_present<Expr>(user) && derivesFrom(*cast<Expr>(user), *value);
       user = parentOf(*value)) {
    value = cast<Expr>(user);
  }
  const auto *call = dyn_cast_or_null<CallExpr>(user);
  if (call && call->getCallee() != value && (value->isPRValue() || call->getBuiltinCallee()))
    return checkArgument(*call, *value, pointee);
  if (user && !call && (usesUp(*user, *value, parentOf(*user)) || copiesText(*user))) return true;
  if (settled_.insert(user ? user : value).second) refuseKeeping(raw, *value, user);
  return false;
}

void ConversionChecker::refuseKeeping(const Expr &raw, const Expr &kept, const Stmt *user) {
  if (isa_and_present<MemberExpr>(user)) {
    report(context_, user->getEndLoc(),
           "this member function cannot be called on an object in the heap; give it the parameter "
           "`this TENURE_STATIC T &self`, or call it on a copy from tenure::load");
  } else if (kept.isGLValue()) {
    report(
        context_, raw.getExprLoc(),
        "a C++ reference cannot bind to a value in the heap, which may move; copy the value with "
        "tenure::load or tenure::store")
        << raw.getSourceRange();
  } else if (const auto *call = dyn_cast<CallExpr>(&raw)) {
    report(context_, raw.getExprLoc(),
           "%0 gives a pointer into an object that may move; keep it in a TENURE_REF")
        << call->getDirectCallee();
  } else {
    report(
        context_, raw.getExprLoc(),
        "this %select{conversion|cast}0 hides a reference from the collector, which may move the "
        "object; keep the reference, or get a raw pointer with TENURE_PIN")
        << isa<ExplicitCastExpr>(raw) << raw.getSourceRange();
  }
  suggestReference(holderOf(user, kept));
}

void ConversionChecker::suggestReference(const Decl *holder) {
  const auto *declared = dyn_cast_or_null<DeclaratorDecl>(holder);
  const SourceManager &sources = context_.getSourceManager();
  if (!declared || !declared->getTypeSourceInfo() ||
      sources.isInSystemHeader(holder->getLocation()))
    return;
  auto pointer = declared->getTypeSourceInfo()->getTypeLoc().getAsAdjusted<PointerTypeLoc>();
  if (!pointer || pointer.getStarLoc().isMacroID()) return;
  // The edit would change the other declarators of a list too.
  const Decl *next = declared->getNextDeclInContext();
  CharSourceRange written =
      CharSourceRange::getCharRange(pointer.getBeginLoc(), pointer.getStarLoc());
  StringRef pointee = Lexer::getSourceText(written, sources, context_.getLangOpts()).rtrim();
  DiagnosticBuilder remedy = note(context_, declared->getLocation(), "make %0 a TENURE_REF");
  remedy << declared;
  if (pointee.empty() || pointee.contains(',') ||
      declared->getBeginLoc() != pointer.getBeginLoc() ||
      (next && next->getBeginLoc() == declared->getBeginLoc())) {
    return;
  }
  remedy << FixItHint::CreateReplacement({pointer.getBeginLoc(), pointer.getStarLoc()},
                                         ("TENURE_REF(" + pointee + ") ").str());
}

bool ConversionChecker::checkArgument(const CallExpr &call, const Expr &argument,
                                      QualType pointee) {
  const FunctionDecl *callee = call.getDirectCallee();
  LibraryFunction facts = libraryFunctionOf(callee);
  auto index = static_cast<unsigned>(llvm::find(call.arguments(), &argument) - call.arg_begin());
  // The other check of the call reports these.
  if ((facts.kind == LibraryFunction::kKeeps && index >= facts.firstKept) ||
      facts.kind == LibraryFunction::kFrees) {
    return false;
  }
  if (facts.isBulk || call.getBuiltinCallee() != 0 || index >= firstVariableArgument(call))
    return true;
  if (isManagedCall(call, types_)) {
    report(context_, argument.getExprLoc(),
           "a reference is passed to managed code as a raw pointer; make the parameter a "
           "TENURE_REF, or pass a pointer from TENURE_PIN")
        << argument.getSourceRange();
    if (callee && index < callee->getNumParams()) suggestReference(callee->getParamDecl(index));
    return false;
  }
  if (isPlain(pointee) || nameOf(callee) == "memcmp" || nameOf(callee) == "fwrite") return true;
  if (nameOf(callee).starts_with("qsort")) {
    report(context_, argument.getExprLoc(),
           "native code cannot move references inside the heap; use TENURE_SORT");
  } else {
    report(context_, argument.getExprLoc(),
           "%0 holds references, which native code must not touch; pass a member that holds none, "
           "a handle from tenure_new_handle, or a TenureRef if the function only passes it back")
        << pointee.getUnqualifiedType() << argument.getSourceRange();
  }
  return false;
}

void ConversionChecker::check(const CallExpr &call) {
  const FunctionDecl *callee = call.getDirectCallee();
  LibraryFunction facts = libraryFunctionOf(callee);
  if (facts.kind == LibraryFunction::kUnknown) return;
  auto arguments = llvm::drop_begin(call.arguments(), std::min(facts.firstKept, call.getNumArgs()));
  auto reference = llvm::find_if(arguments, [](const Expr *each) { return mayBeObject(*each); });
  bool hasReference = reference != arguments.end();
  if (facts.cursor && *facts.cursor < call.getNumArgs()) {
    const Expr &cursor = *call.getArg(*facts.cursor);
    checkCursor(call, cursor, mayBeObject(*call.getArg(0)));
    if (isReferenceCursor(cursor) && facts.kind == LibraryFunction::kReturnsArgument)
      checkToRaw(call, call.getType()->getPointeeType());
  }
  if (!hasReference) return;
  if (facts.kind == LibraryFunction::kFrees) {
    report(context_, call.getExprLoc(),
           "%0 cannot take a reference, since the collector frees objects; use TENURE_RESIZE, or "
           "TENURE_FREE if the memory may be from malloc")
        << callee;
  } else if (nameOf(callee) == "strtok") {
    report(
        context_, call.getExprLoc(),
        "'strtok' keeps a pointer into an object that may move; use tenure_strtok, in every call");
  } else if (facts.kind == LibraryFunction::kKeeps) {
    report(
        context_, (*reference)->getExprLoc(),
        "%0 keeps this pointer, where the collector cannot see it; pass "
        "TENURE_COUNTED_PIN(...) or a handle from tenure_new_handle, and release that afterwards")
        << callee;
  } else if (facts.kind == LibraryFunction::kReturnsArgument && !facts.cursor &&
             call.getType()->isPointerType() && !isManagedReference(call.getType()) &&
             mayGiveObject(call)) {
    checkToRaw(call, call.getType()->getPointeeType());
  }
}

// The callee may read a reference to plain data as a raw pointer, and keep it. An ambiguous word
// becomes a reference, so that it is pinned.
void ConversionChecker::convertVariableArguments(CallExpr &call) {
  if (call.getBuiltinCallee() != 0) return;
  for (unsigned index = firstVariableArgument(call); index < call.getNumArgs(); ++index) {
    Expr *argument = call.getArg(index);
    auto convert = [&](QualType target, CastKind kind) {
      auto *cast = ImplicitCastExpr::Create(context_, context_.getPointerType(target), kind,
                                            argument, nullptr, VK_PRValue, {});
      settled_.insert(cast);
      call.setArg(index, cast);
    };
    QualType type = argument->getType();
    if (type->isPointerType() && isManagedReference(type) && isPlain(type->getPointeeType())) {
      convert(context_.VoidTy, CK_AddressSpaceConversion);
    } else if (std::optional<WordType> word = wordTypeOf(argument->IgnoreImpCasts()->getType());
               word && !word->isBoxed && type->isIntegerType()) {
      convert(context_.getAddrSpaceQualType(context_.VoidTy,
                                            getLangASFromTargetAS(kReferenceAddressSpace)),
              CK_IntegralToPointer);
    }
  }
}

void ConversionChecker::checkCursor(const CallExpr &call, const Expr &cursor, bool hasReference) {
  if (isReferenceCursor(cursor)) {
    for (const Expr *each = &cursor; const auto *cast = dyn_cast<CastExpr>(each->IgnoreParens());
         each = cast->getSubExpr()) {
      settled_.insert(cast);
    }
  } else if (hasReference && !cursor.IgnoreParenCasts()->isNullPointerConstant(
                                 context_, Expr::NPC_NeverValueDependent)) {
    report(context_, cursor.getExprLoc(),
           "%0 leaves a pointer into an object here; make this a local of a TENURE_REF type, and "
           "pass `(char **)&variable`")
        << call.getDirectCallee() << cursor.getSourceRange();
  }
}

}  // namespace tenure
