// Tells tenure::make where a constructor may have left a raw pointer, so that it can look there for
// one into the object itself.

#ifndef TENURE_CLANG_ATTR_PLUGIN_POINTER_WORDS_H_
#define TENURE_CLANG_ATTR_PLUGIN_POINTER_WORDS_H_

#include "clang/AST/Expr.h"
#include "clang_attr/plugin/managed_types.h"

namespace tenure {

// Fills in the last argument of a call of tenure::pointerWords_.
void statePointerWords(clang::CallExpr &call, ManagedTypes &types);

}  // namespace tenure

#endif  // TENURE_CLANG_ATTR_PLUGIN_POINTER_WORDS_H_
