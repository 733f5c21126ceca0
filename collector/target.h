// The one target that the moving collectors run on, and the others that a conservative one does.

#ifndef TENURE_COLLECTOR_TARGET_H_
#define TENURE_COLLECTOR_TARGET_H_

#include "collector/description.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/TargetParser/Triple.h"

namespace tenure {

inline constexpr llvm::StringLiteral kTargetTriple = "x86_64-unknown-linux-gnu";
inline constexpr llvm::StringLiteral kTargetDataLayout =
    "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128";

inline bool isSupportedTarget(const llvm::Triple &triple) {
  return triple.getArch() == llvm::Triple::x86_64 && triple.isOSLinux() && !triple.isX32() &&
         !triple.isAndroid();
}

// Whether code for one can be compiled as code for the other.
inline bool isSameTarget(const llvm::Triple &one, const llvm::Triple &other) {
  return one.isCompatibleWith(other) || (isSupportedTarget(one) && isSupportedTarget(other));
}

inline constexpr llvm::StringLiteral kConservativeTargets =
    "a 64-bit target for aarch64, powerpc64le, riscv64 or x86_64 that is not Windows";

inline bool isConservativeTarget(const llvm::Triple &triple) {
  using llvm::Triple;
  return llvm::is_contained({Triple::aarch64, Triple::ppc64le, Triple::riscv64, Triple::x86_64},
                            triple.getArch()) &&
         !triple.isOSWindows() && !triple.isX32() && triple.getEnvironment() != Triple::GNUILP32;
}

// Whether the target's layout can stand in for `layout`, which may state only a part, such as
// "ni:1".
inline bool fitsTarget(const llvm::DataLayout &layout) {
  return layout.isLittleEndian() && layout.getAllocaAddrSpace() == 0 &&
         layout.getProgramAddressSpace() == 0 && layout.getPointerSizeInBits(0) == 64 &&
         layout.getPointerSizeInBits(kReferenceAddressSpace) == 64 &&
         layout.getIndexSizeInBits(kReferenceAddressSpace) == 64;
}

}  // namespace tenure

#endif  // TENURE_COLLECTOR_TARGET_H_
