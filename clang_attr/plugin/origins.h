// What one expression shows of where a raw pointer comes from.

#ifndef TENURE_CLANG_ATTR_PLUGIN_ORIGINS_H_
#define TENURE_CLANG_ATTR_PLUGIN_ORIGINS_H_

#include "clang/AST/Expr.h"

namespace tenure {

// Whether a pointer is a reference, or is computed from one.
bool mayBeObject(const clang::Expr &pointer);

// The same of an lvalue's address.
bool mayLieInObject(const clang::Expr &lvalue);

// Whether it calls a function like strchr, with an argument that is an object.
bool mayGiveObject(const clang::CallExpr &call);

// Whether a raw pointer or an lvalue is certain to be null, or to lead into a variable, a literal,
// a block or an object.
bool leadsToRootOrObject(const clang::Expr &pointer);

// Whether the expression, under its casts, is the address of a local that is a reference.
bool isReferenceCursor(const clang::Expr &cursor);

}  // namespace tenure

#endif  // TENURE_CLANG_ATTR_PLUGIN_ORIGINS_H_
