// The entries that tell the runtime where a global's references are.

#ifndef TENURE_TRANSFORMS_IR_GLOBAL_ROOTS_H_
#define TENURE_TRANSFORMS_IR_GLOBAL_ROOTS_H_

#include "llvm/IR/GlobalVariable.h"

namespace tenure {

// Each is a TenureGlobalRoot. A global that has any is aligned for the collector.
llvm::SmallVector<llvm::Constant *> globalRootsOf(llvm::GlobalVariable &global);

// An array of `entries`, which are one or more and of one type, for the runtime to read.
llvm::GlobalVariable *createTable(llvm::Module &module, llvm::ArrayRef<llvm::Constant *> entries,
                                  llvm::StringRef name);

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_IR_GLOBAL_ROOTS_H_
