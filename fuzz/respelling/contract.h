// What docs/managed-ir.md forbids a respelling to do. Each answer errs towards forbidding.

#ifndef TENURE_FUZZ_RESPELLING_CONTRACT_H_
#define TENURE_FUZZ_RESPELLING_CONTRACT_H_

#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/Function.h"

namespace tenure::fuzz {

// The managed functions but for coroutines, whose intrinsics must keep their shape.
llvm::SmallVector<llvm::Function *> functionsToRespell(llvm::Module &module);

// The instructions before which no safepoint may be added, since an object's address may be in use.
// In a valid program that lasts from where the address is taken until the next safepoint at most.
llvm::DenseSet<const llvm::Instruction *> findAddressRegions(llvm::Function &function);

// Whether the operand may be any instruction with the same value.
bool mayReplace(const llvm::Use &use);

// Whether it may come through memory, which hides how a pointer was computed.
bool mayHideOrigin(const llvm::Use &use);

// Whether it may come through an argument or a result.
bool mayCrossFunctions(const llvm::Use &use);

}  // namespace tenure::fuzz

#endif  // TENURE_FUZZ_RESPELLING_CONTRACT_H_
