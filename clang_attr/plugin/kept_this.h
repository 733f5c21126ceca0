// Constructors that keep `this`, which tenure::make cannot allow: it copies the object.

#ifndef TENURE_CLANG_ATTR_PLUGIN_KEPT_THIS_H_
#define TENURE_CLANG_ATTR_PLUGIN_KEPT_THIS_H_

#include "clang/AST/Expr.h"
#include "clang_attr/plugin/managed_types.h"

namespace tenure {

// Tells `make` where a constructor may leave a raw pointer, so that it can look there for one into
// the object itself. `call` is of tenure::pointerWords_, and gets the answer as its last argument.
void statePointerWords(clang::CallExpr &call, ManagedTypes &types);

// If `function` is `make`, refuses a constructor of its that always leaves `this` in a global.
void checkMake(const clang::FunctionDecl &function);

}  // namespace tenure

#endif  // TENURE_CLANG_ATTR_PLUGIN_KEPT_THIS_H_
