// Recognizes IR from a later LLVM than the one that Tenure was built with.

#ifndef TENURE_TRANSLATE_NEWER_LLVM_H_
#define TENURE_TRANSLATE_NEWER_LLVM_H_

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace tenure {

// Fails if the bitcode says that a later LLVM wrote it. This LLVM could misread that in silence.
llvm::Error refuseNewerBitcode(llvm::MemoryBufferRef file);

// Text states no version, and is often readable all the same. So this takes the error that reading
// it gave, and adds the version only if the text names a later compiler, or uses later syntax.
llvm::Error blameNewerText(llvm::MemoryBufferRef file, llvm::Error error);

}  // namespace tenure

#endif  // TENURE_TRANSLATE_NEWER_LLVM_H_
