#include "clang_attr/declarations.h"

#include "clang/AST/ASTLambda.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"

namespace tenure {
namespace {

using namespace clang;

class Finder : public DynamicRecursiveASTVisitor {
 public:
  explicit Finder(DeclarationConsumer &consumer) : consumer_(consumer) {}

  bool TraverseDecl(Decl *decl) override {
    if (!decl || decl->isInvalidDecl() || decl->isTemplated()) return true;
    auto *function = dyn_cast<FunctionDecl>(decl);
    if (function) consumer_.handle(*function);
    if (auto *variable = dyn_cast<VarDecl>(decl)) consumer_.handle(*variable);
    // clang's own traversal leaves out the bodies of instantiations.
    if (!function || !function->isTemplateInstantiation()) {
      return DynamicRecursiveASTVisitor::TraverseDecl(decl);
    }
    if (auto *constructor = dyn_cast<CXXConstructorDecl>(function)) {
      for (CXXCtorInitializer *initializer : constructor->inits())
        TraverseStmt(initializer->getInit());
    }
    return !function->doesThisDeclarationHaveABody() || TraverseStmt(function->getBody());
  }

  bool VisitLambdaExpr(LambdaExpr *lambda) override {
    CXXMethodDecl *call = lambda->getCallOperator();
    if (!call->isTemplated()) consumer_.handle(*call);
    return true;
  }

 private:
  DeclarationConsumer &consumer_;
};

}  // namespace

llvm::SmallVector<WrittenAttribute> attributesOf(const Decl &decl) {
  llvm::SmallVector<WrittenAttribute> attributes;
  for (const auto *annotation : decl.specific_attrs<AnnotateAttr>()) {
    bool isInherited = false;
    if (auto attribute = IrAttribute::decode(annotation->getAnnotation(), &isInherited)) {
      attributes.push_back({*attribute, annotation->getLocation(), isInherited});
    }
  }
  return attributes;
}

void annotate(Decl &decl, StringRef text, SourceLocation location) {
  auto isSame = [&](const AnnotateAttr *annotation) { return annotation->getAnnotation() == text; };
  if (llvm::any_of(decl.specific_attrs<AnnotateAttr>(), isSame)) return;
  decl.addAttr(AnnotateAttr::CreateImplicit(decl.getASTContext(), text, nullptr, 0, location));
}

void inheritIfLambda(FunctionDecl &function) {
  if (!isLambdaCallOperator(&function)) return;
  auto *outer = dyn_cast<FunctionDecl>(function.getParent()->getParent());
  if (!outer) return;
  inheritIfLambda(*outer);
  llvm::SmallVector<WrittenAttribute> own = attributesOf(function);
  for (const WrittenAttribute &attribute : attributesOf(*outer)) {
    auto overrides = [&](const WrittenAttribute &each) { return each.key == attribute.key; };
    if (attribute.isInherited && llvm::none_of(own, overrides)) {
      annotate(function, attribute.encode(true), attribute.location);
    }
  }
}

bool DeclarationConsumer::HandleTopLevelDecl(DeclGroupRef group) {
  for (Decl *decl : group) Finder(*this).TraverseDecl(decl);
  return true;
}

void DeclarationConsumer::HandleCXXStaticMemberVarInstantiation(VarDecl *variable) {
  Finder(*this).TraverseDecl(variable);
}

}  // namespace tenure
