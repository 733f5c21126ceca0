// Decides which conversions between references and raw pointers are safe.
//
// A raw pointer that is made from a reference must be used up within its expression: read through,
// compared, made a reference again, or lent to a native function. transforms/c/conversions.cc then
// keeps it right. A raw pointer may become a reference if no reference can be stored through the
// result, or if it is known to lead to a root.

#ifndef TENURE_CLANG_ATTR_PLUGIN_CONVERSIONS_H_
#define TENURE_CLANG_ATTR_PLUGIN_CONVERSIONS_H_

#include "clang/AST/Expr.h"
#include "clang/AST/ParentMap.h"
#include "clang_attr/plugin/managed_types.h"
#include "transforms/c/library_functions.h"

namespace tenure {

// Nothing is known of null, or of a function that the program defines.
LibraryFunction libraryFunctionOf(const clang::FunctionDecl *function);

// Whether its declaration shows that the callee is managed. If not, it may still be.
bool isManagedCall(const clang::CallExpr &call, ManagedTypes &types);

// The index of the call's first variable argument, or the number of its arguments.
unsigned firstVariableArgument(const clang::CallExpr &call);

class ConversionChecker {
 public:
  explicit ConversionChecker(ManagedTypes &types) : types_(types), context_(types.context()) {}

  // Each statement that is checked lies under one of these.
  void addRoot(clang::Stmt *root) {
    if (root) roots_.push_back(root);
  }

  // Returns whether the cast has been refused, or is one that needs no other check.
  bool check(clang::CastExpr &cast);
  void check(const clang::CallExpr &call);

  // Gives each variable argument the type by which the passes know how to hold its object.
  void convertVariableArguments(clang::CallExpr &call);

 private:
  const clang::Stmt *parentOf(const clang::Stmt &statement);
  bool isPlain(clang::QualType type);
  bool checkToReference(const clang::CastExpr &cast, clang::QualType from, clang::QualType to);
  bool checkToRaw(const clang::Expr &raw, clang::QualType pointee);
  bool checkArgument(const clang::CallExpr &call, const clang::Expr &argument,
                     clang::QualType pointee);
  void checkCursor(const clang::CallExpr &call, const clang::Expr &cursor, bool hasReference);
  void refuseKeeping(const clang::Expr &raw, const clang::Expr &kept, const clang::Stmt *user);
  void suggestReference(const clang::Decl *holder);

  ManagedTypes &types_;
  clang::ASTContext &context_;
  llvm::SmallVector<clang::Stmt *> roots_;  // Those that are not in `parents_` yet.
  std::optional<clang::ParentMap> parents_;
  llvm::DenseSet<const clang::Stmt *> settled_;
};

}  // namespace tenure

#endif  // TENURE_CLANG_ATTR_PLUGIN_CONVERSIONS_H_
