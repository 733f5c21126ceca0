// Recognizes the calls whose memory the collector does not trace.

#ifndef TENURE_CLANG_ATTR_PLUGIN_ALLOCATORS_H_
#define TENURE_CLANG_ATTR_PLUGIN_ALLOCATORS_H_

#include "clang/AST/Expr.h"
#include "clang_attr/plugin/managed_types.h"

namespace tenure {

// A call of malloc, or of its like in the C or C++ library.
bool allocatesUntraced(const clang::Expr &expression);

// A call of the program's own allocator, which is given a `sizeof` and no type. One that gives a
// raw pointer counts unless it is seen to make traced memory. One that gives a reference counts if
// it is seen to make only plain data.
bool allocatesBytes(const clang::Expr &expression, ManagedTypes &types);

}  // namespace tenure

#endif  // TENURE_CLANG_ATTR_PLUGIN_ALLOCATORS_H_
