// What the attribute library and Tenure's own plugin share about declarations and diagnostics.

#ifndef TENURE_CLANG_ATTR_DECLARATIONS_H_
#define TENURE_CLANG_ATTR_DECLARATIONS_H_

#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "transforms/c/annotations.h"

namespace tenure {

// It is empty for null, and for an operator.
inline llvm::StringRef nameOf(const clang::FunctionDecl *function) {
  return function && function->getIdentifier() ? function->getName() : "";
}

template <unsigned N>
clang::DiagnosticBuilder report(
    clang::ASTContext &context, clang::SourceLocation location, const char (&format)[N],
    clang::DiagnosticsEngine::Level level = clang::DiagnosticsEngine::Error) {
  clang::DiagnosticsEngine &diagnostics = context.getDiagnostics();
  return diagnostics.Report(location, diagnostics.getCustomDiagID(level, format));
}

template <unsigned N>
clang::DiagnosticBuilder note(clang::ASTContext &context, clang::SourceLocation location,
                              const char (&format)[N]) {
  return report(context, location, format, clang::DiagnosticsEngine::Note);
}

struct WrittenAttribute : IrAttribute {
  clang::SourceLocation location;
  bool isInherited;
};

// Those of the declaration, and of earlier ones of the same function.
llvm::SmallVector<WrittenAttribute> attributesOf(const clang::Decl &decl);

// Does nothing if the declaration already has this annotation.
void annotate(clang::Decl &decl, llvm::StringRef text, clang::SourceLocation location);

// Gives a lambda's call operator what it inherits, and has not said otherwise. Others get nothing.
void inheritIfLambda(clang::FunctionDecl &function);

// Calls `handle` with each declaration of a function or variable, outside templates, before clang
// makes code for it. That includes instantiations, local ones and lambdas' call operators.
class DeclarationConsumer : public clang::ASTConsumer {
 public:
  bool HandleTopLevelDecl(clang::DeclGroupRef group) override;
  void HandleCXXStaticMemberVarInstantiation(clang::VarDecl *variable) override;

  virtual void handle(clang::FunctionDecl &function) = 0;
  virtual void handle(clang::VarDecl & /*variable*/) {}
};

}  // namespace tenure

#endif  // TENURE_CLANG_ATTR_DECLARATIONS_H_
