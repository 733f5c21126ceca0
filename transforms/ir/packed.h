// Packed IR: a module that is verified and protected, and waits for a link. It is a build product.

#ifndef TENURE_TRANSFORMS_IR_PACKED_H_
#define TENURE_TRANSFORMS_IR_PACKED_H_

#include "collector/abi.h"
#include "llvm/IR/Module.h"

namespace tenure {

// A module flag, whose value is the version. That changes with the ABI, and with what the
// protecting passes make.
inline constexpr llvm::StringLiteral kPackedFlag = "tenure.packed";
inline constexpr uint32_t kPackedVersion = 100 * TENURE_ABI_VERSION + 1;

// On a function, in the place of its `gc` name, on a call of one that another file may define, and
// on a call that is known to resume a managed coroutine.
inline constexpr llvm::StringLiteral kManagedAttribute = "tenure-managed";

// On each definition, and each operation that takes a raw address. Its value is the file that it
// came from.
inline constexpr llvm::StringLiteral kFileAttribute = "tenure-file";

// A linker prints this name if the module has not been unpacked.
inline constexpr llvm::StringLiteral kUnpackingSymbol =
    "tenure.unpacked (link this bitcode with lld and the flags of `tenure config --libs -flto`)";

inline bool isPacked(const llvm::Module &module) {
  return module.getModuleFlag(kPackedFlag) != nullptr;
}

// The file that a function came from, or else its module's name.
llvm::StringRef fileOf(const llvm::Function &function);

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_IR_PACKED_H_
