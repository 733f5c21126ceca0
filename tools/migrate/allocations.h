// Rewrites calls of allocators. The size says what the type is. Where it does not, the memory is
// bytes if no pointer sees references in it, and ambiguous words otherwise.
//
// Memory from malloc becomes an object too if references are stored in it.

#ifndef TENURE_TOOLS_MIGRATE_ALLOCATIONS_H_
#define TENURE_TOOLS_MIGRATE_ALLOCATIONS_H_

#include "clang/AST/Expr.h"
#include "tools/migrate/shapes.h"

namespace tenure::migrate {

// By its name: one of Boehm's, or of libc's.
bool isAllocator(const clang::FunctionDecl &function);

// Whether it has the signature of malloc or calloc.
bool mayWrapAllocator(const clang::FunctionDecl &function);

// If the definition does nothing but allocate by its parameters, and handle a failure: what it
// calls.
const clang::FunctionDecl *findWrappedAllocator(const clang::FunctionDecl &function);

class Allocations {
 public:
  using ShapeOf = llvm::function_ref<const Shape *(const clang::Expr &)>;

  Allocations(Program &program, Sources &sources, Shapes &shapes, clang::ASTContext &context,
              bool isInWrapper)
      : program_(program),
        sources_(sources),
        shapes_(shapes),
        context_(context),
        isInWrapper_(isInWrapper) {}

  // Returns the shape of the call. `cast` converts that, or is null. `result` is that of a function
  // of the program's own, which may turn out to be a wrapper.
  const Shape *add(const clang::CallExpr &call, const clang::CastExpr *cast, const Shape *result,
                   ShapeOf shapeOf);

  // What a size says of the type.
  struct Typed {
    enum { kUnknown, kOne, kArray, kFlexible } kind = kUnknown;
    Replacement type;
    Span count;
    clang::QualType element;         // Only while its unit is parsed.
    bool isNumber = false;           // A pointer may be stored over such a type.
    const Shape *pointer = nullptr;  // That of the elements, if they are pointers.
    const Overlays::Record *record = nullptr;
    Fact hidesReferences = 0;
  };

 private:
  Typed typeOf(llvm::ArrayRef<const clang::Expr *> factors, const Written &call, const Shape &made,
               ShapeOf shapeOf);
  Replacement spell(const clang::UnaryExprOrTypeTraitExpr &size, const Written &call);

  Program &program_;
  Sources &sources_;
  Shapes &shapes_;
  clang::ASTContext &context_;
  bool isInWrapper_;
};

}  // namespace tenure::migrate

#endif  // TENURE_TOOLS_MIGRATE_ALLOCATIONS_H_
