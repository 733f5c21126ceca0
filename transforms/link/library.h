// Libraries that are kept as packed bitcode, so that other modules can inline from them.
//
// The library is still compiled and linked once, and has the one copy of each of its variables and
// layouts. A module takes only copies of its short functions, which go once they are inlined.

#ifndef TENURE_TRANSFORMS_LINK_LIBRARY_H_
#define TENURE_TRANSFORMS_LINK_LIBRARY_H_

#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace tenure {

// Makes a library of the module. One that is not packed offers nothing.
void makeLibrary(llvm::Module &module);

// Gives a packed module the bodies that the libraries offer for the functions that it calls. The
// first that defines a function counts.
llvm::Error importFrom(llvm::Module &module, llvm::ArrayRef<llvm::MemoryBufferRef> libraries);

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_LINK_LIBRARY_H_
