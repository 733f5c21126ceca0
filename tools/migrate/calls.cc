// The flows of calls, and the edits to those of the C library.

#include "tools/migrate/allocations.h"
#include "tools/migrate/flows.h"
#include "transforms/c/library_functions.h"

namespace tenure::migrate {

using namespace clang;

// `cast` is in parentheses, or is the name of a macro.
void Flows::addCast(const Expr &operand, std::string cast, std::function<bool()> isNeeded) {
  Span span = sources_.find(operand.getSourceRange());
  if (!span) return;
  bool needsParentheses = cast.front() != '(' || isa<BinaryOperator, AbstractConditionalOperator>(
                                                     operand.IgnoreImpCasts());
  program_.afterSolving.emplace_back([=, cast = std::move(cast), isNeeded = std::move(isNeeded)] {
    if (isNeeded())
      span.file->wrap(span, cast + (needsParentheses ? "(" : ""), needsParentheses ? ")" : "");
  });
}

// Any function may read what any call passes.
void Flows::passVariably(const Shape *shape, QualType type, bool isRead) {
  if (!shape) return;
  Fact any = graph_.named("...");
  isRead ? graph_.imply(any, shape->isReference) : graph_.imply(shape->isReference, any);
  if (!shape->target) return;
  Symbol &same = program_.symbols["... " + type.getCanonicalType().getAsString()];
  same.isDefined = true;
  graph_.share(std::exchange(same.shape, shape), shape);
}

const Shape *Flows::evaluate(const CallExpr &call) {
  const FunctionDecl *callee = call.getDirectCallee();
  SmallVector<const Shape *> arguments;
  for (const Expr *argument : call.arguments()) arguments.push_back(valueOf(argument));
  Allocations allocations(program_, sources_, shapes_, context_, isInWrapper_);
  const CastExpr *cast = castsOfCalls_.lookup(&call);
  auto shapeOf = [&](const Expr &each) { return valueOf(&each); };
  if (callee && isAllocator(*callee) &&
      (shapes_.isForeign(*callee) || callee->getName().starts_with("GC_")))
    return allocations.add(call, cast, nullptr, shapeOf);
  if (callee && (shapes_.isForeign(*callee) || callee->getName().starts_with("GC_")))
    return callLibrary(call, callee->getName());

  const Shape *code = valueOf(call.getCallee());
  if (!code || !code->isCode) return shapes_.fresh(call.getType(), false);
  const auto *prototype = call.getCallee()->getType()->getPointeeType()->getAs<FunctionProtoType>();
  for (auto [index, argument] : llvm::enumerate(call.arguments())) {
    if (index + 1 < code->signature.size()) {
      assign(code->signature[index + 1], argument->getType(), argument);
    } else if (prototype) {
      passVariably(arguments[index], argument->getType(), false);
    }
  }
  if (!prototype) {
    // Its definition, or the functions that it may point to, show its parameters.
    Shape used = {.signature = {nullptr}, .isCode = true};
    for (const Expr *argument : call.arguments()) {
      used.signature.push_back(shapes_.fresh(argument->getType(), true));
      convert(*argument, valueOf(argument), used.signature.back());
    }
    graph_.addBeside(std::move(used), *code);
  }
  if (callee && !callee->isDefined()) checkDefinition(*callee, *code);
  const Shape *result = code->signature.front();
  return callee && result && mayWrapAllocator(*callee)
             ? allocations.add(call, cast, result, shapeOf)
             : result;
}

// A function with a reference in its signature is called as managed code.
void Flows::checkDefinition(const FunctionDecl &callee, const Shape &code) {
  program_.afterSolving.emplace_back([&code, &program = program_, symbol = shapes_.symbolOf(callee),
                                      place = sources_.placeOf(callee.getLocation())] {
    auto isReference = [&](const Shape *part) { return program.graph.isReference(part); };
    if (program.symbols[symbol].isDefined || llvm::none_of(code.signature, isReference)) return;
    program.leave(place, "'" + symbol +
                             "' now takes or gives a reference, and no listed file defines it; "
                             "list its file, or mark it TENURE_NATIVE");
  });
}

const Shape *Flows::callLibrary(const CallExpr &call, StringRef name) {
  ArrayRef<const Expr *> operands(call.getArgs(), call.getNumArgs());
  if (name.starts_with("__sync_") && !operands.empty()) return exchange(call, operands);
  if (name == "strtok" && operands.size() == 2) return callTokenizer(call);
  if (llvm::is_contained({"free", "GC_free", "GC_debug_free"}, name) && operands.size() == 1)
    callFree(call);
  if (name.starts_with("GC_") && name.contains("register_finalizer") && operands.size() == 5) {
    callFinalizer(call);
    return nullptr;
  }
  if (name == "qsort" && operands.size() == 4) callSort(call);
  for (const Expr *operand : operands) {
    if (const Shape *shape = valueOf(operand); shape && shape->isCode) graph_.forbid(shape);
  }
  LibraryFunction facts = libraryFunctionNamed(name);
  auto argument = [&](size_t index) {
    return index < operands.size() ? valueOf(operands[index]) : nullptr;
  };
  if (facts.isBulk) graph_.share(argument(0), argument(1));
  const Shape *given = argument(facts.returned);
  size_t cursorIndex = facts.cursor.value_or(operands.size());
  if (const Shape *cursor = argument(cursorIndex); cursor && cursor->target) {
    if (cursorIndex != 0) graph_.flow(given, cursor->target);
    given = cursor->target;
    addCast(*operands[cursorIndex], "(char **)",
            [given, &graph = graph_] { return graph.isReference(given); });
  }
  if (facts.kind == LibraryFunction::kUnknown && call.getType()->isPointerType() &&
      call.getType()->getPointeeType()->isArithmeticType()) {
    // The result may be one of the buffers that it is given, and all that keeps that alive.
    const Shape *result = shapes_.fresh(call.getType(), true);
    for (const Expr *operand : operands) {
      if (valueOf(operand) && context_.hasSameType(operand->getType(), call.getType()))
        graph_.imply(valueOf(operand)->isReference, result->isReference);
    }
    return result;
  }
  bool isIdentity = llvm::is_contained({"__builtin_assume_aligned", "__builtin_expect"}, name);
  if (!given || !call.getType()->isPointerType() ||
      (facts.kind != LibraryFunction::kReturnsArgument && !isIdentity)) {
    return shapes_.fresh(call.getType(), false);
  }
  const Shape *result = graph_.addBeside(
      shapes_.pointerTo(call.getType()->getPointeeType(), nullptr, given->isReference), *given);
  if (roots_.contains(given)) roots_.insert(result);
  return result;
}

// A call with null goes on in the string of any other.
const Shape *Flows::callTokenizer(const CallExpr &call) {
  Fact isManaged = graph_.named("strtok");
  if (const Shape *text = valueOf(call.getArg(0))) graph_.imply(text->isReference, isManaged);
  program_.afterSolving.emplace_back(
      [isManaged, name = sources_.find(call.getCallee()->getSourceRange()), &graph = graph_] {
        if (name && graph.isTrue(isManaged)) name.file->replace(name, {"tenure_strtok"});
      });
  return graph_.add(shapes_.pointerTo(context_.CharTy, nullptr, isManaged));
}

void Flows::callSort(const CallExpr &call) {
  const Shape *array = valueOf(call.getArg(0)), *compare = valueOf(call.getArg(3));
  if (!array || !compare) return;
  for (const Shape *parameter : llvm::drop_begin(compare->signature))
    graph_.share(array, parameter);
  const Expr *elements = call.getArg(0)->IgnoreParenCasts();
  const Type *element = elements->getType()->getPointeeOrArrayElementType();
  Expr::EvalResult size;
  if (element->isIncompleteType() || !call.getArg(2)->EvaluateAsInt(size, context_) ||
      size.Val.getInt() != context_.getTypeSizeInChars(element).getQuantity()) {
    return;
  }
  Written whole = sources_.find(call.getSourceRange());
  auto part = [&](const Expr *each) -> Span {
    return sources_.find(each->getSourceRange(), whole);
  };
  Span parts[] = {part(elements), part(call.getArg(1)), part(call.getArg(3))};
  if (!llvm::all_of(parts, [](Span each) { return bool(each); })) return;
  program_.afterSolving.emplace_back([=, &graph = graph_] {
    if (!graph.isReference(array) || !graph.isTrue(graph.holdsReferences(array->region))) return;
    whole.file->replace(whole, {"TENURE_SORT(", parts[0], ", ", parts[1], ", ", parts[2], ")"});
  });
}

// One that asks for the earlier finalizer, or removes it, is left to the user.
void Flows::callFinalizer(const CallExpr &call) {
  auto isNull = [&](unsigned index) {
    return call.getArg(index)->isNullPointerConstant(context_, Expr::NPC_ValueDependentIsNull) !=
           Expr::NPCK_NotNull;
  };
  convert(*call.getArg(1), valueOf(call.getArg(1)), shapes_.finalizer());
  Written whole = sources_.find(call.getSourceRange());
  auto part = [&](unsigned index) -> Span {
    return sources_.find(call.getArg(index)->getSourceRange(), whole);
  };
  if (isNull(1) || !isNull(3) || !isNull(4) || !part(0) || !part(1) || !part(2)) return;
  whole.file->replace(whole, {"tenure_add_finalizer(", part(0), ", ", part(1), ", ", part(2), ")"});
  program_.afterSolving.emplace_back(
      [whole, context = valueOf(call.getArg(2)), &program = program_] {
        if (program.graph.isReference(context)) {
          program.leave(whole,
                        "a finalizer's context does not keep its object alive; pass a handle from "
                        "tenure_new_handle");
        } else if (!std::exchange(program.hasFinalizers, true)) {
          program.leave(whole,
                        "finalizers do not run by themselves; call tenure_run_finalizers now and "
                        "then, or tenure_start_finalizer_thread once");
        }
      });
}

void Flows::callFree(const CallExpr &call) {
  Written whole = sources_.find(call.getSourceRange());
  Span operand = sources_.find(call.getArg(0)->getSourceRange(), whole);
  if (!operand) return;
  bool isBoehms = call.getDirectCallee()->getName() != "free";
  program_.afterSolving.emplace_back([=, pointer = valueOf(call.getArg(0)), &graph = graph_] {
    if (isBoehms) return whole.file->replace(whole, {"(void)(", operand, ")"});
    if (graph.isReference(pointer)) whole.file->replace(whole, {"TENURE_FREE(", operand, ")"});
  });
}

}  // namespace tenure::migrate
