// Reading LLVM IR, and fitting a module to the target.

#ifndef TENURE_TOOLS_DRIVER_LLVM_INPUT_H_
#define TENURE_TOOLS_DRIVER_LLVM_INPUT_H_

#include "llvm/IR/Module.h"
#include "llvm/Target/TargetMachine.h"
#include "tools/driver/files.h"
#include "tools/driver/options.h"

namespace tenure::driver {

// The machine for an input that names `stated`, or no target.
absl::StatusOr<std::unique_ptr<llvm::TargetMachine>> chooseTarget(const std::string &path,
                                                                  llvm::StringRef stated,
                                                                  const Options &options);

absl::StatusOr<std::unique_ptr<llvm::Module>> parseLlvm(const Input &input, const Options &options,
                                                        llvm::LLVMContext &context);

// Makes a valid module part of a position-independent executable, or else of a shared library.
absl::Status prepareForLinking(llvm::Module &module, bool isShared);

}  // namespace tenure::driver

#endif  // TENURE_TOOLS_DRIVER_LLVM_INPUT_H_
