// The functions that handle references, themselves or through the code that they call directly.
// The others are the ones that a signal handler may run.

#ifndef TENURE_TRANSFORMS_ANALYSIS_REFERENCE_USERS_H_
#define TENURE_TRANSFORMS_ANALYSIS_REFERENCE_USERS_H_

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/Module.h"

namespace tenure {

// Each has what shows it, such as an instruction or a call of another. Managed code in another
// module is taken to handle references.
using ReferenceUsers = llvm::MapVector<const llvm::Function *, const llvm::Value *>;

ReferenceUsers findReferenceUsers(llvm::Module &module);

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_ANALYSIS_REFERENCE_USERS_H_
