// Stack slots that may hold references where their type has none.

#ifndef TENURE_TRANSFORMS_ANALYSIS_UNTYPED_SLOTS_H_
#define TENURE_TRANSFORMS_ANALYSIS_UNTYPED_SLOTS_H_

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Instructions.h"

namespace tenure {

// Whether `type` says little of its contents: an array of integers, which is how some front ends
// declare all stack slots, or something with a C union in it.
bool isRawStorage(llvm::Type *type);

// In a module that uses words, whether `type` may have one beside a shorter or another member.
bool mayBeUnion(llvm::Type *type);

// The allocas and byval arguments that
// - are accessed as references where their type has none,
// - are copied to or from references, or from another such slot,
// - are raw storage, and are copied to or from memory of unknown type,
// - are raw storage, and are cast to a reference, or
// - have been marked.
llvm::SmallSetVector<llvm::Value *, 8> findUntypedSlots(llvm::Function &function);

// The optimizer may remove the evidence, so the mark goes in the slot's type. That does not keep
// the slot from being promoted or split, after which its accesses are typed again.
void markUntyped(llvm::AllocaInst &slot);

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_ANALYSIS_UNTYPED_SLOTS_H_
