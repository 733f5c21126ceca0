// LLVM's steps as a harness takes them: input that it wrote itself must pass.

#ifndef TENURE_FUZZ_SUPPORT_LLVM_SUPPORT_H_
#define TENURE_FUZZ_SUPPORT_LLVM_SUPPORT_H_

#include <memory>
#include <string>

#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "transforms/target/target.h"

namespace tenure::fuzz {

// A context that gathers its errors.
class LlvmContext : public llvm::LLVMContext {
 public:
  LlvmContext();

  // `input` is text or bitcode, and must be valid.
  std::unique_ptr<llvm::Module> read(const std::string &input);

  std::string errors;
};

std::string textOf(llvm::Module &module);
std::string bitcodeOf(const llvm::Module &module);
void requireValid(llvm::Module &module);

// As a string in LLVM IR or in MLIR.
std::string quoted(llvm::StringRef bytes);

// The one that TENURE_FUZZ_TARGET names, or the host.
const Platform &fuzzedPlatform();

}  // namespace tenure::fuzz

#endif  // TENURE_FUZZ_SUPPORT_LLVM_SUPPORT_H_
