// The one target that the moving collectors run on.

#ifndef TENURE_COLLECTOR_TARGET_H_
#define TENURE_COLLECTOR_TARGET_H_

#include "llvm/ADT/StringRef.h"
#include "llvm/TargetParser/Triple.h"

namespace tenure {

inline constexpr llvm::StringLiteral kTargetTriple = "x86_64-unknown-linux-gnu";
inline constexpr llvm::StringLiteral kTargetDataLayout =
    "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128";

inline bool isSupportedTarget(const llvm::Triple &triple) {
  return triple.getArch() == llvm::Triple::x86_64 && triple.isOSLinux() && !triple.isX32() &&
         !triple.isAndroid();
}

}  // namespace tenure

#endif  // TENURE_COLLECTOR_TARGET_H_
