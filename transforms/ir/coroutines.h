// What the passes for coroutines tell each other, and the verifier.

#ifndef TENURE_TRANSFORMS_IR_COROUTINES_H_
#define TENURE_TRANSFORMS_IR_COROUTINES_H_

#include "llvm/IR/IRBuilder.h"

namespace tenure {

// On a coroutine, until tenure-split-coroutines has found its references.
inline constexpr llvm::StringLiteral kUnsplitAttribute = "tenure-unsplit";

// On the parameter of a function that resumes or destroys a coroutine. The value is "collected", or
// the offsets between which the frame is a root, as "16 40", or else empty.
inline constexpr llvm::StringLiteral kFrameAttribute = "tenure-frame";
inline constexpr llvm::StringLiteral kCollectedFrame = "collected";

// On a call. The value is an error, which the verifier reports after the optimizer.
inline constexpr llvm::StringLiteral kRefusalAttribute = "tenure-refusal";

// For a pass inside the optimizer, which must leave the module whole.
void refuseLater(llvm::IRBuilderBase &builder, llvm::StringRef message);

// Whether other code runs during this call of a coroutine intrinsic.
bool switchesCoroutine(const llvm::CallBase &call);

// Whether LLVM has yet to split the function.
bool isUnsplitCoroutine(const llvm::Function &function);

// Whether `address` is in the part of a resumed coroutine's own frame that is a root.
bool isInOwnFrame(const llvm::Value &address, const llvm::DataLayout &layout);

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_IR_COROUTINES_H_
