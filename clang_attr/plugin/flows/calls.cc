// The flows of calls, and of the functions of the C library and the runtime.

#include "clang_attr/declarations.h"
#include "clang_attr/plugin/conversions.h"
#include "clang_attr/plugin/flows/walker.h"
#include "clang_attr/plugin/origins.h"
#include "collector/managed_names.h"

namespace tenure {
namespace {

using namespace clang;

bool isOneOf(StringRef name, ArrayRef<StringRef> names) { return llvm::is_contained(names, name); }

bool isNative(const FunctionDecl &function) {
  return llvm::any_of(attributesOf(function),
                      [](const IrAttribute &each) { return each.key == kNativeAttribute; });
}

}  // namespace

// Without the conversions that only fit a pointer to a function's parameter.
const Expr *FlowWalker::withoutPointerCasts(const Expr *argument) {
  for (;;) {
    const auto *conversion = dyn_cast<CastExpr>(argument->IgnoreParens());
    if (!conversion || !llvm::is_contained({CK_AddressSpaceConversion, CK_BitCast, CK_NoOp},
                                           conversion->getCastKind())) {
      return argument;
    }
    argument = conversion->getSubExpr();
  }
}

QualType FlowWalker::passedType(const Expr &expression) const {
  return expression.isGLValue() ? context_.getPointerType(expression.getType())
                                : expression.getType().getUnqualifiedType();
}

Facts FlowWalker::pass(const FunctionDecl &callee, ArrayRef<const Expr *> arguments) {
  need(callee);
  for (auto [index, argument] : llvm::enumerate(arguments)) {
    if (callee.isVariadic() && index >= callee.getNumParams()) {
      passVariably(*argument);
      continue;
    }
    QualType type = passedType(*argument);
    assign(
        {type, slots_.isSlot(type) ? slots_.parameter(callee, static_cast<int>(index)) : Facts()},
        argument);
  }
  return slots_.parameter(callee, FlowSlots::kResult);
}

// Without the conversion that ConversionChecker has added.
void FlowWalker::passVariably(const Expr &converted) {
  const auto *cast = dyn_cast<ImplicitCastExpr>(&converted);
  bool isAdded = cast && llvm::is_contained({CK_AddressSpaceConversion, CK_IntegralToPointer},
                                            cast->getCastKind());
  const Expr *argument = isAdded ? cast->getSubExpr() : &converted;
  QualType type = passedType(*argument);
  assign({type, slots_.isSlot(type) ? slots_.variableArguments() : Facts()}, argument);
}

Facts FlowWalker::evaluate(const CallExpr &call) {
  ArrayRef<const Expr *> arguments(call.getArgs(), call.getNumArgs());
  const FunctionDecl *callee = call.getDirectCallee();
  LibraryFunction facts = libraryFunctionOf(callee);
  if (facts.kind == LibraryFunction::kUnknown) noteLoans(call);
  if (facts.cursor && *facts.cursor < arguments.size() &&
      isReferenceCursor(*arguments[*facts.cursor])) {
    store(targetOf(withoutPointerCasts(arguments[*facts.cursor])),
          offsets_.source(call.getExprLoc()), call.getExprLoc());
  }
  if (!callee) {
    walk(call.getCallee());
    QualType target = call.getCallee()->getType()->getPointeeType();
    const auto *prototype = target.isNull() ? nullptr : target->getAs<FunctionProtoType>();
    unsigned count = prototype ? prototype->getNumParams() : arguments.size();
    for (auto [index, argument] : llvm::enumerate(arguments)) {
      QualType type = passedType(*argument);
      index >= count
          ? passVariably(*argument)
          : assign({type, slots_.indirect(type, static_cast<int>(index), count)}, argument);
    }
    return slots_.indirect(passedType(call), FlowSlots::kResult, count);
  }
  if (std::optional<Facts> result = callLibrary(call, *callee, arguments)) return *result;
  if (const auto *member = dyn_cast<MemberExpr>(call.getCallee()->IgnoreParenImpCasts()))
    walk(member->getBase());
  if (const auto *method = dyn_cast<CXXMethodDecl>(callee);
      method && isa<CXXOperatorCallExpr>(call) && !method->isExplicitObjectMemberFunction()) {
    walk(arguments.consume_front());
  }
  return pass(*callee, arguments);
}

// Native code may hand back any address in an object that it has been given.
void FlowWalker::noteLoans(const CallExpr &call) {
  const FunctionDecl *callee = call.getDirectCallee();
  StringRef name = nameOf(callee);
  bool lendsAll =
      (callee && isNative(*callee)) || name.contains("_pin") || name == "tenure_fixed_address";
  unsigned named = firstVariableArgument(call);
  for (auto [index, argument] : llvm::enumerate(call.arguments())) {
    if ((isManagedReference(argument->getType()) && !lendsAll) || !mayBeObject(*argument)) continue;
    // The code of a function that this file defines shows whether it reads raw pointers.
    bool isSeen = index >= named && !lendsAll &&
                  (isManagedCall(call, types_) ||
                   (callee && (callee->isDefined() || callee->hasAttr<FormatAttr>())));
    graph_.add(offsets_.source(call.getExprLoc()).interior,
               isSeen ? slots_.variableLoans() : slots_.loans());
  }
}

// The functions whose code no file shows.
std::optional<Facts> FlowWalker::callLibrary(const CallExpr &call, const FunctionDecl &callee,
                                             ArrayRef<const Expr *> arguments) {
  StringRef name = callee.getIdentifier() ? callee.getName() : "";
  bool isRuntime = name.starts_with("tenure_") && !callee.isDefined();
  bool isBuiltin = callee.getBuiltinID() != 0 || (callee.isImplicit() && name.starts_with("__"));
  name.consume_front("__builtin_");
  if (name.starts_with("__sync_") && !arguments.empty()) return exchange(call, arguments);
  if (arguments.size() >= 3 &&
      isOneOf(name.ltrim('_').split('_').first, {"bcopy", "memcpy", "memmove", "mempcpy"}) &&
      (isBuiltin || !name.contains('_'))) {
    copy(*arguments[name == "bcopy"], *arguments[name != "bcopy"], call.getExprLoc());
    for (const Expr *size : arguments.drop_front(2)) walk(size);
    return isManagedReference(call.getType()) ? offsets_.source(call.getExprLoc()) : Facts();
  }
  if (!isRuntime && !isBuiltin && (callee.isDefined() || !isNative(callee))) return std::nullopt;

  // These pass what a pointer points to on to the program's own code.
  bool callsBack =
      isOneOf(name, {"tenure_add_finalizer", "tenure_add_roots", "tenure_sort_", "tenure_suspend"});
  Facts all;
  for (const Expr *argument : arguments) {
    bool isKept = callsBack || (!isRuntime && !isBuiltin);
    all = slots_.join(all, operand(isKept ? argument : withoutPointerCasts(argument)));
  }
  if (isRuntime) return callRuntime(name, all, call.getExprLoc());
  if (isOneOf(name, {"addressof", "__addressof", "as_const", "assume_aligned", "expect", "forward",
                     "launder", "move", "move_if_noexcept"})) {
    return all;
  }
  // As strchr does, it may give a pointer into an argument.
  bool takesReference = llvm::any_of(
      arguments, [](const Expr *argument) { return isManagedReference(argument->getType()); });
  return takesReference && isManagedReference(call.getType()) ? offsets_.source(call.getExprLoc())
                                                              : Facts();
}

Facts FlowWalker::callRuntime(StringRef name, const Facts &arguments, SourceLocation location) {
  // The collector reads what these keep as it does an unmarked slot.
  if (name.ends_with("_handle") ||
      isOneOf(name, {"tenure_hide", "tenure_new_ephemeron", "tenure_new_weak"}))
    graph_.add(arguments.interior, kHeapNode, location);
  if (name.ends_with("_pin_")) graph_.add(arguments.interior, slots_.rawPointers());
  if (name == "tenure_strtok") return offsets_.source(location);
  if (name == "tenure_hide") return {arguments.interior, arguments.tagged, kSourceNode};
  if (name == "tenure_reveal")
    return {graph_.join(graph_.join(arguments.interior, arguments.sum), slots_.numbers())};
  return {};
}

void FlowWalker::copy(const Expr &to, const Expr &from, SourceLocation location) {
  Lvalue target = targetOf(withoutPointerCasts(&to)), source = targetOf(withoutPointerCasts(&from));
  if (slots_.isSlot(source.type) && (slots_.isSlot(target.type) || isNumber(target.type, context_)))
    return store(target, load(source, location), location);
  if (slots_.isSlot(target.type) && isNumber(source.type, context_))
    return store(target, {graph_.join(source.contents.interior, slots_.numbers())}, location);
  addressOf(source, location);
  addressOf(target, location);
  FlowSlots::Contents contents = slots_.contentsOf(source.type);
  if (!target.isInHeap()) {
    if (!source.isInHeap() || contents.hasMarkedSlot) slots_.copy(source.type, target.type);
  } else if (contents.hasMarkedSlot && target.type->isRecordType() &&
             !slots_.contentsOf(target.type).hasMarkedSlot) {
    graph_.add(offsets_.source(location).interior, kHeapNode, location);
  } else if (!source.isInHeap()) {
    graph_.add(contents.read, kHeapNode, location);
  }
}

// Any atomic operation: it may store each operand, and gives or leaves behind the old value.
Facts FlowWalker::exchange(const Expr &operation, ArrayRef<const Expr *> operands) {
  SourceLocation location = operation.getExprLoc();
  Lvalue place = targetOf(withoutPointerCasts(operands.consume_front()));
  Facts old = load(place, location);
  for (const Expr *each : operands) {
    if (!each) continue;
    QualType type = each->getType();
    if (type->isPointerType() &&
        context_.hasSameType(type->getPointeeType().getAtomicUnqualifiedType(),
                             place.type.getAtomicUnqualifiedType())) {
      store(targetOf(each), old, location);
    } else {
      store(place, valueOf(each), location);
    }
  }
  return old;
}

}  // namespace tenure
