// A module's data layout gives way to the target's. Its front end may have worked out sizes and
// offsets by the first, so the two must agree on each type that lies in memory.

#ifndef TENURE_TRANSFORMS_IR_STATED_LAYOUT_H_
#define TENURE_TRANSFORMS_IR_STATED_LAYOUT_H_

#include "llvm/IR/Module.h"

namespace tenure {

// If not, the layout is only a part of one, such as "ni:1", and leaves sizes to the target.
bool statesSizes(const llvm::DataLayout &layout);

// Gives the module that layout, and reports to its context if a type would change.
void replaceDataLayout(llvm::Module &module, const llvm::DataLayout &layout);

// For a module that may have been bitcode from before LLVM 18, whose layout the reader has changed.
// Reports to its context if a type would have changed, unless its accesses rule that out.
void checkUnknownLayout(llvm::Module &module);

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_IR_STATED_LAYOUT_H_
