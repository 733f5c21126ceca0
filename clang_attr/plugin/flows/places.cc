// The flows of lvalues.
//
// The address space of an lvalue says whether it is in the heap, and a store to an unmarked slot
// there is an edge to kHeapNode. A load from such a slot needs no edge: it gives an interior
// pointer only if one was stored, and then the program has the trait already.

#include "clang_attr/plugin/flows/walker.h"
#include "clang_attr/plugin/origins.h"

namespace tenure {

using namespace clang;

Facts FlowWalker::load(const Lvalue &place, SourceLocation location) {
  if (place.isMarked) return offsets_.source(location);
  if (!place.isInHeap()) return place.contents;
  return {.interior = place.isInUnion ? slots_.numbers() : FlowGraph::Node{kNoNode},
          .tagged = place.contents.tagged,
          .isHarmless = place.type->isRecordType()};
}

void FlowWalker::store(const Lvalue &place, const Facts &value, SourceLocation location) {
  if (place.isMarked || value.isHarmless) return;
  if ((!types_.holdsReferences(place.type) || isNumber(place.type, context_)) &&
      place.contents.interior == kNoNode) {
    if (value.interior != kNoNode) graph_.add(value.interior, slots_.numbers());
  } else if (!place.isInHeap()) {
    slots_.flow(value, place.contents);
  } else if (slots_.isSlot(place.type)) {
    graph_.add(value.interior, kHeapNode, location);
    graph_.add(value.tagged, place.contents.tagged);
  } else {
    graph_.add(slots_.contentsOf(place.type).read, kHeapNode, location);
  }
}

void FlowWalker::assign(const Lvalue &place, const Expr *value) {
  if (value) store(place, operand(value), value->getExprLoc());
}

// From here on, the place may be reached through any pointer of its type.
Facts FlowWalker::addressOf(const Lvalue &place, SourceLocation location) {
  if (!slots_.isSlot(place.type)) {
    if (place.contents.interior != kNoNode) graph_.add(place.contents.interior, slots_.numbers());
    return place.address;
  }
  Lvalue any = {place.type, slots_.pointee(place.type)};
  store(any, load(place, location), location);
  store(place, load(any, location), location);
  return place.address;
}

// What a variable of the expression's own kind gets: an lvalue binds a C++ reference.
Facts FlowWalker::operand(const Expr *expression) {
  if (!expression) return {};
  return expression->isGLValue() ? addressOf(placeOf(expression), expression->getExprLoc())
                                 : valueOf(expression);
}

Lvalue FlowWalker::at(QualType type, const Facts &address) {
  return {type, slots_.pointee(type), address};
}

// `*pointer`. An array, or `&place`, shows which place that is.
Lvalue FlowWalker::targetOf(const Expr *pointer) {
  pointer = pointer->IgnoreParens();
  const auto *decay = dyn_cast<CastExpr>(pointer);
  const auto *address = dyn_cast<UnaryOperator>(pointer);
  QualType type = pointer->getType()->getPointeeType();
  if (address && address->getOpcode() == UO_AddrOf) return placeOf(address->getSubExpr());
  if (!decay || decay->getCastKind() != CK_ArrayToPointerDecay) {
    Lvalue place = at(type.isNull() ? context_.VoidTy : type, valueOf(pointer));
    place.isBehindRawCast = !place.isInHeap() && mayBeObject(*pointer);
    return place;
  }
  Lvalue element = placeOf(decay->getSubExpr());
  element.type = type;
  return element;
}

Lvalue FlowWalker::placeOf(const FieldDecl &field) {
  return {
      .type = field.getType(), .contents = slots_.field(field), .isMarked = isMarkedSlot(field)};
}

// A C++ reference is a slot that holds the address of the place that it names.
Lvalue FlowWalker::through(const Lvalue &slot, const Expr &use) {
  return slot.type->isReferenceType() ? at(use.getType(), load(slot, use.getExprLoc())) : slot;
}

Lvalue FlowWalker::placeOf(const MemberExpr &member) {
  Lvalue whole = member.isArrow() ? targetOf(member.getBase()) : placeOf(member.getBase());
  const auto *field = dyn_cast<FieldDecl>(member.getMemberDecl());
  if (!field) return placeOf(*member.getMemberDecl(), member);
  Lvalue place = placeOf(*field);
  place.isInUnion = whole.isInUnion || field->getParent()->isUnion();
  if (!place.type->isReferenceType()) place.type = member.getType();
  place.address = whole.address;
  place.isBehindRawCast = whole.isBehindRawCast;
  if (whole.isInHeap() && !whole.address.isHarmless) {
    if (context_.getFieldOffset(field) != 0) place.address = offsets_.source(member.getExprLoc());
    graph_.add(place.address.interior, slots_.embedded(place.type));
  }
  return through(place, member);
}

Lvalue FlowWalker::placeOf(const ValueDecl &decl, const Expr &use) {
  if (const auto *variable = dyn_cast<VarDecl>(&decl)) {
    if (variable->hasGlobalStorage()) need(*variable);
    Lvalue place = {variable->getType(), slots_.variable(*variable), {.isHarmless = true}};
    return through(place, use);
  }
  if (const auto *binding = dyn_cast<BindingDecl>(&decl); binding && binding->getBinding())
    return placeOf(binding->getBinding());
  if (const auto *indirect = dyn_cast<IndirectFieldDecl>(&decl))
    return placeOf(*indirect->getAnonField());
  if (const auto *field = dyn_cast<FieldDecl>(&decl)) return placeOf(*field);
  if (const auto *function = dyn_cast<FunctionDecl>(&decl)) {
    need(*function);
    slots_.expose(*function);
  }
  return {use.getType()};
}

Lvalue FlowWalker::temporary(const Expr &whole, const Expr *value) {
  Lvalue place = {whole.getType(), slots_.temporary(whole.getType()), {.isHarmless = true}};
  assign(place, value);
  return place;
}

Lvalue FlowWalker::placeOf(const Expr *expression) {
  expression = unwrap(expression);
  QualType type = expression->getType();
  if (const auto *member = dyn_cast<MemberExpr>(expression)) return placeOf(*member);
  if (const auto *name = dyn_cast<DeclRefExpr>(expression)) return placeOf(*name->getDecl(), *name);
  if (!expression->isGLValue() && !type->isFunctionType() && !type->isVoidType())
    return temporary(*expression, expression);
  if (const auto *element = dyn_cast<ArraySubscriptExpr>(expression)) {
    Lvalue place = targetOf(element->getBase());
    walk(element->getIdx());
    place.address = offsets_.advance(place.address, element->getBase()->getType(),
                                     element->getIdx(), false, element->getExprLoc());
    return place;
  }
  if (isa<clang::StringLiteral>(expression)) return at(type, {.isHarmless = true});
  if (const auto *made = dyn_cast<MaterializeTemporaryExpr>(expression))
    return temporary(*made, made->getSubExpr());
  if (const auto *literal = dyn_cast<CompoundLiteralExpr>(expression))
    return temporary(*literal, literal->getInitializer());
  if (const auto *unary = dyn_cast<UnaryOperator>(expression)) {
    if (unary->getOpcode() == UO_Deref) return targetOf(unary->getSubExpr());
    if (unary->isIncrementDecrementOp()) return update(*unary).first;
  }
  if (const auto *binary = dyn_cast<BinaryOperator>(expression)) {
    if (binary->isAssignmentOp()) return update(*binary).first;
    walk(binary->getLHS());
    if (binary->isCommaOp()) return placeOf(binary->getRHS());
    walk(binary->getRHS());
    return at(type, offsets_.source(binary->getExprLoc()));
  }
  if (const auto *conversion = dyn_cast<CastExpr>(expression);
      conversion && conversion->getCastKind() == CK_NoOp) {
    return placeOf(conversion->getSubExpr());
  }
  Lvalue place = at(type, evaluate(*expression));
  place.isBehindRawCast = isa<CastExpr>(expression) && mayLieInObject(*expression);
  return place;
}

// These give the place that is written, and its new value.
std::pair<Lvalue, Facts> FlowWalker::update(const UnaryOperator &step) {
  Lvalue place = placeOf(step.getSubExpr());
  Facts value = combine(step.isIncrementOp() ? BO_Add : BO_Sub, load(place, step.getExprLoc()),
                        place.type, nullptr, step.getExprLoc());
  store(place, value, step.getExprLoc());
  return {place, value};
}

std::pair<Lvalue, Facts> FlowWalker::update(const BinaryOperator &assignment) {
  Lvalue place = placeOf(assignment.getLHS());
  SourceLocation location = assignment.getExprLoc();
  Facts value = assignment.isCompoundAssignmentOp()
                    ? combine(BinaryOperator::getOpForCompoundAssignment(assignment.getOpcode()),
                              load(place, location), place.type, assignment.getRHS(), location)
                    : valueOf(assignment.getRHS());
  store(place, value, location);
  return {place, value};
}

}  // namespace tenure
