#include "tools/migrate/shapes.h"

#include "clang/AST/RecordLayout.h"

namespace tenure::migrate {

using namespace clang;

namespace {

std::string nameOf(const Span &token) {
  return token.file->path + ":" + std::to_string(token.begin);
}

}  // namespace

std::string Shapes::nameOf(const RecordDecl &record) {
  if (record.getIdentifier()) return "struct " + record.getName().str();
  if (const TypedefNameDecl *name = record.getTypedefNameForAnonDecl())
    return "struct " + name->getName().str();
  Span place = sources_.placeOf(record.getLocation());
  return place ? migrate::nameOf(place) + " struct" : "";
}

Fact Shapes::carriesAddresses(QualType type) {
  if (!type->isUnsignedIntegerType() || context_.getTypeSize(type) != 64 || type->isEnumeralType())
    return 0;
  const TypedefNameDecl *innermost = nullptr;
  for (const auto *name = type->getAs<TypedefType>();
       name && sources_.fileOf(name->getDecl()->getLocation());
       name = name->desugar()->getAs<TypedefType>()) {
    innermost = name->getDecl();
  }
  // Such a name is for numbers of every kind.
  StringRef name = innermost ? innermost->getName() : "";
  if (!innermost || name.contains("64") || name.contains_insensitive("size") ||
      name.contains_insensitive("long")) {
    return 0;
  }
  return graph_.named("typedef " + name);
}

Fact Shapes::holdsReferences(QualType type, const Shape *shape) {
  if (shape) return shape->isReference;
  type = context_.getBaseElementType(type);
  const RecordDecl *record = type->getAsRecordDecl();
  return record ? graph_.named(nameOf(*record) + " holds") : carriesAddresses(type);
}

Shape Shapes::pointerTo(QualType target, const Shape *inner, Fact isReference) {
  return {.isReference = isReference,
          .targetHoldsReferences = holdsReferences(target, inner),
          .target = inner,
          .isVoid = target->isVoidType()};
}

const Shape *Shapes::pointerAt(SourceLocation token, TypeLoc target) {
  const Shape *inner = of(target);
  if (target.getType()->isFunctionType()) return inner;
  Written written = sources_.tokenAt(token);
  Fact fact = written ? graph_.named(migrate::nameOf(written)) : 0;
  // Unions, casts and callbacks can hide a flow. So all pointers to one struct are of one kind.
  const RecordDecl *record = target.getType()->getAsRecordDecl();
  if (record && sources_.fileOf(record->getLocation()))
    graph_.equate(fact, graph_.named(nameOf(*record)));
  // Boehm's own macros are replaced whole.
  if (sources_.isBoehms(token)) fact = graph_.newFact();
  return graph_.add(pointerTo(target.getType(), inner, fact));
}

const Shape *Shapes::of(TypeLoc written) {
  written = written.getUnqualifiedLoc();
  if (auto pointer = written.getAs<PointerTypeLoc>()) {
    if (const Shape *known = known_.lookup(pointer.getOpaqueData())) return known;
    const Shape *shape = pointerAt(pointer.getStarLoc(), pointer.getPointeeLoc());
    return known_[pointer.getOpaqueData()] = shape;
  }
  if (auto function = written.getAs<FunctionTypeLoc>()) {
    Shape shape = {.signature = {of(function.getReturnLoc())}, .isCode = true};
    for (const ParmVarDecl *parameter : function.getParams())
      shape.signature.push_back(parameter ? of(*parameter) : nullptr);
    return graph_.add(std::move(shape));
  }
  if (auto name = written.getAs<TypedefTypeLoc>()) {
    const TypedefNameDecl *decl = name.getTypePtr()->getDecl();
    if (decl->getName() == "GC_finalization_proc") return finalizer();
    if (!sources_.fileOf(decl->getLocation())) return fresh(written.getType(), false);
    if (auto known = known_.find(decl); known != known_.end()) return known->second;
    const Shape *shape = of(decl->getTypeSourceInfo()->getTypeLoc());
    graph_.name(shape);
    return known_[decl] = shape;
  }
  if (auto typeOf = written.getAs<TypeOfExprTypeLoc>())
    return ofExpression_(*typeOf.getUnderlyingExpr());
  if (auto typeOf = written.getAs<TypeOfTypeLoc>())
    return of(typeOf.getUnmodifiedTInfo()->getTypeLoc());
  if (auto atomic = written.getAs<AtomicTypeLoc>()) return of(atomic.getValueLoc());
  if (TypeLoc inner = written.getNextTypeLoc()) return of(inner);
  return fresh(written.getType(), true);
}

const Shape *Shapes::fresh(QualType type, bool mayChange) {
  type = context_.getBaseElementType(type).getAtomicUnqualifiedType();
  if (const auto *function = type->getAs<FunctionType>()) {
    Shape shape = {.signature = {fresh(function->getReturnType(), mayChange)}, .isCode = true};
    if (const auto *prototype = dyn_cast<FunctionProtoType>(function)) {
      for (QualType parameter : prototype->param_types())
        shape.signature.push_back(fresh(parameter, mayChange));
    }
    return graph_.add(std::move(shape));
  }
  if (!type->isPointerType()) return nullptr;
  QualType target = type->getPointeeType();
  const Shape *inner = fresh(target, mayChange);
  if (target->isFunctionType()) return inner;
  return graph_.add(pointerTo(target, inner, mayChange ? graph_.newFact() : 0));
}

const Shape *Shapes::finalizer() {
  const Shape *object = fresh(context_.VoidPtrTy, true);
  graph_.assume(object->isReference);
  return graph_.add(
      {.signature = {nullptr, object, fresh(context_.VoidPtrTy, false)}, .isCode = true});
}

bool Shapes::isForeign(const ValueDecl &decl) {
  const auto *function = dyn_cast<FunctionDecl>(&decl);
  if (function && function->isDefined())
    return !sources_.fileOf(function->getDefinition()->getLocation());
  if (function && function->getBuiltinID() != 0) return true;
  return llvm::any_of(decl.redecls(),
                      [&](const Decl *each) { return !sources_.fileOf(each->getLocation()); });
}

std::string Shapes::symbolOf(const ValueDecl &decl) {
  if (const auto *field = dyn_cast<FieldDecl>(&decl)) {
    return nameOf(*field->getParent()) + "." + std::to_string(field->getFieldIndex()) +
           field->getName().str();
  }
  if (decl.isExternallyVisible()) return decl.getName().str();
  Span place = sources_.placeOf(decl.getCanonicalDecl()->getLocation());
  return (place ? migrate::nameOf(place) : "") + " " + decl.getName().str();
}

const Shape *Shapes::ofParameter(const ParmVarDecl &parameter) {
  TypeLoc written = parameter.getTypeSourceInfo()->getTypeLoc();
  if (!parameter.getOriginalType()->isArrayType()) return of(written);
  if (auto array = written.getUnqualifiedLoc().getAsAdjusted<ArrayTypeLoc>())
    return pointerAt(array.getLBracketLoc(), array.getElementLoc());
  return graph_.add(pointerTo(parameter.getType()->getPointeeType(), of(written), 0));
}

const Shape *Shapes::make(const ValueDecl &decl) {
  const auto *declarator = dyn_cast<DeclaratorDecl>(&decl);
  if (!declarator || !declarator->getTypeSourceInfo()) return fresh(decl.getType(), false);
  if (const auto *parameter = dyn_cast<ParmVarDecl>(&decl)) return ofParameter(*parameter);
  const Shape *shape = of(declarator->getTypeSourceInfo()->getTypeLoc());
  const auto *function = dyn_cast<FunctionDecl>(&decl);
  if (!shape || !function || shape->signature.size() > function->getNumParams()) return shape;
  // An old-style definition declares its parameters after its type.
  Shape whole = {.signature = {shape->signature.front()}, .isCode = true};
  for (const ParmVarDecl *parameter : function->parameters())
    whole.signature.push_back(of(*parameter));
  return graph_.add(std::move(whole));
}

// Each use of a library's declaration has its own shape, so that it does not join their regions.
const Shape *Shapes::of(const ValueDecl &decl) {
  if (!isa<ParmVarDecl>(decl) && isForeign(decl)) return fresh(decl.getType(), false);
  if (auto known = known_.find(&decl); known != known_.end()) return known->second;
  const Shape *shape = make(decl);
  const auto *variable = dyn_cast<VarDecl>(&decl);
  if (shape && !(variable && variable->hasLocalStorage())) {
    Symbol &symbol = program_.symbols[symbolOf(decl)];
    symbol.isDefined |= isa<FieldDecl>(decl);
    const Shape *&first = symbol.shape;
    graph_.identify(first, shape);
    if (!first || first->signature.size() < shape->signature.size()) first = shape;
  }
  return known_[&decl] = shape;
}

void Shapes::findPointers(const RecordDecl &record, uint64_t offset, Pointers &pointers) {
  const ASTRecordLayout &layout = context_.getASTRecordLayout(&record);
  for (const FieldDecl *field : record.fields()) {
    uint64_t place = offset + layout.getFieldOffset(field->getFieldIndex());
    QualType type = context_.getBaseElementType(field->getType());
    if (const RecordDecl *inner = type->getAsRecordDecl()) {
      findPointers(*inner->getDefinition(), place, pointers);
    } else if (const Shape *shape = of(*field); shape && !shape->isCode) {
      pointers.insert({place, {type, shape}});
    }
  }
}

const RecordDecl *Shapes::definitionOf(QualType type) {
  const RecordDecl *record = type.isNull() ? nullptr : type->getAsRecordDecl();
  return record && sources_.fileOf(record->getLocation()) ? record->getDefinition() : nullptr;
}

const Overlays::Record *Shapes::recordOf(QualType type) {
  const RecordDecl *definition = definitionOf(type);
  if (!definition) return nullptr;
  Overlays::Record &record = program_.overlays.named(nameOf(*definition));
  if (record.size != 0) return &record;
  record.size = context_.getTypeSize(type);
  Pointers pointers;
  findPointers(*definition, 0, pointers);
  for (const auto &[offset, pointer] : pointers) record.pointers.emplace(offset, pointer.second);
  return &record;
}

Fact Shapes::hidesReferences(const RecordDecl &record) {
  return graph_.named(nameOf(record) + " hides");
}

void Shapes::takeAddress(const FieldDecl &member, const Shape &address) {
  QualType type = member.getType();
  if (!context_.getBaseElementType(type)->isArithmeticType() || carriesAddresses(type) ||
      member.getParent()->isUnion() ||
      (!type->isIncompleteArrayType() && context_.getTypeSize(type) < 64)) {
    return;
  }
  Symbol &symbol = program_.symbols["&" + symbolOf(member)];
  symbol.isDefined = true;
  graph_.share(std::exchange(symbol.shape, &address), &address);
  graph_.imply(graph_.holdsReferences(address.region), address.isReference,
               hidesReferences(*member.getParent()));
}

void Shapes::overlay(QualType first, QualType second) {
  const RecordDecl *left = definitionOf(first), *right = definitionOf(second);
  if (!left || !right || (left == right && !left->isUnion()) ||
      !overlaid_.insert({left, right}).second)
    return;
  Pointers ours, theirs;
  findPointers(*left, 0, ours);
  findPointers(*right, 0, theirs);
  for (const auto &[offset, pointer] : ours) {
    for (const auto &[_, other] : llvm::make_range(theirs.equal_range(offset))) {
      if (context_.hasSimilarType(pointer.first, other.first)) {
        graph_.link(pointer.second, other.second);
      } else if (pointer.second->isVoid || other.second->isVoid) {
        graph_.equate(pointer.second->isReference, other.second->isReference);
      }
    }
  }
}

void Shapes::define(const RecordDecl &record) {
  Fact holds = graph_.named(nameOf(record) + " holds");
  graph_.imply(hidesReferences(record), holds);
  for (const FieldDecl *field : record.fields()) {
    graph_.imply(holdsReferences(field->getType(), of(*field)), holds);
    if (const RecordDecl *inner = context_.getBaseElementType(field->getType())->getAsRecordDecl())
      graph_.imply(hidesReferences(*inner), hidesReferences(record));
  }
  if (!record.isUnion()) return;
  QualType type = context_.getTypeDeclType(static_cast<const TypeDecl *>(&record));
  overlay(type, type);
}

}  // namespace tenure::migrate
