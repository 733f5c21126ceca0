// The rules for make in which clang and lld list the files that they read.

#ifndef TENURE_TOOLS_DRIVER_MAKE_RULE_H_
#define TENURE_TOOLS_DRIVER_MAKE_RULE_H_

#include <string>

#include "llvm/ADT/StringRef.h"
#include "tools/driver/system.h"

namespace tenure::driver {

// Both take text that starts with a rule, whose target has no colon in its name.
Words prerequisitesOf(llvm::StringRef rule);
std::string withTarget(llvm::StringRef rule, llvm::StringRef target);

}  // namespace tenure::driver

#endif  // TENURE_TOOLS_DRIVER_MAKE_RULE_H_
