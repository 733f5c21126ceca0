// Memory accesses through the raw address of a reference.

#ifndef TENURE_TRANSFORMS_ANALYSIS_RAW_ACCESSES_H_
#define TENURE_TRANSFORMS_ANALYSIS_RAW_ACCESSES_H_

#include "llvm/IR/IRBuilder.h"
#include "transforms/analysis/addresses.h"

namespace tenure {

// Whether `use` is the address of a load, store or atomic operation, or a side of a bulk operation.
bool isAccessedAddress(const llvm::Use &use);

// Whether the raw pointer is a cast reference plus offsets.
bool isOffsetFromReference(const llvm::Value *raw);

// Whether `address`, an integer, is such a pointer or a cast reference, plus numbers that are no
// addresses.
bool isSumWithReference(const llvm::Value *address, const AddressFlow &flow);

// The reference with that address.
llvm::Value *rebuildReference(llvm::IRBuilderBase &builder, llvm::Value *address,
                              const AddressFlow &flow);

// Makes each access to such an address use the reference, so that it gets its barrier and may be
// moved like any other.
void accessThroughReferences(llvm::Function &function);

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_ANALYSIS_RAW_ACCESSES_H_
