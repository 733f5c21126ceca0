// What a module's assembly hides from LLVM.

#ifndef TENURE_TOOLS_DRIVER_ASSEMBLY_H_
#define TENURE_TOOLS_DRIVER_ASSEMBLY_H_

#include "llvm/IR/Module.h"

namespace tenure::driver {

// If it may, no symbol of the module can be renamed, deleted or moved to another object.
bool namesSymbolsInAssembly(const llvm::Module &module);

}  // namespace tenure::driver

#endif  // TENURE_TOOLS_DRIVER_ASSEMBLY_H_
