// A plugin may be loaded by opt, which has no clang and cannot load it: their options clash.
//
// In the library that `tenure plugin` links, every reference to clang is weak, and so is null in
// opt. Nothing that runs as the plugin loads may then touch clang.

#ifndef TENURE_CLANG_ATTR_LIBRARY_HOST_H_
#define TENURE_CLANG_ATTR_LIBRARY_HOST_H_

#include "clang/Basic/ParsedAttrInfo.h"

namespace tenure {

inline bool isInClang() {
  // The compiler does not know that the reference is weak.
  auto *volatile function = &clang::getAttributePluginInstances;
  return function != nullptr;
}

}  // namespace tenure

#endif  // TENURE_CLANG_ATTR_LIBRARY_HOST_H_
