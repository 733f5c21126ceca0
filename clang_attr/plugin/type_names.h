// Types in diagnostics, as users write them.

#ifndef TENURE_CLANG_ATTR_PLUGIN_TYPE_NAMES_H_
#define TENURE_CLANG_ATTR_PLUGIN_TYPE_NAMES_H_

#include "clang/AST/ASTContext.h"

namespace tenure {

// From now on every diagnostic, clang's own too, has TENURE_REF(T) for what that macro expands to.
void spellReferencesInDiagnostics(clang::ASTContext &context);

}  // namespace tenure

#endif  // TENURE_CLANG_ATTR_PLUGIN_TYPE_NAMES_H_
