#include "collector/managed_names.h"
#include "transforms/target/target.h"

namespace tenure {

using namespace llvm;

bool isSupportedTarget(const Triple &triple) {
  return triple.getArch() == Triple::x86_64 && triple.isOSLinux() && !triple.isX32() &&
         !triple.isAndroid();
}

bool isPortableTarget(const Triple &triple) {
  return is_contained({Triple::aarch64, Triple::ppc64le, Triple::riscv64, Triple::x86_64},
                      triple.getArch()) &&
         !triple.isOSWindows() && !triple.isX32() && triple.getEnvironment() != Triple::GNUILP32;
}

bool isSameTarget(const Triple &one, const Triple &other) {
  return one.isCompatibleWith(other) || (isSupportedTarget(one) && isSupportedTarget(other));
}

bool fitsTarget(const DataLayout &layout) {
  return layout.isLittleEndian() && layout.getAllocaAddrSpace() == 0 &&
         layout.getProgramAddressSpace() == 0 && layout.getPointerSizeInBits(0) == 64 &&
         layout.getPointerSizeInBits(kReferenceAddressSpace) == 64 &&
         layout.getIndexSizeInBits(kReferenceAddressSpace) == 64;
}

}  // namespace tenure
