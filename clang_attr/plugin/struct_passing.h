// On some targets clang passes a small struct as integers, which the collector would not update.
// There a struct that holds references is passed and returned in memory, as a large one is.

#ifndef TENURE_CLANG_ATTR_PLUGIN_STRUCT_PASSING_H_
#define TENURE_CLANG_ATTR_PLUGIN_STRUCT_PASSING_H_

#include "clang_attr/plugin/managed_types.h"

namespace tenure {

void choosePassing(clang::RecordDecl &record, ManagedTypes &types);

// Refuses what that cannot serve: native code, which would expect registers, and tail calls.
void checkPassing(const clang::FunctionDecl &function, ManagedTypes &types);

}  // namespace tenure

#endif  // TENURE_CLANG_ATTR_PLUGIN_STRUCT_PASSING_H_
