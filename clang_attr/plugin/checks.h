// The errors that the source shows. The verifier finds others later, in the IR.

#ifndef TENURE_CLANG_ATTR_PLUGIN_CHECKS_H_
#define TENURE_CLANG_ATTR_PLUGIN_CHECKS_H_

#include "clang_attr/plugin/managed_types.h"

namespace tenure {

// Checks that the collector can find the references in a complete struct, class or union.
void checkRecord(const clang::RecordDecl &record, ManagedTypes &types);

// Checks a definition's body, apart from the lambdas in it. Returns the first location where it
// handles a reference, if there is one.
//
// If the function is a library's, its use of untraced memory is reported at `usersLine`, unless
// that is in `refusedLines` already.
clang::SourceLocation checkBody(clang::FunctionDecl &function, ManagedTypes &types,
                                clang::SourceLocation usersLine,
                                llvm::DenseSet<clang::SourceLocation> &refusedLines);

// Checks the initializer of a variable that is outside any function. Returns whether it has
// references.
bool checkInitializer(clang::VarDecl &variable, ManagedTypes &types);

// The masks of a TENURE_BOXED type.
void checkWordType(const clang::EnumDecl &type);

// Where the function may write a variant's tag after its payload, if it may.
clang::SourceLocation findTornVariant(clang::FunctionDecl &function);

}  // namespace tenure

#endif  // TENURE_CLANG_ATTR_PLUGIN_CHECKS_H_
