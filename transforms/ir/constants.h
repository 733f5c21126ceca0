// Reading a constant as another type.

#ifndef TENURE_TRANSFORMS_IR_CONSTANTS_H_
#define TENURE_TRANSFORMS_IR_CONSTANTS_H_

#include "llvm/IR/Constants.h"
#include "llvm/IR/DataLayout.h"

namespace tenure {

// The `type` that has the bytes of `original`, or null if a pointer would be split.
llvm::Constant *reinterpret(llvm::Constant *original, llvm::Type *type,
                            const llvm::DataLayout &layout);

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_IR_CONSTANTS_H_
