// Rewrites the pointer types that become references.

#ifndef TENURE_TOOLS_MIGRATE_DECLARATORS_H_
#define TENURE_TOOLS_MIGRATE_DECLARATORS_H_

#include "clang/AST/Stmt.h"
#include "tools/migrate/shapes.h"

namespace tenure::migrate {

class Declarators {
 public:
  Declarators(Program &program, Sources &sources, Shapes &shapes)
      : program_(program), sources_(sources), shapes_(shapes) {}

  // Each declaration comes before the types in it.
  void add(const clang::Decl &decl, clang::TypeLoc type);
  void add(clang::PointerTypeLoc pointer);
  void addArrayParameter(const clang::ParmVarDecl &parameter);
  void addLoop(const clang::ForStmt &loop);
  void addTypedef(const clang::TypedefNameDecl &decl);
  void finish();

  // One `*`, or the brackets of a parameter.
  struct Star {
    const Shape *shape;
    Written token;
    Span target;  // The type before it, if that can be the argument of a macro.
  };

  // The stars that follow the specifiers, as in `char **p[3]`.
  struct Declarator {
    std::vector<Star> stars;
    Span whole;  // From the first of those.
    Span comma;  // The one before it, with the space that follows.
  };

  // The declarators of one declaration, such as `static const T a, *b`.
  struct List {
    std::vector<Declarator> declarators;
    Span storage, type;
    bool maySplit = false;
  };

 private:
  Star starOf(clang::PointerTypeLoc pointer);
  Span targetBefore(clang::TypeLoc target, const Written &token);

  Program &program_;
  Sources &sources_;
  Shapes &shapes_;
  std::map<clang::SourceLocation, List> lists_;  // By their starts.
  llvm::DenseSet<const clang::Decl *> unsplit_;
  llvm::DenseSet<clang::SourceLocation> seen_;
};

}  // namespace tenure::migrate

#endif  // TENURE_TOOLS_MIGRATE_DECLARATORS_H_
