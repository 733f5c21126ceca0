// On some targets clang passes a small struct as integers, which the collector would not update.
// There a struct that holds references is passed and returned in memory, as a large one is.

#ifndef TENURE_CLANG_ATTR_PLUGIN_STRUCT_PASSING_H_
#define TENURE_CLANG_ATTR_PLUGIN_STRUCT_PASSING_H_

#include "clang_attr/plugin/managed_types.h"

namespace tenure {

// Any function that takes or gives the type comes after this. clang announces no lambda's class, so
// the type of each expression and parameter goes through it.
void choosePassing(clang::QualType type, ManagedTypes &types);

// Whether that leaves no reference for some argument or result in the function's IR.
bool passesStructInMemory(const clang::FunctionDecl &function, ManagedTypes &types);

// Refuses what that cannot serve: native code, which would expect registers, and tail calls.
void checkPassing(const clang::FunctionDecl &function, ManagedTypes &types);

}  // namespace tenure

#endif  // TENURE_CLANG_ATTR_PLUGIN_STRUCT_PASSING_H_
