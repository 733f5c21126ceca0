// libc's qsort would keep references where the collector cannot see them.

#ifndef TENURE_CLANG_ATTR_PLUGIN_SORTING_H_
#define TENURE_CLANG_ATTR_PLUGIN_SORTING_H_

#include "clang/AST/Expr.h"
#include "clang_attr/plugin/managed_types.h"

namespace tenure {

// Gives an array that holds references to the runtime's qsort.
void redirectSort(clang::CallExpr &call, ManagedTypes &types);

}  // namespace tenure

#endif  // TENURE_CLANG_ATTR_PLUGIN_SORTING_H_
