// The functions of the C library that the compiler knows by their names.

#ifndef TENURE_TRANSFORMS_IR_C_LIBRARY_H_
#define TENURE_TRANSFORMS_IR_C_LIBRARY_H_

#include "llvm/IR/Function.h"

namespace tenure {

// NAME, for the fortified `__NAME_chk`. Any other name stays as it is.
llvm::StringRef uncheckedName(llvm::StringRef name);

// Whether `function` declares one. It is native code even if it is given references.
bool isLibraryFunction(const llvm::Function &function);

// Whether it declares one that neither blocks nor calls back, or such a function of the runtime.
bool isLeafLibraryFunction(const llvm::Function &function);

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_IR_C_LIBRARY_H_
