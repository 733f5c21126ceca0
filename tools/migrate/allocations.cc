#include "tools/migrate/allocations.h"

#include "llvm/ADT/StringSwitch.h"

namespace tenure::migrate {
namespace {

using namespace clang;
using Typed = Allocations::Typed;

struct Allocator {
  enum Kind { kNone, kNew, kResize, kDuplicate } kind = kNone;
  bool isBoehms = false;
  bool isAtomic = false;
};

Allocator allocatorNamed(StringRef name) {
  bool isBoehms = name.consume_front("GC_");
  if (isBoehms) name.consume_front("debug_"), name.consume_back("_ignore_off_page");
  auto kind = llvm::StringSwitch<Allocator::Kind>(name)
                  .Case("malloc", Allocator::kNew)
                  .Case("malloc_atomic", isBoehms ? Allocator::kNew : Allocator::kNone)
                  .Case("calloc", isBoehms ? Allocator::kNone : Allocator::kNew)
                  .Case("realloc", Allocator::kResize)
                  .Case("strdup", Allocator::kDuplicate)
                  .Case("strndup", Allocator::kDuplicate)
                  .Default(Allocator::kNone);
  return {kind, isBoehms, name == "malloc_atomic"};
}

// The allocator under any number of wrappers.
Allocator allocatorBehind(const std::string &symbol, const Program &program) {
  std::string name = symbol;
  for (size_t steps = 0; steps < program.symbols.size(); ++steps) {
    auto found = program.symbols.find(name);
    if (found == program.symbols.end() || found->second.wrapped.empty()) break;
    name = found->second.wrapped;
  }
  return name == symbol ? Allocator() : allocatorNamed(name);
}

const UnaryExprOrTypeTraitExpr *asSize(const Expr *expression) {
  const auto *size = dyn_cast<UnaryExprOrTypeTraitExpr>(expression->IgnoreParenCasts());
  return size && size->getKind() == UETT_SizeOf &&
                 !size->getTypeOfArgument()->isVariablyModifiedType()
             ? size
             : nullptr;
}

SmallVector<const Expr *, 2> operandsOf(const Expr *expression, BinaryOperatorKind kind) {
  const auto *binary = dyn_cast<BinaryOperator>(expression->IgnoreParenCasts());
  if (!binary || binary->getOpcode() != kind) return {expression};
  return {binary->getLHS(), binary->getRHS()};
}

// Puts the one that is a `sizeof` first. Returns whether there is one.
bool orderBySize(MutableArrayRef<const Expr *> operands) {
  if (!asSize(operands.front())) std::swap(operands.front(), operands.back());
  return asSize(operands.front()) != nullptr;
}

Replacement concatenate(std::initializer_list<Replacement> pieces) {
  Replacement all;
  for (const Replacement &piece : pieces) llvm::append_range(all, piece);
  return all;
}

// One call, as it is written.
struct Site {
  Replacement bySize(bool hasReferences) const {
    if (!old) {
      return concatenate(
          {{hasReferences ? "TENURE_NEW_WORDS(" : "TENURE_NEW_ARRAY(char, "}, size, {")"}});
    }
    if (!hasReferences)
      return concatenate({{"tenure_resize(", old, ", TENURE_LAYOUT(char[]), "}, size, {")"}});
    return concatenate(
        {{"tenure_resize(", old, ", TENURE_WORDS_LAYOUT, TENURE_WORD_COUNT("}, size, {"))"}});
  }

  Replacement byType() const {
    Replacement count = typed.kind == Typed::kOne ? Replacement{"1"} : Replacement{typed.count};
    if (old && resizesItsOwnType) return concatenate({{"TENURE_RESIZE(", old, ", "}, count, {")"}});
    if (old) {
      return concatenate({{"tenure_resize(", old, ", TENURE_LAYOUT("},
                          typed.type,
                          {typed.kind == Typed::kFlexible ? "), " : "[]), "},
                          count,
                          {")"}});
    }
    if (typed.kind == Typed::kOne) return concatenate({{"TENURE_NEW("}, typed.type, {")"}});
    return concatenate(
        {{typed.kind == Typed::kArray ? "TENURE_NEW_ARRAY(" : "TENURE_NEW_FLEXIBLE("},
         typed.type,
         {", "},
         count,
         {")"}});
  }

  // Returns whether the memory has become words.
  bool rewrite(bool hasReferences, bool isTypeWrong) const {
    Replacement fallback = size.empty() ? Replacement() : bySize(true);
    auto fitted = [](bool fits, const Replacement &made) {
      return fits ? made : concatenate({{"(TenureRef)"}, made});
    };
    if (typed.kind != Typed::kUnknown && !isTypeWrong) {
      Span replaced = withCast ? withCast : call;
      replaced.file->replace(replaced, fitted(takesElements, byType()), fallback);
      return false;
    }
    if (size.empty()) return false;
    call.file->replace(call, fitted(hasReferences || takesBytes, bySize(hasReferences)), fallback);
    return hasReferences;
  }

  Written call;
  Span withCast;  // If the cast is to the very type that it allocates.
  Span old;
  Replacement size;
  Typed typed;
  bool resizesItsOwnType = false;
  // Whether the result goes where a reference of that type needs no cast.
  bool takesElements = true, takesBytes = true;
};

std::string whyWords(const Typed &typed) {
  return std::string("these objects are ambiguous words, which is slower, since ") +
         (typed.kind == Typed::kUnknown
              ? "the size shows no type; if this function is an allocator that does more than "
                "allocate, call TENURE_NEW in its place"
              : "their memory may hold references where their type has none");
}

}  // namespace

bool isAllocator(const FunctionDecl &function) {
  return function.getIdentifier() && allocatorNamed(function.getName()).kind != Allocator::kNone;
}

Replacement Allocations::spell(const UnaryExprOrTypeTraitExpr &size, const Written &call) {
  if (size.isArgumentType()) {
    // Qualifiers have no location, and make no difference here.
    Span written = sources_.find(size.getArgumentTypeInfo()->getTypeLoc().getSourceRange(), call);
    if (written) return {written};
  }
  QualType type = size.getTypeOfArgument().getUnqualifiedType();
  std::string name = type.getAsString(context_.getPrintingPolicy());
  // A variable may hide the type's name, as in `node *node`.
  Span operand =
      size.isArgumentType()
          ? Span()
          : sources_.find(size.getArgumentExpr()->IgnoreParens()->getSourceRange(), call);
  bool isPlain = name.find_first_of("*([") == std::string::npos &&
                 !(operand && operand.text().ltrim("*(") == name);
  if (isPlain && !call.isInMacro) return {name};
  return operand ? Replacement{"__typeof_unqual__(", operand, ")"} : Replacement();
}

// The size is the product of one or two `factors`.
Typed Allocations::typeOf(ArrayRef<const Expr *> factors, const Written &call, const Shape &made,
                          ShapeOf shapeOf) {
  SmallVector<const Expr *, 2> terms(factors), product(factors);
  if (factors.size() == 1) {
    terms = operandsOf(factors.front(), BO_Add);
    product = operandsOf(factors.front(), BO_Mul);
  }
  Expr::EvalResult one;
  Typed typed;
  const UnaryExprOrTypeTraitExpr *size = nullptr;
  if (orderBySize(product)) {
    size = asSize(product.front());
    bool isOne = product.size() == 1 ||
                 (factors.size() == 2 && product.back()->EvaluateAsInt(one, context_) &&
                  one.Val.getInt() == 1);
    typed.kind = isOne ? Typed::kOne : Typed::kArray;
  } else if (factors.size() == 1 && orderBySize(terms)) {
    size = asSize(terms.front());
    const RecordDecl *record = size->getTypeOfArgument()->getAsRecordDecl();
    if (!record || !record->hasFlexibleArrayMember()) return {};
    const FieldDecl *last = nullptr;
    for (const FieldDecl *field : record->fields()) last = field;
    const ArrayType *tail = last ? context_.getAsIncompleteArrayType(last->getType()) : nullptr;
    product = operandsOf(terms.back(), BO_Mul);
    if (!tail) return {};
    CharUnits unit = orderBySize(product) && product.size() == 2
                         ? context_.getTypeSizeInChars(asSize(product.front())->getTypeOfArgument())
                         : (product = {terms.back()}, CharUnits::One());
    if (unit != context_.getTypeSizeInChars(tail->getElementType())) return {};
    typed.kind = Typed::kFlexible;
  } else {
    return {};
  }
  typed.element = size->getTypeOfArgument();
  typed.type = spell(*size, call);
  if (typed.kind != Typed::kOne)
    typed.count = sources_.find(product.back()->IgnoreParenImpCasts()->getSourceRange(), call);
  const RecordDecl *record = typed.element->getAsRecordDecl();
  if (typed.type.empty() || (typed.kind != Typed::kOne && !typed.count) ||
      typed.element->isArrayType() || typed.element->isVoidType() ||
      (record && record->hasFlexibleArrayMember() && typed.kind == Typed::kArray)) {
    return {};
  }
  const Shape *element = size->isArgumentType()
                             ? shapes_.of(size->getArgumentTypeInfo()->getTypeLoc())
                             : shapeOf(*size->getArgumentExpr());
  program_.graph.addBeside(shapes_.pointerTo(typed.element, element, 0), made);
  typed.isNumber =
      !record && !(element && element->isReference) && !shapes_.carriesAddresses(typed.element);
  typed.record = shapes_.recordOf(typed.element);
  if (typed.record) program_.overlays.addAllocation(*typed.record);
  if (record) typed.hidesReferences = shapes_.hidesReferences(*record);
  typed.pointer = element && element->isReference ? element : nullptr;
  return typed;
}

const Shape *Allocations::add(const CallExpr &call, const CastExpr *cast, const Shape *result,
                              ShapeOf shapeOf) {
  Graph &graph = program_.graph;
  const FunctionDecl &callee = *call.getDirectCallee();
  Allocator direct = result ? Allocator() : allocatorNamed(callee.getName());
  const Shape *made = shapes_.fresh(call.getType(), true);
  ArrayRef<const Expr *> factors(call.getArgs(), call.getNumArgs());
  // Boehm's debugging allocators also take a file and a line.
  if (callee.getName().starts_with("GC_debug_") && factors.size() > 2)
    factors = factors.drop_back(2);
  if (!made || factors.size() < (direct.kind == Allocator::kResize ? 2 : 1))
    return result ? result : made;

  Site site = {sources_.find(call.getSourceRange())};
  const auto *written = dyn_cast_or_null<ExplicitCastExpr>(cast);
  bool isInBoehmsMacro = written && sources_.isBoehms(written->getBeginLoc());
  if (isInBoehmsMacro) {
    // As GC_NEW does, the macro has parentheses around its cast.
    const SourceManager &sources = context_.getSourceManager();
    site.call =
        sources_.find(sources.getImmediateExpansionRange(written->getBeginLoc()).getAsRange());
  }
  auto spanOf = [&](const Expr *part) -> Span {
    return sources_.find(part->getSourceRange(), site.call);
  };
  if (direct.kind == Allocator::kDuplicate) {
    if (!direct.isBoehms) return shapes_.fresh(call.getType(), false);
    Span text = spanOf(factors.front()), limit = spanOf(factors.back());
    if (text && limit) {
      site.call.file->replace(
          site.call, factors.size() == 1 ? Replacement{"TENURE_STRDUP(", text, ")"}
                                         : Replacement{"TENURE_STRNDUP(", text, ", ", limit, ")"});
    }
    graph.assume(made->isReference);
    program_.allocates = true;
    return made;
  }

  const Expr *old = direct.kind == Allocator::kResize ? factors.consume_front() : nullptr;
  const Shape *oldShape = old ? shapeOf(*old) : nullptr;
  graph.share(made, oldShape);
  if (oldShape) graph.imply(made->isReference, oldShape->isReference);
  if (old) site.old = spanOf(old);
  if (Span first = spanOf(factors.front()), second = spanOf(factors.back()); first && second)
    site.size = factors.size() == 1 ? Replacement{first}
                                    : Replacement{"(size_t)(", first, ") * (", second, ")"};
  site.typed = typeOf(factors, site.call, *made, shapeOf);
  // GC_NEW has the size in its own body.
  if (site.size.empty() && site.typed.kind == Typed::kOne)
    site.size = concatenate({{"sizeof("}, site.typed.type, {")"}});
  if (site.typed.kind != Typed::kUnknown) {
    auto isOfElements = [&](const Expr *pointer) {
      QualType target = pointer->getType()->getPointeeType();
      return !target.isNull() && context_.hasSameUnqualifiedType(target, site.typed.element);
    };
    site.resizesItsOwnType =
        old && site.typed.kind != Typed::kFlexible && isOfElements(old->IgnoreParenImpCasts());
    if (written && !isInBoehmsMacro && !site.call.isInMacro && isOfElements(written) &&
        (!old || site.resizesItsOwnType)) {
      Span whole = sources_.find(written->getSourceRange());
      if (whole.contains(site.call)) site.withCast = whole;
    }
    // Room for pointers may be asked for as room for something else of their size.
    QualType used = cast ? cast->getType()->getPointeeType() : QualType();
    if (site.typed.pointer && !used.isNull() && !used->isPointerType() && !used->isVoidType())
      site.typed.kind = Typed::kUnknown;
  }

  if (cast && !written && !old && !site.call.isInMacro) {
    QualType used = cast->getType()->getPointeeType();
    site.takesBytes = used->isVoidType() || used->isCharType();
    site.takesElements = used->isVoidType() || site.typed.kind == Typed::kUnknown ||
                         context_.hasSameUnqualifiedType(used, site.typed.element);
  }

  auto allocator = std::make_shared<Allocator>(direct);
  Fact holds = graph.holdsReferences(made->region);
  program_.beforeSolving.emplace_back([=, symbol = shapes_.symbolOf(callee), &program = program_] {
    if (result) *allocator = allocatorBehind(symbol, program);
    if (result && allocator->kind != Allocator::kNew) return program.graph.link(result, made);
    program.allocates |= allocator->isBoehms;
    allocator->isBoehms ? program.graph.assume(made->isReference)
                        : program.graph.equate(made->isReference, holds);
  });
  bool isTypedByCast = cast && cast->getType()->getPointeeType()->isRecordType();
  program_.afterSolving.emplace_back([=, isInWrapper = isInWrapper_, &graph, &program = program_] {
    if (allocator->kind == Allocator::kNone || !site.call || (old && !site.old)) return;
    if (graph.isReference(made)) {
      const Typed &typed = site.typed;
      bool isOverlaid =
          !allocator->isAtomic &&
          (graph.isTrue(typed.hidesReferences) ||
           (typed.record && program.overlays.isOverlaid(*typed.record, made->region)));
      // A wrapper has lost its callers, but may get new ones.
      bool hasReferences =
          isOverlaid || (isInWrapper && !allocator->isAtomic) ||
          (graph.isTrue(holds) && (!allocator->isAtomic || isTypedByCast || typed.pointer));
      if (site.rewrite(hasReferences, isOverlaid || (typed.isNumber && hasReferences)) &&
          !isInWrapper) {
        program.notes.emplace_back(site.call.file, site.call.begin, whyWords(typed));
      }
    } else if (graph.isReference(oldShape)) {
      site.old.file->wrap(site.old, "TENURE_RAW(", ")");
    }
  });
  return made;
}

}  // namespace tenure::migrate
