// The address space of an lvalue says whether it is in the heap, and a store to an unmarked slot
// there is an edge to kHeapNode. A load from such a slot needs no edge: it gives an interior
// pointer only if one was stored, and then the program has the trait already.
//
// The order of statements is ignored, and each expression is read once.

#include "clang_attr/plugin/flow_walker.h"

#include "clang/AST/ASTLambda.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/RecordLayout.h"
#include "clang_attr/declarations.h"
#include "clang_attr/plugin/flow_offsets.h"
#include "collector/managed_names.h"

namespace tenure {
namespace {

using namespace clang;

// An lvalue.
struct Place {
  QualType type;
  Facts contents = {};
  Facts address = {};
  bool isMarked = false;
  bool isInUnion = false;

  bool isInHeap() const { return isInManagedMemory(type); }
};

bool isOneOf(StringRef name, ArrayRef<StringRef> names) { return llvm::is_contained(names, name); }

bool isNative(const FunctionDecl &function) {
  return llvm::any_of(attributesOf(function),
                      [](const IrAttribute &each) { return each.key == kNativeAttribute; });
}

// Whether a raw pointer is certain to be of new memory, which holds nothing yet.
bool isNewMemory(const Expr &pointer) {
  const auto *call = dyn_cast<CallExpr>(pointer.IgnoreParenCasts());
  const FunctionDecl *callee = call ? call->getDirectCallee() : nullptr;
  return callee && callee->getIdentifier() &&
         isOneOf(callee->getName(), {"calloc", "malloc", "tenure_alloc_block_", "tenure_pin_"});
}

// Without the conversions that only fit a pointer to a function's parameter.
const Expr *withoutPointerCasts(const Expr *argument) {
  for (;;) {
    const auto *conversion = dyn_cast<CastExpr>(argument->IgnoreParens());
    if (!conversion || !llvm::is_contained({CK_AddressSpaceConversion, CK_BitCast, CK_NoOp},
                                           conversion->getCastKind())) {
      return argument;
    }
    argument = conversion->getSubExpr();
  }
}

class Walker {
 public:
  Walker(ManagedTypes &types, FlowGraph &graph)
      : types_(types),
        context_(types.context()),
        graph_(graph),
        slots_(graph, types),
        offsets_(graph, slots_, types) {}

  void run(ArrayRef<const ValueDecl *> symbols) {
    for (const ValueDecl *symbol : symbols) {
      if (symbol->isUsed() || context_.DeclMustBeEmitted(symbol)) need(*symbol);
    }
    while (!pending_.empty()) {
      const ValueDecl *next = pending_.pop_back_val();
      function_ = dyn_cast<FunctionDecl>(next);
      function_ ? define(*function_) : initialize(*cast<VarDecl>(next));
    }
  }

 private:
  // Declarations ---------------------------------------------------------------------------------

  void need(const ValueDecl &symbol) {
    const ValueDecl *definition = nullptr;
    if (const auto *function = dyn_cast<FunctionDecl>(&symbol)) {
      definition = function->getDefinition();
    } else if (const VarDecl *initialized = nullptr;
               cast<VarDecl>(symbol).getAnyInitializer(initialized)) {
      definition = initialized;
    }
    if (definition && !definition->isTemplated() && seen_.insert(definition).second)
      pending_.push_back(definition);
  }

  void define(const FunctionDecl &function) {
    // dlsym may find it, and a lambda converts to a pointer with no code that shows it.
    if (isLambdaCallOperator(&function) ||
        (function.isExternallyVisible() && context_.DeclMustBeEmitted(&function))) {
      slots_.expose(function);
    }
    if (const auto *alias = function.getAttr<AliasAttr>()) {
      auto found =
          context_.getTranslationUnitDecl()->lookup(&context_.Idents.get(alias->getAliasee()));
      if (const auto *target = found.find_first<FunctionDecl>()) {
        slots_.redirect(function, *target);
        need(*target);
      }
    }
    if (const auto *method = dyn_cast<CXXMethodDecl>(&function)) inheritCalls(*method);
    for (auto [index, parameter] : llvm::enumerate(function.parameters()))
      slots_.flow(slots_.parameter(function, static_cast<int>(index)), slots_.variable(*parameter));
    if (const auto *constructor = dyn_cast<CXXConstructorDecl>(&function)) {
      for (const CXXCtorInitializer *initializer : constructor->inits()) {
        const FieldDecl *field = initializer->getAnyMember();
        field ? assign(placeOf(*field), initializer->getInit()) : walk(initializer->getInit());
      }
    }
    walk(function.getBody());
  }

  void inheritCalls(const CXXMethodDecl &method) {
    if (!overriders_.insert(method.getCanonicalDecl()).second) return;
    for (const CXXMethodDecl *base : method.getCanonicalDecl()->overridden_methods()) {
      slots_.redirect(*base, method);
      inheritCalls(*base);
    }
  }

  void initialize(const VarDecl &variable) {
    Place place = {variable.getType(), slots_.variable(variable)};
    for (QualType type = place.type; type->isVariableArrayType();) {
      const VariableArrayType *array = context_.getAsVariableArrayType(type);
      walk(array->getSizeExpr());
      type = array->getElementType();
    }
    // A constant points to no heap object.
    bool isConstant = variable.hasGlobalStorage() &&
                      (!context_.getLangOpts().CPlusPlus || variable.hasConstantInitialization());
    isConstant ? (void)operand(variable.getInit()) : assign(place, variable.getInit());
    if (const auto *cleanup = variable.getAttr<CleanupAttr>()) {
      addressOf(place);
      need(*cleanup->getFunctionDecl());
    }
    if (const auto *whole = dyn_cast<DecompositionDecl>(&variable)) {
      for (const BindingDecl *binding : whole->bindings()) {
        if (binding->getBinding() && binding->getHoldingVar())
          initialize(*binding->getHoldingVar());
      }
    }
  }

  // Statements, and expressions whose values are not used.
  void walk(const Stmt *statement) {
    if (!statement) return;
    if (const auto *expression = dyn_cast<Expr>(statement)) {
      expression->isGLValue() ? (void)placeOf(expression) : (void)valueOf(expression);
    } else if (const auto *declarations = dyn_cast<DeclStmt>(statement)) {
      for (const Decl *decl : declarations->decls()) {
        if (const auto *variable = dyn_cast<VarDecl>(decl))
          variable->hasLocalStorage() ? initialize(*variable) : need(*variable);
      }
    } else if (const auto *exit = dyn_cast<ReturnStmt>(statement); exit && function_) {
      assign({function_->getReturnType(), slots_.parameter(*function_, FlowSlots::kResult)},
             exit->getRetValue());
    } else if (const auto *assembly = dyn_cast<AsmStmt>(statement)) {
      Facts inputs;
      for (const Expr *input : assembly->inputs()) inputs = slots_.join(inputs, operand(input));
      for (const Expr *output : assembly->outputs())
        store(placeOf(output), inputs, output->getExprLoc());
    } else {
      for (const Stmt *child : statement->children()) walk(child);
      if (const auto *region = dyn_cast<CapturedStmt>(statement)) walk(region->getCapturedStmt());
    }
  }

  // Memory ---------------------------------------------------------------------------------------

  Facts load(const Place &place, SourceLocation location) {
    if (place.isMarked) return offsets_.source(location);
    if (!place.isInHeap()) return place.contents;
    return {.interior = place.isInUnion ? slots_.numbers() : FlowGraph::Node{kNoNode},
            .tagged = place.contents.tagged,
            .isHarmless = place.type->isRecordType()};
  }

  void store(const Place &place, const Facts &value, SourceLocation location) {
    if (place.isMarked || value.isHarmless) return;
    if (!types_.holdsReferences(place.type) && place.contents.interior == kNoNode) {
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

  void assign(const Place &place, const Expr *value) {
    if (value) store(place, operand(value), value->getExprLoc());
  }

  // From here on, the place may be reached through any pointer of its type.
  Facts addressOf(const Place &place, SourceLocation location = {}) {
    if (!slots_.isSlot(place.type)) {
      if (place.contents.interior != kNoNode) graph_.add(place.contents.interior, slots_.numbers());
      return place.address;
    }
    Place any = {place.type, slots_.pointee(place.type)};
    store(any, load(place, location), location);
    store(place, load(any, location), location);
    return place.address;
  }

  // What a variable of the expression's own kind gets: an lvalue binds a C++ reference.
  Facts operand(const Expr *expression) {
    if (!expression) return {};
    return expression->isGLValue() ? addressOf(placeOf(expression), expression->getExprLoc())
                                   : valueOf(expression);
  }

  Place at(QualType type, const Facts &address) { return {type, slots_.pointee(type), address}; }

  // `*pointer`. An array, or `&place`, shows which place that is.
  Place targetOf(const Expr *pointer) {
    pointer = pointer->IgnoreParens();
    const auto *decay = dyn_cast<CastExpr>(pointer);
    const auto *address = dyn_cast<UnaryOperator>(pointer);
    QualType type = pointer->getType()->getPointeeType();
    if (address && address->getOpcode() == UO_AddrOf) return placeOf(address->getSubExpr());
    if (!decay || decay->getCastKind() != CK_ArrayToPointerDecay)
      return at(type.isNull() ? context_.VoidTy : type, valueOf(pointer));
    Place element = placeOf(decay->getSubExpr());
    element.type = type;
    return element;
  }

  Place placeOf(const FieldDecl &field) {
    return {
        .type = field.getType(), .contents = slots_.field(field), .isMarked = isMarkedSlot(field)};
  }

  // A C++ reference is a slot that holds the address of the place that it names.
  Place through(const Place &slot, const Expr &use) {
    return slot.type->isReferenceType() ? at(use.getType(), load(slot, use.getExprLoc())) : slot;
  }

  Place placeOf(const MemberExpr &member) {
    Place whole = member.isArrow() ? targetOf(member.getBase()) : placeOf(member.getBase());
    const auto *field = dyn_cast<FieldDecl>(member.getMemberDecl());
    if (!field) return placeOf(*member.getMemberDecl(), member);
    Place place = placeOf(*field);
    place.isInUnion = whole.isInUnion || field->getParent()->isUnion();
    if (!place.type->isReferenceType()) place.type = member.getType();
    place.address = whole.address;
    if (whole.isInHeap() && !whole.address.isHarmless) {
      if (context_.getFieldOffset(field) != 0) place.address = offsets_.source(member.getExprLoc());
      graph_.add(place.address.interior, slots_.embedded(place.type));
    }
    return through(place, member);
  }

  Place placeOf(const ValueDecl &decl, const Expr &use) {
    if (const auto *variable = dyn_cast<VarDecl>(&decl)) {
      if (variable->hasGlobalStorage()) need(*variable);
      Place place = {variable->getType(), slots_.variable(*variable), {.isHarmless = true}};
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

  Place temporary(const Expr &whole, const Expr *value) {
    Place place = {whole.getType(), slots_.temporary(whole.getType()), {.isHarmless = true}};
    assign(place, value);
    return place;
  }

  Place placeOf(const Expr *expression) {
    expression = unwrap(expression);
    QualType type = expression->getType();
    if (const auto *member = dyn_cast<MemberExpr>(expression)) return placeOf(*member);
    if (const auto *name = dyn_cast<DeclRefExpr>(expression))
      return placeOf(*name->getDecl(), *name);
    if (!expression->isGLValue() && !type->isFunctionType() && !type->isVoidType())
      return temporary(*expression, expression);
    if (const auto *element = dyn_cast<ArraySubscriptExpr>(expression)) {
      Place place = targetOf(element->getBase());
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
    return at(type, evaluate(*expression));
  }

  // These give the place that is written, and its new value.
  std::pair<Place, Facts> update(const UnaryOperator &step) {
    Place place = placeOf(step.getSubExpr());
    Facts value = combine(step.isIncrementOp() ? BO_Add : BO_Sub, load(place, step.getExprLoc()),
                          place.type, nullptr, step.getExprLoc());
    store(place, value, step.getExprLoc());
    return {place, value};
  }

  std::pair<Place, Facts> update(const BinaryOperator &assignment) {
    Place place = placeOf(assignment.getLHS());
    SourceLocation location = assignment.getExprLoc();
    Facts value = assignment.isCompoundAssignmentOp()
                      ? combine(BinaryOperator::getOpForCompoundAssignment(assignment.getOpcode()),
                                load(place, location), place.type, assignment.getRHS(), location)
                      : valueOf(assignment.getRHS());
    store(place, value, location);
    return {place, value};
  }

  // Values ---------------------------------------------------------------------------------------

  static const Expr *unwrap(const Expr *expression) {
    for (;;) {
      expression = expression->IgnoreParens();
      const Expr *inner = nullptr;
      if (const auto *full = dyn_cast<FullExpr>(expression)) inner = full->getSubExpr();
      if (const auto *argument = dyn_cast<CXXDefaultArgExpr>(expression))
        inner = argument->getExpr();
      if (const auto *member = dyn_cast<CXXDefaultInitExpr>(expression)) inner = member->getExpr();
      if (const auto *bound = dyn_cast<CXXBindTemporaryExpr>(expression))
        inner = bound->getSubExpr();
      if (!inner) return expression;
      expression = inner;
    }
  }

  // It loads an lvalue.
  Facts valueOf(const Expr *expression) {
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

  Facts combine(BinaryOperatorKind kind, const Facts &left, QualType type, const Expr *right,
                SourceLocation location) {
    Facts other = right ? valueOf(right) : Facts();
    if (isNumber(type, context_)) return offsets_.compute(kind, left, other, right);
    if (!type->isPointerType() || (right && right->getType()->isPointerType())) return {};
    return BinaryOperator::isAdditiveOp(kind)
               ? offsets_.advance(left, type, right, kind == BO_Sub, location)
               : Facts();
  }

  Facts evaluate(const BinaryOperator &binary) {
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
  Facts evaluate(const Expr &expression) {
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
      if (auto known = opaqueValues_.find(opaque); known != opaqueValues_.end())
        return known->second;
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
    return construct(expression);
  }

  // What only C++ has, and the rest, which is taken to pass its operands on.
  Facts construct(const Expr &expression) {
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
  Facts aggregate(const Expr &list, ArrayRef<Expr *> values, const FieldDecl *chosen) {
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

  Facts evaluate(const CastExpr &conversion) {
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
      if (value.interior != kNoNode) graph_.add(value.interior, slots_.numbers());
      if (from->isPointerType() && !isNewMemory(*inner))
        slots_.reinterpret(from->getPointeeType(), to->getPointeeType());
      return {.isHarmless = value.isHarmless};
    }
    QualType target = to->getPointeeType();
    if (from->isPointerType() && !isManagedReference(from)) {
      // A load through the result is taken to be from the heap.
      graph_.add(slots_.contentsOf(from->getPointeeType()).read, kHeapNode, location);
      if (value.isHarmless) return value;
      value = from->isVoidPointerType() ? Facts{slots_.numbers()} : offsets_.source(location);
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

  bool movesAddress(const CastExpr &conversion, QualType derived) const {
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

  // Calls ----------------------------------------------------------------------------------------

  QualType passedType(const Expr &expression) const {
    return expression.isGLValue() ? context_.getPointerType(expression.getType())
                                  : expression.getType().getUnqualifiedType();
  }

  Facts pass(const FunctionDecl &callee, ArrayRef<const Expr *> arguments) {
    need(callee);
    for (auto [index, argument] : llvm::enumerate(arguments)) {
      QualType type = passedType(*argument);
      assign(
          {type, slots_.isSlot(type) ? slots_.parameter(callee, static_cast<int>(index)) : Facts()},
          argument);
    }
    return slots_.parameter(callee, FlowSlots::kResult);
  }

  Facts evaluate(const CallExpr &call) {
    ArrayRef<const Expr *> arguments(call.getArgs(), call.getNumArgs());
    const FunctionDecl *callee = call.getDirectCallee();
    if (!callee) {
      walk(call.getCallee());
      for (auto [index, argument] : llvm::enumerate(arguments)) {
        QualType type = passedType(*argument);
        assign({type, slots_.indirect(type, static_cast<int>(index), arguments.size())}, argument);
      }
      return slots_.indirect(passedType(call), FlowSlots::kResult, arguments.size());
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

  // The functions whose code no file shows.
  std::optional<Facts> callLibrary(const CallExpr &call, const FunctionDecl &callee,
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
    bool callsBack = isOneOf(
        name, {"tenure_add_finalizer", "tenure_add_roots", "tenure_sort_", "tenure_suspend"});
    Facts all;
    for (const Expr *argument : arguments) {
      bool isKept = callsBack || (!isRuntime && !isBuiltin);
      all = slots_.join(all, operand(isKept ? argument : withoutPointerCasts(argument)));
    }
    if (isRuntime) return callRuntime(name, all, call.getExprLoc());
    if (isOneOf(name, {"addressof", "__addressof", "as_const", "assume_aligned", "expect",
                       "forward", "launder", "move", "move_if_noexcept"})) {
      return all;
    }
    // As strchr does, it may give a pointer into an argument.
    bool takesReference = llvm::any_of(
        arguments, [](const Expr *argument) { return isManagedReference(argument->getType()); });
    return takesReference && isManagedReference(call.getType()) ? offsets_.source(call.getExprLoc())
                                                                : Facts();
  }

  Facts callRuntime(StringRef name, const Facts &arguments, SourceLocation location) {
    if (name.ends_with("_handle")) {
      FlowGraph::Node handles = graph_.shared("handles");
      graph_.add(arguments.interior, handles);
      return name == "tenure_get_handle" ? Facts{handles} : Facts();
    }
    if (name == "tenure_hide") return {arguments.interior, arguments.tagged, kSourceNode};
    if (name == "tenure_reveal")
      return {graph_.join(graph_.join(arguments.interior, arguments.sum), slots_.numbers())};
    if (isOneOf(name, {"tenure_new_ephemeron", "tenure_new_weak"}))
      graph_.add(arguments.interior, kHeapNode, location);
    return {};
  }

  void copy(const Expr &to, const Expr &from, SourceLocation location) {
    Place target = targetOf(withoutPointerCasts(&to)),
          source = targetOf(withoutPointerCasts(&from));
    if (slots_.isSlot(source.type) &&
        (slots_.isSlot(target.type) || isNumber(target.type, context_)))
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
  Facts exchange(const Expr &operation, ArrayRef<const Expr *> operands) {
    SourceLocation location = operation.getExprLoc();
    Place place = targetOf(withoutPointerCasts(operands.consume_front()));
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

  ManagedTypes &types_;
  ASTContext &context_;
  FlowGraph &graph_;
  FlowSlots slots_;
  FlowOffsets offsets_;
  const FunctionDecl *function_ = nullptr;  // Null in the initializer of a global.
  llvm::SmallVector<const ValueDecl *> pending_;
  llvm::DenseSet<const ValueDecl *> seen_;
  llvm::DenseSet<const CXXMethodDecl *> overriders_;
  llvm::DenseMap<const OpaqueValueExpr *, Facts> opaqueValues_;
};

}  // namespace

void addFlows(ArrayRef<const ValueDecl *> symbols, ManagedTypes &types, FlowGraph &graph) {
  Walker(types, graph).run(symbols);
}

}  // namespace tenure
