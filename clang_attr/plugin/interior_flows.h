// Finds where a file's interior pointers may go, so that a program may store one anywhere, and
// only a program that may do so pays for it.

#ifndef TENURE_CLANG_ATTR_PLUGIN_INTERIOR_FLOWS_H_
#define TENURE_CLANG_ATTR_PLUGIN_INTERIOR_FLOWS_H_

#include "clang/Basic/CodeGenOptions.h"
#include "clang_attr/plugin/managed_types.h"

namespace tenure {

// A new variable that holds the file's edges, for the runtime. Call this at the end of the file,
// with its functions and global variables. It also makes the remarks that `options` ask for.
clang::VarDecl *stateInteriorFlows(llvm::ArrayRef<const clang::ValueDecl *> symbols,
                                   ManagedTypes &types, const clang::CodeGenOptions &options);

}  // namespace tenure

#endif  // TENURE_CLANG_ATTR_PLUGIN_INTERIOR_FLOWS_H_
