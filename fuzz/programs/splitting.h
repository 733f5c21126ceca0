// Makes several files of one module of managed IR, with the same meaning.

#ifndef TENURE_FUZZ_PROGRAMS_SPLITTING_H_
#define TENURE_FUZZ_PROGRAMS_SPLITTING_H_

#include "llvm/IR/Module.h"

namespace tenure::fuzz {

// Lets another file name each definition. The names of local ones get `prefix`.
void exposeDefinitions(llvm::Module &module, llvm::StringRef prefix,
                       llvm::GlobalValue::VisibilityTypes visibility);

// After that, returns a module to which the `wanted` managed functions have moved.
std::unique_ptr<llvm::Module> splitOff(llvm::Module &module, llvm::function_ref<bool()> wanted);

}  // namespace tenure::fuzz

#endif  // TENURE_FUZZ_PROGRAMS_SPLITTING_H_
