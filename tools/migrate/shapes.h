// The shapes of one translation unit's types and declarations.

#ifndef TENURE_TOOLS_MIGRATE_SHAPES_H_
#define TENURE_TOOLS_MIGRATE_SHAPES_H_

#include "clang/AST/ASTContext.h"
#include "clang/AST/TypeLoc.h"
#include "tools/migrate/sources.h"

namespace tenure::migrate {

class Shapes {
 public:
  Shapes(Program &program, Sources &sources, clang::ASTContext &context,
         std::function<const Shape *(const clang::Expr &)> ofExpression)
      : program_(program),
        graph_(program.graph),
        sources_(sources),
        context_(context),
        ofExpression_(std::move(ofExpression)) {}

  const Shape *of(clang::TypeLoc written);
  const Shape *of(const clang::ValueDecl &decl);

  // For a type that is written nowhere. Only one that `mayChange` can be a reference.
  const Shape *fresh(clang::QualType type, bool mayChange);

  // That of a TenureFinalizer.
  const Shape *finalizer();

  // A pointer to a `target`, whose own shape is `inner`.
  Shape pointerTo(clang::QualType target, const Shape *inner, Fact isReference);

  // Whether a value of the type has references in it.
  Fact holdsReferences(clang::QualType type, const Shape *shape);

  // Whether the type is the program's name for an unsigned integer that carries addresses.
  Fact carriesAddresses(clang::QualType type);

  // Whether the program does not declare the function or the variable itself.
  bool isForeign(const clang::ValueDecl &decl);
  std::string symbolOf(const clang::ValueDecl &decl);

  // The same memory is used as both types, so the pointers in it must agree.
  void overlay(clang::QualType first, clang::QualType second);
  void define(const clang::RecordDecl &record);

  // Null unless the type is a complete struct or union of the program's own.
  const Overlays::Record *recordOf(clang::QualType type);

  // Whether references are stored over a member that is declared as numbers.
  Fact hidesReferences(const clang::RecordDecl &record);
  // `address` is that of the member.
  void takeAddress(const clang::FieldDecl &member, const Shape &address);

 private:
  const Shape *make(const clang::ValueDecl &decl);
  const Shape *ofParameter(const clang::ParmVarDecl &parameter);
  const Shape *pointerAt(clang::SourceLocation token, clang::TypeLoc target);
  std::string nameOf(const clang::RecordDecl &record);
  const clang::RecordDecl *definitionOf(clang::QualType type);

  using Pointers = std::multimap<uint64_t, std::pair<clang::QualType, const Shape *>>;
  void findPointers(const clang::RecordDecl &record, uint64_t offset, Pointers &pointers);

  Program &program_;
  Graph &graph_;
  Sources &sources_;
  clang::ASTContext &context_;
  std::function<const Shape *(const clang::Expr &)> ofExpression_;
  llvm::DenseMap<const void *, const Shape *> known_;
  llvm::DenseSet<std::pair<const clang::Decl *, const clang::Decl *>> overlaid_;
};

}  // namespace tenure::migrate

#endif  // TENURE_TOOLS_MIGRATE_SHAPES_H_
