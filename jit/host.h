// The runtime that the JIT's own process has.

#ifndef TENURE_JIT_HOST_H_
#define TENURE_JIT_HOST_H_

#include <string>

#include "collector/description.h"
#include "llvm/IR/Module.h"

namespace tenure::jit {

// The process's own layout by that name and of that shape, or null.
TenureLayout *findLayoutInHost(const llvm::GlobalVariable &layout);

bool hostHasRuntimeOf(const Description &collector);

// Why registering a module of that collector would end the process, or "".
std::string whyHostRefuses(const Description &collector);

// The runtime is found by name, so the process may load it after the JIT.
void registerImage(const TenureImage *image);
void unregisterImage(const TenureImage *image);

// The built-in collector whose runtime the process has, or else the default one.
std::string hostCollector();

// Has lowered code reach the runtime's thread-locals with no relocation, since JITLink has none for
// them. They are static ones, and so at one distance from every thread's pointer.
void bindRuntimeThreadLocals(llvm::Module &module);

// Does for a module what the linker's --wrap does for a program, so that the runtime sees its
// jumps.
void wrapLongJumps(llvm::Module &module);

}  // namespace tenure::jit

#endif  // TENURE_JIT_HOST_H_
