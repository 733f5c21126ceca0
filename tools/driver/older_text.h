// Reads the constant expressions of LLVM 16 and later that this LLVM's parser has dropped.
//
// LLVM does that for bitcode only. As there, each is folded or becomes an instruction.

#ifndef TENURE_TOOLS_DRIVER_OLDER_TEXT_H_
#define TENURE_TOOLS_DRIVER_OLDER_TEXT_H_

#include "absl/status/statusor.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/Module.h"

namespace tenure::driver {

// Takes text, which must end in a null character, or bitcode.
absl::StatusOr<std::unique_ptr<llvm::Module>> parseAnyVersion(
    llvm::MemoryBufferRef file, llvm::LLVMContext &context, const llvm::ParserCallbacks &callbacks);

}  // namespace tenure::driver

#endif  // TENURE_TOOLS_DRIVER_OLDER_TEXT_H_
