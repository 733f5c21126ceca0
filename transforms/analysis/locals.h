// Following values through the stack slots in which unoptimized code keeps its variables.

#ifndef TENURE_TRANSFORMS_ANALYSIS_LOCALS_H_
#define TENURE_TRANSFORMS_ANALYSIS_LOCALS_H_

#include "llvm/IR/Instructions.h"

namespace tenure {

// Whether the slot is only loaded and stored, so that nothing else can reach it.
bool isLocalVariable(const llvm::AllocaInst &slot);

// Whether only its own function can write the slot, at any offset: its address goes nowhere else.
bool isPrivate(const llvm::AllocaInst &slot);

// Whether some access to it is volatile.
bool isVolatile(const llvm::AllocaInst &variable);

// Replaces each load that reads a variable's reference as something else, or the reverse, by a cast
// of what was stored earlier in its block.
void forwardPuns(llvm::Function &function);

// Replaces each load of the `wanted` variables by the value that was stored.
//
// Whatever else a variable does stays: a volatile access, the store that keeps an object alive, the
// store that a second return from setjmp finds, and the store that a debugger reads.
void forwardLocals(llvm::Function &function,
                   llvm::function_ref<bool(const llvm::AllocaInst &)> wanted);

// The same for every variable, with no access left. The function is then good only for analysis.
void dissolveLocals(llvm::Function &function);

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_ANALYSIS_LOCALS_H_
