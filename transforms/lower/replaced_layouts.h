// Ends a program in which the loader has replaced a library's layout by a different one.
//
// The images of a program share a layout that each may define, so that type tests work between
// them. The library has compiled its own definition's size into its code, and may have compiled its
// word in. No linker sees a library that is opened at run time, so the library checks for itself.

#ifndef TENURE_TRANSFORMS_LOWER_REPLACED_LAYOUTS_H_
#define TENURE_TRANSFORMS_LOWER_REPLACED_LAYOUTS_H_

#include "llvm/IR/Module.h"

namespace tenure {

// Adds a constructor that does so, if the module is for a shared library and has such layouts.
void checkLayoutsOnLoad(llvm::Module &module, int priority);

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_LOWER_REPLACED_LAYOUTS_H_
