#include "clang_attr/plugin/flows/slots.h"

#include "clang/AST/DeclCXX.h"

namespace tenure {
namespace {

using namespace clang;

bool isBytes(QualType type) { return type->isCharType() || type->isStdByteType(); }

bool isUntyped(QualType type) {
  return isBytes(type) || type->isVoidType() || (type->isRecordType() && type->isIncompleteType());
}

QualType typeAt(const FunctionDecl &function, int index) {
  return index == FlowSlots::kResult ? function.getReturnType()
                                     : function.getParamDecl(index)->getType();
}

}  // namespace

bool isNumber(QualType type, const ASTContext &context) {
  return type->isIntegerType() && context.getTypeSize(type) >= 64;
}

bool isMarkedSlot(const FieldDecl &field) {
  return field.getParent()->field_begin()->getName() == "tenure_interior_";
}

void FlowSlots::flow(const Facts &from, const Facts &to) {
  for (auto fact : {&Facts::interior, &Facts::tagged, &Facts::address, &Facts::sum})
    graph_.add(from.*fact, to.*fact);
}

Facts FlowSlots::join(const Facts &first, const Facts &second) {
  return {graph_.join(first.interior, second.interior), graph_.join(first.tagged, second.tagged),
          graph_.join(first.address, second.address), graph_.join(first.sum, second.sum),
          first.isHarmless && second.isHarmless};
}

QualType FlowSlots::coreOf(QualType type) const {
  return context_.getBaseElementType(type).getAtomicUnqualifiedType();
}

bool FlowSlots::isSlot(QualType type) const { return isManagedReference(coreOf(type)); }

Facts FlowSlots::named(const Twine &name) {
  return {graph_.shared(name), graph_.shared(name + " tagged")};
}

// C and C++ give a type the same name here, and qualifiers make no difference.
std::string FlowSlots::nameOf(QualType type) {
  type = coreOf(type);
  if (type->isPointerType() || type->isReferenceType()) return nameOf(type->getPointeeType()) + "*";
  if (const RecordDecl *record = type->getAsRecordDecl()) return nameOf(*record);
  if (!type->isScalarType()) return "void";
  return std::to_string(types_.sizeOf(type)) + (type->isFloatingType() ? "f" : "");
}

const std::string &FlowSlots::nameOf(const RecordDecl &record) {
  auto [entry, isNew] = recordNames_.try_emplace(&record);
  if (!isNew) return entry->second;
  llvm::raw_string_ostream out(entry->second);
  if (record.getIdentifier()) {
    record.getNameForDiagnostic(out, context_.getPrintingPolicy(), /*Qualified=*/false);
  } else if (const TypedefNameDecl *alias = record.getTypedefNameForAnonDecl()) {
    out << alias->getName();
  } else {
    for (const FieldDecl *field : record.fields()) out << "," << field->getName();
  }
  return entry->second;
}

Facts FlowSlots::temporary(QualType type) {
  if (isSlot(type)) return {graph_.local(), graph_.local()};
  if (!isNumber(type, context_)) return {};
  return {graph_.local(), graph_.local(), graph_.local(), graph_.local()};
}

Facts FlowSlots::variable(const VarDecl &variable) {
  if (!variable.hasLocalStorage() && !isSlot(variable.getType())) return {};
  auto [entry, isNew] = declared_.try_emplace({variable.getCanonicalDecl(), 0});
  if (!isNew) return entry->second;
  bool isShared =
      !variable.hasLocalStorage() && !variable.isStaticLocal() && variable.isExternallyVisible();
  return entry->second = isShared ? named("variable " + names_.getName(&variable))
                                  : temporary(variable.getType());
}

Facts FlowSlots::field(const FieldDecl &field) {
  const RecordDecl &record = *field.getParent();
  if (record.isUnion()) contentsOf(record);
  if (!isSlot(field.getType())) return {};
  return named("field " + nameOf(record) + "." + Twine(field.getFieldIndex()));
}

Facts FlowSlots::pointee(QualType type) {
  return isSlot(type) ? named("pointee " + nameOf(type)) : Facts();
}

Facts FlowSlots::parameter(const FunctionDecl &function, int index) {
  if (index >= static_cast<int>(function.getNumParams()) && function.hasPrototype()) return {};
  if (index < static_cast<int>(function.getNumParams()) && !isSlot(typeAt(function, index)))
    return {};
  auto [entry, isNew] = declared_.try_emplace({function.getCanonicalDecl(), index});
  if (!isNew) return entry->second;
  if (!function.isExternallyVisible()) return entry->second = {graph_.local(), graph_.local()};
  return entry->second = named("function " + names_.getName(&function) + "." + Twine(index));
}

Facts FlowSlots::indirect(QualType type, int index, unsigned count) {
  if (!isSlot(type)) return {};
  return named("indirect " + nameOf(type) + "." + Twine(index) + "/" + Twine(count));
}

// Arguments go from `outer` to `inner`, and the result comes back.
void FlowSlots::forward(const FunctionDecl &from, llvm::function_ref<Facts(int)> outer,
                        llvm::function_ref<Facts(int)> inner) {
  for (int index = kResult; index < static_cast<int>(from.getNumParams()); ++index) {
    if (!isSlot(typeAt(from, index))) continue;
    Facts caller = outer(index), callee = inner(index);
    index == kResult ? flow(callee, caller) : flow(caller, callee);
  }
}

void FlowSlots::expose(const FunctionDecl &function) {
  if (!exposed_.insert(function.getCanonicalDecl()).second) return;
  forward(
      function,
      [&](int index) { return indirect(typeAt(function, index), index, function.getNumParams()); },
      [&](int index) { return parameter(function, index); });
}

void FlowSlots::redirect(const FunctionDecl &from, const FunctionDecl &to) {
  forward(
      from, [&](int index) { return parameter(from, index); },
      [&](int index) { return parameter(to, index); });
}

FlowSlots::Node FlowSlots::embedded(QualType type) {
  const RecordDecl *record = type.isNull() ? nullptr : coreOf(type)->getAsRecordDecl();
  return record ? graph_.shared("embedded " + nameOf(*record)) : Node{kNoNode};
}

FlowSlots::Contents FlowSlots::contentsOf(QualType type) {
  type = coreOf(type);
  if (isUntyped(type)) {
    StringRef name = isBytes(type) ? "bytes" : "void";
    return {graph_.shared(name + " read"), graph_.shared(name + " write")};
  }
  if (const RecordDecl *record = type->getAsRecordDecl())
    return contentsOf(*record->getDefinition());
  Node slot = pointee(type).interior;
  return {slot, slot};
}

FlowSlots::Contents FlowSlots::contentsOf(const RecordDecl &record) {
  if (record.isInvalidDecl() || !types_.holdsReferences(record)) return {};
  if (auto known = contents_.find(&record); known != contents_.end()) return known->second;
  Contents whole = contents_[&record] = {graph_.local(), graph_.local()};
  for (const ManagedTypes::Member &member : types_.membersOf(record)) {
    const auto *own = dyn_cast<FieldDecl>(member.decl);
    Contents part;
    if (own && isMarkedSlot(*own)) {
      part.hasMarkedSlot = true;
    } else if (own && isSlot(member.type)) {
      part.read = part.write = field(*own).interior;
    } else if (types_.holdsReferences(member.type)) {
      part = contentsOf(member.type);
    } else if (record.isUnion() && member.type->isPointerType()) {
      part.read = part.write = rawPointers();
    } else if (record.isUnion() &&
               (isNumber(member.type, context_) || !member.type->isScalarType())) {
      part.read = part.write = numbers();
    }
    graph_.add(part.read, whole.read);
    graph_.add(whole.write, part.write);
    whole.hasMarkedSlot |= part.hasMarkedSlot;
  }
  if (record.isUnion()) {
    graph_.add(whole.read, whole.write);
    if (whole.hasMarkedSlot) graph_.add(kSourceNode, whole.write, record.getLocation());
  }
  return contents_[&record] = whole;
}

void FlowSlots::copy(QualType from, QualType to) {
  if (context_.hasSameType(coreOf(from), coreOf(to))) return;
  Contents source = contentsOf(from), target = contentsOf(to);
  if (isUntyped(coreOf(to))) {
    // The bytes keep their type, and may be read as any.
    graph_.add(source.read, target.read);
  } else {
    graph_.add(source.hasMarkedSlot ? Node{kSourceNode} : source.read, target.write);
  }
}

// Whether a struct of the type `inner` is the first member of `outer`, however deep.
bool FlowSlots::startsWith(QualType outer, QualType inner) {
  while (!context_.hasSameType(outer, inner)) {
    const RecordDecl *record = outer->getAsRecordDecl();
    if (!record || record->isInvalidDecl()) return false;
    llvm::SmallVector<ManagedTypes::Member> members = types_.membersOf(*record->getDefinition());
    if (members.empty()) return false;
    outer = coreOf(members.front().type);
  }
  return inner->isRecordType();
}

void FlowSlots::reinterpret(QualType from, QualType to) {
  bool isReadOnly = to.isConstQualified();
  from = coreOf(from);
  to = coreOf(to);
  if (context_.hasSameType(from, to)) return;
  if (from->isFunctionProtoType() && to->isFunctionProtoType()) {
    return reinterpretFunction(*from->castAs<FunctionProtoType>(),
                               *to->castAs<FunctionProtoType>());
  }
  if (from->isPointerType() && to->isPointerType() && !isSlot(from) && !isSlot(to))
    return reinterpret(from->getPointeeType(), to->getPointeeType());
  Contents source = contentsOf(from), target = contentsOf(to);
  if (isUntyped(to)) {
    graph_.add(source.read, target.read);
    if (!isReadOnly) graph_.add(target.write, source.write);
    return;
  }
  // A struct that comes back from `void *` has the type that it had before, or is a member of that.
  if (isUntyped(from) ? !isSlot(to) : startsWith(from, to) || startsWith(to, from)) return;
  graph_.add(source.hasMarkedSlot ? Node{kSourceNode} : source.read, target.write);
  if (!isReadOnly) graph_.add(target.hasMarkedSlot ? Node{kSourceNode} : target.read, source.write);
}

void FlowSlots::reinterpretFunction(const FunctionProtoType &from, const FunctionProtoType &to) {
  auto slotOf = [&](const FunctionProtoType &type, int index) {
    return indirect(index == kResult ? type.getReturnType() : type.getParamType(index), index,
                    type.getNumParams());
  };
  flow(slotOf(from, kResult), slotOf(to, kResult));
  for (unsigned index = 0; index < std::min(from.getNumParams(), to.getNumParams()); ++index)
    flow(slotOf(to, static_cast<int>(index)), slotOf(from, static_cast<int>(index)));
}

}  // namespace tenure
