// Reads, verifies and prints LLVM IR whatever its `gc` names are. LLVM's own functions end the
// process on a name that has no registered strategy, and print a name without escaping it.

#ifndef TENURE_TRANSLATE_LLVM_IO_H_
#define TENURE_TRANSLATE_LLVM_IO_H_

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace tenure {

struct ReadOptions {
  // Whether to refuse what is past the limits of the importer.
  bool isForMlir = true;
  // Given the module's triple and data layout, it may give a layout to use instead. That decides
  // the alignments which the input leaves out.
  std::function<std::optional<std::string>(llvm::StringRef, llvm::StringRef)> chooseLayout;
};

// Takes text, which must end in a null character as a MemoryBuffer's does, or bitcode, as LLVM 16
// or later writes them. The result is valid. An error starts with its location, and says so if the
// input is from a later LLVM than Tenure's own.
llvm::Expected<std::unique_ptr<llvm::Module>> readLlvm(llvm::MemoryBufferRef input,
                                                       llvm::LLVMContext &context,
                                                       const ReadOptions &options = {});

// These two leave the module as they found it.
llvm::Error verifyLlvm(llvm::Module &module);
void printLlvm(llvm::Module &module, llvm::raw_ostream &out,
               llvm::AssemblyAnnotationWriter *annotations = nullptr);

}  // namespace tenure

#endif  // TENURE_TRANSLATE_LLVM_IO_H_
