// Keeps large static objects that start as zeros out of the object file.

#ifndef TENURE_TRANSFORMS_LOWER_ZEROED_OBJECTS_H_
#define TENURE_TRANSFORMS_LOWER_ZEROED_OBJECTS_H_

#include "llvm/IR/Module.h"

namespace tenure {

// Only its header keeps such an object out of .bss, so a constructor of this priority writes that.
void writeHeadersOnLoad(llvm::Module &module, int priority);

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_LOWER_ZEROED_OBJECTS_H_
