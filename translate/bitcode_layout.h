// LLVM's bitcode reader silently brings a data layout up to date: an i128 that was aligned to 8
// bytes becomes aligned to 16. The front end that wrote the bitcode may have counted on 8.

#ifndef TENURE_TRANSLATE_BITCODE_LAYOUT_H_
#define TENURE_TRANSLATE_BITCODE_LAYOUT_H_

#include "llvm/IR/Module.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace tenure {

// Gives a module the data layout that its file states, if that is bitcode.
void restoreLayout(llvm::Module &module, llvm::MemoryBufferRef file);

}  // namespace tenure

#endif  // TENURE_TRANSLATE_BITCODE_LAYOUT_H_
