// States the structs that a file's external symbols lead to, for the link to compare with those of
// other files.

#ifndef TENURE_CLANG_ATTR_PLUGIN_STRUCT_CLAIMS_H_
#define TENURE_CLANG_ATTR_PLUGIN_STRUCT_CLAIMS_H_

#include "clang_attr/plugin/managed_types.h"

namespace tenure {

// A new variable that holds the claims, or null if there are none. Call this at the end of the
// file, with its functions and global variables.
clang::VarDecl *stateStructClaims(llvm::ArrayRef<const clang::ValueDecl *> symbols,
                                  ManagedTypes &types);

}  // namespace tenure

#endif  // TENURE_CLANG_ATTR_PLUGIN_STRUCT_CLAIMS_H_
