// Reads the constant expressions of LLVM 16 and later that this LLVM's parser has dropped.
//
// LLVM does that for bitcode only. As there, each is folded or becomes an instruction.

#ifndef TENURE_TRANSLATE_OLDER_TEXT_H_
#define TENURE_TRANSLATE_OLDER_TEXT_H_

#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace tenure {

// `file` is text that ends in a null character. The result has not been verified.
llvm::Expected<std::unique_ptr<llvm::Module>> parseAnyVersion(
    llvm::MemoryBufferRef file, llvm::LLVMContext &context,
    llvm::DataLayoutCallbackTy chooseLayout);

// An error that shows `position`, which is in the text of `file`.
llvm::Error failureAt(llvm::MemoryBufferRef file, const char *position, const llvm::Twine &message);

}  // namespace tenure

#endif  // TENURE_TRANSLATE_OLDER_TEXT_H_
