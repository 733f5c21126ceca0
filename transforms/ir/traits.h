// What a module's code needs of the collector. collector/abi.h lists the traits.

#ifndef TENURE_TRANSFORMS_IR_TRAITS_H_
#define TENURE_TRANSFORMS_IR_TRAITS_H_

#include "collector/abi.h"
#include "llvm/IR/Module.h"

namespace tenure {

uint32_t traitsOf(const llvm::Module &module);
void addTraits(llvm::Module &module, uint32_t traits);

// Whether the module may hold a reference as an integer: in a union, a variant or a NaN box.
inline bool usesWords(const llvm::Module &module) { return traitsOf(module) & TENURE_TRAIT_WORDS; }

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_IR_TRAITS_H_
