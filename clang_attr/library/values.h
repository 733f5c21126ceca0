// The values of an attribute's arguments: what is allowed, and their default form in IR.

#ifndef TENURE_CLANG_ATTR_LIBRARY_VALUES_H_
#define TENURE_CLANG_ATTR_LIBRARY_VALUES_H_

#include "clang_attr/attribute.h"

namespace tenure {

// Those of this shared object.
std::vector<FunctionAttribute> &declaredAttributes();

bool allows(const AttributeArgument &argument, llvm::StringRef value);

// Such as "argument 'level' of 'name' must be an integer constant from 0 to 3".
std::string requirementOf(const FunctionAttribute &attribute, const AttributeArgument &argument);

IrAttribute lowerValues(const FunctionAttribute &attribute, llvm::ArrayRef<std::string> values);

// Reports to the module's context each function that has a bad value of a declared attribute.
void checkAttributeValues(llvm::Module &module);

}  // namespace tenure

#endif  // TENURE_CLANG_ATTR_LIBRARY_VALUES_H_
