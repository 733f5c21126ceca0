// Takes references through the frame past each call that may collect.

#ifndef TENURE_TRANSFORMS_FRAMES_SPILLS_H_
#define TENURE_TRANSFORMS_FRAMES_SPILLS_H_

#include "transforms/frames/liveness.h"

namespace tenure {

// For each site, the operands that say where its roots are.
using SiteRoots = llvm::DenseMap<llvm::CallBase *, llvm::SmallVector<llvm::Value *, 4>>;

// `references` are those that are live across a site or a setjmp, with their bases. `blocks` are
// all of the function's, in reverse post-order. A block with one predecessor has no phis, and a
// landing pad has none of references. An invoke that is a site, or that gives a reference, is the
// only way into its normal destination.
SiteRoots spillReferences(llvm::ArrayRef<llvm::BasicBlock *> blocks, const Numbering &references);

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_FRAMES_SPILLS_H_
