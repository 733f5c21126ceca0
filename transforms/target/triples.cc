#include "collector/managed_names.h"
#include "transforms/target/target.h"

namespace tenure {

using namespace llvm;

namespace {

constexpr Platform kX86 = {
    .name = "x86-64 Linux",
    .triple = "x86_64-unknown-linux-gnu",
    .dataLayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128",
    .multiarchFolder = "x86_64-linux-gnu",
    .toolchain = "x86_64-conda-linux-gnu",
};

constexpr Platform kArm = {
    .name = "AArch64 Linux",
    .triple = "aarch64-unknown-linux-gnu",
    .dataLayout =
        "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32",
    .multiarchFolder = "aarch64-linux-gnu",
    .toolchain = "aarch64-conda-linux-gnu",
};

}  // namespace

const Platform *findPlatform(const Triple &triple) {
  if (!triple.isOSLinux() || triple.isX32() || triple.isAndroid() ||
      triple.getEnvironment() == Triple::GNUILP32) {
    return nullptr;
  }
  return triple.getArch() == Triple::x86_64    ? &kX86
         : triple.getArch() == Triple::aarch64 ? &kArm
                                               : nullptr;
}

const Platform &hostPlatform() {
#ifdef __aarch64__
  return kArm;
#else
  return kX86;
#endif
}

const Platform &platformOf(const Triple &triple) {
  const Platform *found = findPlatform(triple);
  return found ? *found : hostPlatform();
}

bool isPortableTarget(const Triple &triple) {
  return is_contained({Triple::aarch64, Triple::ppc64le, Triple::riscv64, Triple::x86_64},
                      triple.getArch()) &&
         !triple.isOSWindows() && !triple.isX32() && triple.getEnvironment() != Triple::GNUILP32;
}

bool isSameTarget(const Triple &one, const Triple &other) {
  return one.isCompatibleWith(other) ||
         (isSupportedTarget(one) && findPlatform(one) == findPlatform(other));
}

bool fitsTarget(const DataLayout &layout) {
  return layout.isLittleEndian() && layout.getAllocaAddrSpace() == 0 &&
         layout.getProgramAddressSpace() == 0 && layout.getPointerSizeInBits(0) == 64 &&
         layout.getPointerSizeInBits(kReferenceAddressSpace) == 64 &&
         layout.getIndexSizeInBits(kReferenceAddressSpace) == 64;
}

}  // namespace tenure
