// States what a module takes its external symbols to be, so that a link refuses files which
// disagree. collector/claims/claim.h says how a linker comes to do that.

#ifndef TENURE_TRANSFORMS_VERIFY_STATE_CLAIMS_H_
#define TENURE_TRANSFORMS_VERIFY_STATE_CLAIMS_H_

#include <vector>

#include "collector/claims/claim.h"
#include "llvm/IR/PassManager.h"

namespace tenure {

// On a parameter that clang wrote as an i64, and that is a reference.
inline constexpr llvm::StringLiteral kCoercedAttribute = "tenure-coerced";

// Adds the claims of a module that is managed or native, and returns all that it then has.
std::vector<Claim> stateClaims(llvm::Module &module);

// Does that only for a managed module, on a precise collector, that a linker will see. From any
// other it removes the claims of the front end.
struct StateClaimsPass : llvm::PassInfoMixin<StateClaimsPass> {
  llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &analyses);
  static bool isRequired() { return true; }
};

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_VERIFY_STATE_CLAIMS_H_
