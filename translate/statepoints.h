// LLVM's verifier crashes on the result of a statepoint whose callee has no `elementtype`, which is
// how LLVM 14 and earlier wrote them all.

#ifndef TENURE_TRANSLATE_STATEPOINTS_H_
#define TENURE_TRANSLATE_STATEPOINTS_H_

#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace tenure {

// Refuses such a statepoint. `text` is what the module was parsed from, or only names the file.
llvm::Error checkStatepoints(const llvm::Module &module, llvm::MemoryBufferRef text);

}  // namespace tenure

#endif  // TENURE_TRANSLATE_STATEPOINTS_H_
