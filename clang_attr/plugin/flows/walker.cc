#include "clang_attr/plugin/flows/walker.h"

#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"

namespace tenure {

using namespace clang;

void FlowWalker::run(ArrayRef<const ValueDecl *> symbols) {
  for (const ValueDecl *symbol : symbols) {
    if (symbol->isUsed() || context_.DeclMustBeEmitted(symbol)) need(*symbol);
  }
  while (!pending_.empty()) {
    const ValueDecl *next = pending_.pop_back_val();
    function_ = dyn_cast<FunctionDecl>(next);
    function_ ? define(*function_) : initialize(*cast<VarDecl>(next));
  }
}

void FlowWalker::need(const ValueDecl &symbol) {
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

void FlowWalker::define(const FunctionDecl &function) {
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

void FlowWalker::inheritCalls(const CXXMethodDecl &method) {
  if (!overriders_.insert(method.getCanonicalDecl()).second) return;
  for (const CXXMethodDecl *base : method.getCanonicalDecl()->overridden_methods()) {
    slots_.redirect(*base, method);
    inheritCalls(*base);
  }
}

void FlowWalker::initialize(const VarDecl &variable) {
  Lvalue place = {variable.getType(), slots_.variable(variable)};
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
      if (binding->getBinding() && binding->getHoldingVar()) initialize(*binding->getHoldingVar());
    }
  }
}

// Statements, and expressions whose values are not used.
void FlowWalker::walk(const Stmt *outermost) {
  for (llvm::SmallVector<const Stmt *> statements = {outermost}; !statements.empty();) {
    const Stmt *statement = statements.pop_back_val();
    if (!statement) continue;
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
      llvm::append_range(statements, statement->children());
      if (const auto *region = dyn_cast<CapturedStmt>(statement))
        statements.push_back(region->getCapturedStmt());
    }
  }
}

}  // namespace tenure
