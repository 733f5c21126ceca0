// The flows of operators, initializers and casts.

#include "clang/AST/RecordLayout.h"
#include "clang_attr/plugin/flows/walker.h"
#include "clang_attr/plugin/origins.h"

namespace tenure {
namespace {

using namespace clang;

// Whether a raw pointer is certain to be of new memory, which holds nothing yet.
bool isNewMemory(const Expr &pointer) {
  const auto *call = dyn_cast<CallExpr>(pointer.IgnoreParenCasts());
  const FunctionDecl *callee = call ? call->getDirectCallee() : nullptr;
  return callee && callee->getIdentifier() &&
         llvm::is_contained<StringRef>(
             {"calloc", "malloc", "tenure_alloc_block_", "tenure_pin_", "tenure_scoped_pin_"},
             callee->getName());
}

}  // namespace

const Expr *FlowWalker::unwrap(const Expr *expression) {
  for (;;) {
    expression = expression->IgnoreParens();
    const Expr *inner = nullptr;
    if (const auto *full = dyn_cast<FullExpr>(expression)) inner = full->getSubExpr();
    if (const auto *argument = dyn_cast<CXXDefaultArgExpr>(expression)) inner = argument->getExpr();
    if (const auto *member = dyn_cast<CXXDefaultInitExpr>(expression)) inner = member->getExpr();
    if (const auto *bound = dyn_cast<CXXBindTemporaryExpr>(expression)) inner = bound->getSubExpr();
    if (!inner) return expression;
    expression = inner;
  }
}

// It loads an lvalue.
Facts FlowWalker::valueOf(const Expr *expression) {
  expression = unwrap(expression);
  if (const auto *choice = dyn_cast<ConditionalOperator>(expression)) {
    walk(choice->getCond());
    Facts first = valueOf(choice->getTrueExpr());
    return slots_.join(first, valueOf(choice->getFalseExpr()));
  }
  return expression->isGLValue() || isa<DeclRefExpr, MemberExpr>(expression)
             ? load(placeOf(expression), expression->getExprLoc())
             : evaluate(*expression);
}

Facts FlowWalker::combine(BinaryOperatorKind kind, const Facts &left, QualType type,
                          const Expr *right, SourceLocation location) {
  Facts other = right ? valueOf(right) : Facts();
  if (isNumber(type, context_)) return offsets_.compute(kind, left, other, right);
  if (!type->isPointerType() || (right && right->getType()->isPointerType())) return {};
  return BinaryOperator::isAdditiveOp(kind)
             ? offsets_.advance(left, type, right, kind == BO_Sub, location)
             : Facts();
}

Facts FlowWalker::evaluate(const BinaryOperator &binary) {
  if (binary.isAssignmentOp()) return update(binary).second;
  const Expr *left = binary.getLHS(), *right = binary.getRHS();
  if (binary.isCommaOp()) {
    walk(left);
    return valueOf(right);
  }
  if (binary.getOpcode() != BO_Sub && !binary.isShiftOp() &&
      (right->getType()->isPointerType() || isa<IntegerLiteral>(left->IgnoreParenCasts()))) {
    std::swap(left, right);
  }
  return combine(binary.getOpcode(), valueOf(left), left->getType(), right, binary.getExprLoc());
}

// The value of an expression, or the address of an lvalue.
Facts FlowWalker::evaluate(const Expr &expression) {
  if (const auto *conversion = dyn_cast<CastExpr>(&expression)) return evaluate(*conversion);
  if (const auto *binary = dyn_cast<BinaryOperator>(&expression)) return evaluate(*binary);
  if (const auto *call = dyn_cast<CallExpr>(&expression)) return evaluate(*call);
  if (const auto *unary = dyn_cast<UnaryOperator>(&expression)) {
    if (unary->isIncrementDecrementOp()) {
      auto [place, value] = update(*unary);
      return unary->isPrefix() ? value : load(place, unary->getExprLoc());
    }
    if (unary->getOpcode() == UO_AddrOf)
      return addressOf(placeOf(unary->getSubExpr()), unary->getExprLoc());
    Facts value = valueOf(unary->getSubExpr());
    return unary->getOpcode() == UO_LNot ? Facts() : value;
  }
  if (const auto *choice = dyn_cast<AbstractConditionalOperator>(&expression)) {
    walk(choice->getCond());
    Facts first = operand(choice->getTrueExpr());
    return slots_.join(first, operand(choice->getFalseExpr()));
  }
  if (const auto *opaque = dyn_cast<OpaqueValueExpr>(&expression)) {
    if (auto known = opaqueValues_.find(opaque); known != opaqueValues_.end()) return known->second;
    Facts value = operand(opaque->getSourceExpr());
    return opaqueValues_[opaque] = value;
  }
  if (const auto *block = dyn_cast<StmtExpr>(&expression)) {
    Facts last;
    for (const Stmt *statement : block->getSubStmt()->body()) {
      const auto *valued = dyn_cast<ValueStmt>(statement);
      valued && valued->getExprStmt() ? (void)(last = valueOf(valued->getExprStmt()))
                                      : walk(statement);
    }
    return last;
  }
  if (const auto *list = dyn_cast<InitListExpr>(&expression)) {
    if (list->isTransparent()) return operand(list->getInit(0));
    operand(list->getArrayFiller());
    return aggregate(*list, list->inits(), list->getInitializedFieldInUnion());
  }
  if (const auto *list = dyn_cast<CXXParenListInitExpr>(&expression))
    return aggregate(*list, list->getInitExprs(), list->getInitializedFieldInUnion());
  if (const auto *atomic = dyn_cast<AtomicExpr>(&expression))
    return exchange(*atomic, {atomic->getSubExprs(), atomic->getNumSubExprs()});
  if (isa<UnaryExprOrTypeTraitExpr>(expression)) return {};
  if (isa<VAArgExpr>(expression) && slots_.isSlot(expression.getType()))
    return slots_.variableArguments();
  if (isa<VAArgExpr>(expression) && expression.getType()->isPointerType())
    graph_.add(slots_.variableLoans(), slots_.loans());
  return construct(expression);
}

// What only C++ has, and the rest, which is taken to pass its operands on.
Facts FlowWalker::construct(const Expr &expression) {
  if (const auto *made = dyn_cast<CXXConstructExpr>(&expression)) {
    pass(*made->getConstructor(), {made->getArgs(), made->getNumArgs()});
  } else if (const auto *inherited = dyn_cast<CXXInheritedCtorInitExpr>(&expression)) {
    need(*inherited->getConstructor());
    slots_.redirect(*function_, *inherited->getConstructor());
  } else if (const auto *lambda = dyn_cast<LambdaExpr>(&expression)) {
    // Its body names the captured variables themselves.
    need(*lambda->getCallOperator());
    for (const LambdaCapture &capture : lambda->captures()) {
      if (lambda->isInitCapture(&capture)) initialize(*cast<VarDecl>(capture.getCapturedVar()));
    }
    for (auto [field, value] :
         llvm::zip(lambda->getLambdaClass()->fields(), lambda->capture_inits()))
      assign(placeOf(*field), value);
  } else if (const auto *allocation = dyn_cast<CXXNewExpr>(&expression)) {
    for (const Expr *argument : allocation->placement_arguments())
      walk(withoutPointerCasts(argument));
    assign(at(allocation->getAllocatedType(), {}), allocation->getInitializer());
  } else if (const auto *block = dyn_cast<BlockExpr>(&expression)) {
    walk(block->getBody());
  } else {
    Facts all;
    for (const Stmt *child : expression.children()) {
      const auto *part = dyn_cast_or_null<Expr>(child);
      part ? (void)(all = slots_.join(all, operand(part))) : walk(child);
    }
    return all;
  }
  return {};
}

// An array has the facts of its elements. Those of a struct are in its fields.
Facts FlowWalker::aggregate(const Expr &list, ArrayRef<Expr *> values, const FieldDecl *chosen) {
  const RecordDecl *record = list.getType()->getAsRecordDecl();
  Facts all;
  if (!record) {
    for (const Expr *value : values) all = slots_.join(all, operand(value));
    return all;
  }
  if (const auto *derived = dyn_cast<CXXRecordDecl>(record)) {
    for (unsigned base = 0; base < derived->getNumBases() && !values.empty(); ++base)
      walk(values.consume_front());
  }
  for (const FieldDecl *field : record->fields()) {
    if (values.empty() || field->isUnnamedBitField() || (chosen && field != chosen)) continue;
    assign(placeOf(*field), values.consume_front());
  }
  return {};
}

Facts FlowWalker::evaluate(const CastExpr &conversion) {
  const Expr *inner = conversion.getSubExpr();
  SourceLocation location = conversion.getExprLoc();
  CastKind kind = conversion.getCastKind();
  if (kind == CK_LValueToRValue || kind == CK_ToVoid) return valueOf(inner);
  if (conversion.getType()->isPointerType() && isa<IntegerLiteral>(inner->IgnoreParenCasts()))
    return {};
  bool isLoaded = kind == CK_LValueToRValueBitCast;
  Facts value = isLoaded ? valueOf(inner) : operand(inner);
  if (kind == CK_NullToPointer) return {};
  if (kind == CK_ArrayToPointerDecay || kind == CK_FunctionToPointerDecay) return value;
  if (kind == CK_ToUnion) {
    store(placeOf(*conversion.getTargetUnionField()), value, location);
    return {};
  }
  auto typeOf = [&](const Expr &side) {
    return side.isGLValue() && !isLoaded ? context_.getPointerType(side.getType())
                                         : side.getType().getAtomicUnqualifiedType();
  };
  QualType from = typeOf(*inner), to = typeOf(conversion);
  if (!to->isPointerType()) {
    if (!isNumber(to, context_)) return to->isRecordType() ? value : Facts();
    return isManagedReference(from) ? Facts{value.interior, value.tagged, kSourceNode} : value;
  }
  if (!isManagedReference(to)) {
    if (value.interior != kNoNode) graph_.add(value.interior, slots_.rawPointers());
    if (from->isPointerType() && !isNewMemory(*inner))
      slots_.reinterpret(from->getPointeeType(), to->getPointeeType());
    return {.isHarmless = value.isHarmless};
  }
  QualType target = to->getPointeeType();
  if (from->isPointerType() && !isManagedReference(from)) {
    // A load through the result is taken to be from the heap.
    graph_.add(slots_.contentsOf(from->getPointeeType()).read, kHeapNode, location);
    if (value.isHarmless) return value;
    FlowGraph::Node lent = slots_.loans();
    if (from->isVoidPointerType() && !target->isCharType()) {
      bool isPlain = !target->isVoidType() && !types_.holdsReferences(target);
      lent = graph_.join(slots_.rawPointers(), isPlain ? lent : FlowGraph::Node{kNoNode});
    }
    value = mayBeObject(*inner) ? offsets_.source(location)
                                : Facts{graph_.join(lent, slots_.numbers())};
  } else if (!from->isPointerType()) {
    value = {graph_.join(graph_.join(value.interior, value.sum), slots_.numbers()), value.tagged};
  } else if (llvm::is_contained({CK_DerivedToBase, CK_UncheckedDerivedToBase}, kind) &&
             !value.isHarmless && movesAddress(conversion, from->getPointeeType())) {
    value = offsets_.source(location);
  }
  if (FlowOffsets::findsContainer(*inner, target)) return {slots_.embedded(target)};
  if (!target->isCharType() && offsets_.removesTag(*inner)) value.tagged = kNoNode;
  if (value.interior != kNoNode) graph_.add(value.interior, slots_.embedded(target));
  return value;
}

bool FlowWalker::movesAddress(const CastExpr &conversion, QualType derived) const {
  for (const CXXBaseSpecifier *base : conversion.path()) {
    if (base->isVirtual() || !context_.getASTRecordLayout(derived->getAsCXXRecordDecl())
                                  .getBaseClassOffset(base->getType()->getAsCXXRecordDecl())
                                  .isZero()) {
      return true;
    }
    derived = base->getType();
  }
  return false;
}

}  // namespace tenure
