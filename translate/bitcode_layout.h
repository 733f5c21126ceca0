// On some targets an i128 was once aligned to 8 bytes, and the bitcode reader silently makes that
// 16. The front end that wrote the bitcode may have counted on 8.

#ifndef TENURE_TRANSLATE_BITCODE_LAYOUT_H_
#define TENURE_TRANSLATE_BITCODE_LAYOUT_H_

#include "llvm/IR/Module.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace tenure {

// Gives a module the data layout that the file which it was read from states.
void restoreLayout(llvm::Module &module, llvm::MemoryBufferRef file);

}  // namespace tenure

#endif  // TENURE_TRANSLATE_BITCODE_LAYOUT_H_
