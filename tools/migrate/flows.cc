#include "tools/migrate/flows.h"

#include "tools/migrate/allocations.h"

namespace tenure::migrate {

using namespace clang;

Flows::Flows(Program &program, Sources &sources, ASTContext &context)
    : program_(program),
      graph_(program.graph),
      sources_(sources),
      context_(context),
      shapes_(program, sources, context, [this](const Expr &each) { return valueOf(&each); }) {}

void Flows::define(const FunctionDecl &function) {
  const Shape *shape = shapes_.of(function);
  Symbol &symbol = program_.symbols[shapes_.symbolOf(function)];
  symbol.isDefined = true;
  const FunctionDecl *wrapped = findWrappedAllocator(function);
  if (wrapped) symbol.wrapped = shapes_.symbolOf(*wrapped);
  isInWrapper_ = wrapped != nullptr;
  if (function.isMain()) graph_.forbid(shape);
  function_ = &function;
  handlesReferences_ = sources_.fileOf(function.getLocation())->handlesReferences;
  graph_.imply(shapes_.holdsReferences(function.getReturnType(), shape->signature.front()),
               handlesReferences_);
  for (const ParmVarDecl *parameter : function.parameters()) define(*parameter);
  walk(function.getBody());
  function_ = nullptr;
  handlesReferences_ = 0;
}

void Flows::define(const VarDecl &variable) {
  const Shape *shape = shapes_.of(variable);
  graph_.imply(shapes_.holdsReferences(variable.getType(), shape), handlesReferences_);
  if (shape && variable.hasGlobalStorage() && variable.isThisDeclarationADefinition())
    program_.symbols[shapes_.symbolOf(variable)].isDefined = true;
  if (isa<ParmVarDecl>(variable) || !variable.hasInit()) return;
  assign(shape, variable.getType(), variable.getInit());
  if (variable.getType()->getContainedAutoType()) graph_.link(shape, valueOf(variable.getInit()));
}

void Flows::walk(const Stmt *outermost) {
  for (SmallVector<const Stmt *> pending = {outermost}; !pending.empty();) {
    const Stmt *statement = pending.pop_back_val();
    if (const auto *expression = dyn_cast_or_null<Expr>(statement)) {
      valueOf(expression);
    } else if (const auto *declarations = dyn_cast_or_null<DeclStmt>(statement)) {
      for (const Decl *decl : declarations->decls()) {
        if (const auto *variable = dyn_cast<VarDecl>(decl)) define(*variable);
      }
    } else if (const auto *exit = dyn_cast_or_null<ReturnStmt>(statement)) {
      assign(shapes_.of(*function_)->signature.front(), function_->getReturnType(),
             exit->getRetValue());
    } else if (statement) {
      llvm::append_range(pending, statement->children());
    }
  }
}

// An lvalue gives its contents.
const Shape *Flows::valueOf(const Expr *expression) {
  if (!expression) return nullptr;
  expression = expression->IgnoreParens();
  if (auto known = values_.find(expression); known != values_.end()) return known->second;
  const Shape *shape = evaluate(*expression);
  graph_.imply(shapes_.holdsReferences(expression->getType(), shape), handlesReferences_);
  return values_[expression] = shape;
}

const Shape *Flows::evaluate(const Expr &expression) {
  if (const auto *cast = dyn_cast<CastExpr>(&expression)) return evaluate(*cast);
  if (const auto *binary = dyn_cast<BinaryOperator>(&expression)) return evaluate(*binary);
  if (const auto *call = dyn_cast<CallExpr>(&expression)) return evaluate(*call);
  if (const auto *full = dyn_cast<FullExpr>(&expression)) return valueOf(full->getSubExpr());
  if (const auto *opaque = dyn_cast<OpaqueValueExpr>(&expression))
    return valueOf(opaque->getSourceExpr());
  if (const auto *unary = dyn_cast<UnaryOperator>(&expression);
      unary && unary->getOpcode() != UO_Deref) {
    if (unary->getOpcode() == UO_AddrOf) return addressOf(unary->getSubExpr());
    const Shape *operand = valueOf(unary->getSubExpr());
    return unary->isIncrementDecrementOp() ? operand : nullptr;
  }
  if (isa<DeclRefExpr, MemberExpr, ArraySubscriptExpr, UnaryOperator, CompoundLiteralExpr>(
          expression))
    return placeOf(&expression).contents;
  if (const auto *choice = dyn_cast<AbstractConditionalOperator>(&expression)) {
    valueOf(choice->getCond());
    const Shape *joined = shapes_.fresh(choice->getType(), true);
    for (const Expr *arm : {choice->getTrueExpr(), choice->getFalseExpr()})
      convert(*arm, valueOf(arm), joined);
    return joined;
  }
  if (const auto *block = dyn_cast<StmtExpr>(&expression)) {
    walk(block->getSubStmt());
    const auto *last = dyn_cast_or_null<ValueStmt>(block->getSubStmt()->body_back());
    return last ? valueOf(last->getExprStmt()) : nullptr;
  }
  if (const auto *argument = dyn_cast<VAArgExpr>(&expression)) {
    const Shape *shape = shapes_.of(argument->getWrittenTypeInfo()->getTypeLoc());
    passVariably(shape, argument->getType(), true);
    return shape;
  }
  if (const auto *atomic = dyn_cast<AtomicExpr>(&expression))
    return exchange(*atomic, {atomic->getSubExprs(), atomic->getNumSubExprs()});
  for (const Stmt *child : expression.children()) walk(child);
  return nullptr;
}

const Shape *Flows::evaluate(const CastExpr &cast) {
  const Expr *operand = cast.getSubExpr();
  if (cast.getCastKind() == CK_ArrayToPointerDecay) return addressOf(operand);
  const auto *written = dyn_cast<ExplicitCastExpr>(&cast);
  if (cast.getType()->isPointerType())
    castsOfCalls_.try_emplace(operand->IgnoreParenImpCasts(), &cast);
  if (cast.getCastKind() == CK_BitCast)
    shapes_.overlay(operand->getType()->getPointeeType(), cast.getType()->getPointeeType());
  const Shape *from = valueOf(operand);
  if (from && cast.getCastKind() == CK_BitCast) {
    if (const Overlays::Record *record = shapes_.recordOf(cast.getType()->getPointeeType()))
      program_.overlays.addView(*record, from->region);
  }
  if (!written) return cast.getType().getAtomicUnqualifiedType()->isPointerType() ? from : nullptr;
  const Shape *to = shapes_.of(written->getTypeInfoAsWritten()->getTypeLoc());
  if (cast.getCastKind() == CK_IntegralToPointer) recover(*operand, to);
  convert(*operand, from, to);
  return to;
}

const Shape *Flows::evaluate(const BinaryOperator &binary) {
  // A long chain of operators is deep on its left.
  SmallVector<const Expr *> chain;
  for (const BinaryOperator *each = &binary;
       (each = dyn_cast<BinaryOperator>(each->getLHS()->IgnoreParens())) &&
       !values_.contains(each);) {
    chain.push_back(each);
  }
  for (const Expr *each : llvm::reverse(chain)) valueOf(each);
  const Shape *left = valueOf(binary.getLHS());
  if (binary.getOpcode() == BO_Assign) {
    assign(left, binary.getLHS()->getType(), binary.getRHS());
    return left;
  }
  const Shape *right = valueOf(binary.getRHS());
  if (binary.isCommaOp()) return right;
  if (llvm::is_contained({BO_AddAssign, BO_OrAssign}, binary.getOpcode()) &&
      binary.getType()->isIntegerType()) {
    keepNumber(*binary.getRHS(), binary.getLHS()->getType());
  }
  if (!binary.isLogicalOp()) graph_.share(left, right);
  return !binary.getType()->isPointerType() ? nullptr : left ? left : right;
}

const Shape *Flows::exchange(const Expr &operation, ArrayRef<const Expr *> operands) {
  const Shape *address = valueOf(operands.consume_front());
  const Shape *slot = address ? address->target : nullptr;
  QualType type = operation.getType();
  for (const Expr *operand : operands) {
    const Shape *shape = valueOf(operand);
    bool isExpected = shape && shape->target && slot && !slot->target;
    graph_.link(slot, isExpected ? shape->target : shape);
  }
  return type->isPointerType() ? slot : nullptr;
}

Flows::Place Flows::placeOf(const Expr *expression) {
  expression = expression->IgnoreParens();
  if (const auto *name = dyn_cast<DeclRefExpr>(expression)) return {shapes_.of(*name->getDecl())};
  if (const auto *member = dyn_cast<MemberExpr>(expression)) {
    const Expr *base = member->getBase();
    return {shapes_.of(*member->getMemberDecl()),
            member->isArrow() ? valueOf(base) : placeOf(base).container};
  }
  if (const auto *literal = dyn_cast<CompoundLiteralExpr>(expression)) {
    const Shape *shape = shapes_.of(literal->getTypeSourceInfo()->getTypeLoc());
    assign(shape, literal->getType(), literal->getInitializer());
    return {shape};
  }
  const Shape *pointer = nullptr;
  if (const auto *element = dyn_cast<ArraySubscriptExpr>(expression)) {
    valueOf(element->getIdx());
    pointer = valueOf(element->getBase());
  } else if (const auto *unary = dyn_cast<UnaryOperator>(expression);
             unary && unary->getOpcode() == UO_Deref) {
    pointer = valueOf(unary->getSubExpr());
  } else {
    return {valueOf(expression)};
  }
  if (!pointer) return {};
  return {expression->getType()->isFunctionType() ? pointer : pointer->target, pointer};
}

const Shape *Flows::addressOf(const Expr *lvalue) {
  Place place = placeOf(lvalue);
  if (lvalue->getType()->isFunctionType()) return place.contents;
  if (place.container && !isa<MemberExpr>(lvalue->IgnoreParens())) return place.container;
  const Shape *address = graph_.add(shapes_.pointerTo(
      lvalue->getType(), place.contents, place.container ? place.container->isReference : 0));
  if (const auto *member = dyn_cast<MemberExpr>(lvalue->IgnoreParens()))
    shapes_.takeAddress(*cast<FieldDecl>(member->getMemberDecl()), *address);
  if (!place.container || roots_.contains(place.container)) roots_.insert(address);
  return address;
}

void Flows::assign(const Shape *to, QualType type, const Expr *value) {
  if (!value) return;
  if (const auto *list = dyn_cast<InitListExpr>(value->IgnoreParens()))
    return initialize(to, type, *list);
  convert(*value, valueOf(value), to);
  if (type->isIntegerType()) keepNumber(*value, type);
}

void Flows::initialize(const Shape *to, QualType type, const InitListExpr &list) {
  const RecordDecl *record = type->getAsRecordDecl();
  if (!record || list.isTransparent()) {
    const ArrayType *array = context_.getAsArrayType(type);
    for (const Expr *value : list.inits())
      assign(to, array ? array->getElementType() : type, value);
    return;
  }
  ArrayRef<Expr *> values = list.inits();
  for (const FieldDecl *field : record->getDefinition()->fields()) {
    if (values.empty() || field->isUnnamedBitField() ||
        (record->isUnion() && field != list.getInitializedFieldInUnion())) {
      continue;
    }
    assign(shapes_.of(*field), field->getType(), values.consume_front());
  }
}

// Where a type cannot change to fit, the value gets a cast.
void Flows::convert(const Expr &value, const Shape *from, const Shape *to) {
  if (!from || !to || value.isNullPointerConstant(context_, Expr::NPC_ValueDependentIsNull)) return;
  graph_.flow(from, to);
  Graph &graph = graph_;
  if (from->isCode && to->isCode) {
    // A library calls it with the types that the library has.
    for (auto [ours, theirs] : llvm::zip(from->signature, to->signature)) {
      if (theirs && !theirs->isCode && !theirs->isReference) graph_.forbid(ours);
    }
  } else if (from->isCode) {
    addCast(value, "(TenureRef)", [=, &graph] { return graph.isReference(to); });
  } else if (to->isCode) {
    addCast(value, "TENURE_RAW", [=, &graph] { return graph.isReference(from); });
  } else {
    bool isRoot = roots_.contains(from);
    auto hasOtherTarget = [=, &graph] {
      return from->target && !graph.isReference(from->target) && graph.isReference(to->target);
    };
    addCast(value, "(TenureRef)(uintptr_t)", [=, &graph] {
      bool isRefused = graph.isTrue(from->targetHoldsReferences) ||
                       graph.isTrue(to->targetHoldsReferences) || (from->isVoid && to->isVoid);
      return graph.isReference(to) && !graph.isReference(from) &&
             (hasOtherTarget() || (isRefused && !isRoot));
    });
    addCast(value, "(void *)", [=, &graph] { return !graph.isReference(to) && hasOtherTarget(); });
  }
}

}  // namespace tenure::migrate
