// The short pipeline, for a compiler that has its own llvm::GCStrategy, heap and stack maps. It
// adds the strategy's barriers and nothing else. docs/own-strategy.md is its manual.
//
// The passes leave a module alone unless its strategy has said that it needs barriers, by a
// RequireBarriers or in a description. Errors go to the LLVMContext's handler.

#ifndef TENURE_TRANSFORMS_BARRIERS_H_
#define TENURE_TRANSFORMS_BARRIERS_H_

#include "llvm/IR/PassManager.h"

namespace llvm {
class PassBuilder;
}  // namespace llvm

namespace tenure {

// Before the optimizer: keeps it from moving a reference as anything but a reference.
struct ProtectBarriersPass : llvm::PassInfoMixin<ProtectBarriersPass> {
  llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &analyses);
  static bool isRequired() { return true; }
};

// After it: calls the barriers. If nothing optimizes the module, this pass is enough.
struct LowerBarriersPass : llvm::PassInfoMixin<LowerBarriersPass> {
  llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &analyses);
  static bool isRequired() { return true; }
};

// Adds both passes and the loop idiom to every default pipeline that `builder` builds, and lets it
// parse their names. registerPasses includes this.
void registerBarrierPasses(llvm::PassBuilder &builder);

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_BARRIERS_H_
