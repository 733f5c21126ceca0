// Tenure's LLVM passes, in the order of the pipeline. docs/passes/ has a page for each stage.
//
// Each is defined in the file that is named after it, in its stage's folder, and is a Bazel target
// of that name. The other passes are in from_clang.h, insert_polls.h, loop_idiom.h and
// verify/state_claims.h. All here but the verifier leave a module alone unless it uses one of
// Tenure's collectors.

#ifndef TENURE_TRANSFORMS_PASSES_H_
#define TENURE_TRANSFORMS_PASSES_H_

#include "collector/description.h"
#include "llvm/IR/PassManager.h"

namespace tenure {

const Description *collectorOf(const llvm::Module &module);

// A pass that correctness depends on. `Derived::transform` runs if the module has a collector.
template <typename Derived>
struct ManagedModulePass : llvm::PassInfoMixin<Derived> {
  llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager & /*analyses*/) {
    const Description *collector = collectorOf(module);
    if (!collector) return llvm::PreservedAnalyses::all();
    Derived::transform(module, *collector);
    return llvm::PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }
};

#define TENURE_MANAGED_MODULE_PASS(Name)                                       \
  struct Name : ManagedModulePass<Name> {                                      \
    static void transform(llvm::Module &module, const Description &collector); \
  }

class VerifyPass : public llvm::PassInfoMixin<VerifyPass> {
 public:
  // The optimizer erases the types that some checks go by.
  enum class Stage { kInput, kOptimized };

  explicit VerifyPass(Stage stage = Stage::kInput) : stage_(stage) {}
  llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &analyses);
  static bool isRequired() { return true; }

 private:
  Stage stage_;
};

// Before the optimizer. The first two come before the verifier too.
TENURE_MANAGED_MODULE_PASS(SetTargetPass);
TENURE_MANAGED_MODULE_PASS(NormalizePass);
TENURE_MANAGED_MODULE_PASS(LowerGcRootPass);
TENURE_MANAGED_MODULE_PASS(ProtectAddressesPass);
TENURE_MANAGED_MODULE_PASS(KeepBasesEarlyPass);
TENURE_MANAGED_MODULE_PASS(ProtectByValuePass);
TENURE_MANAGED_MODULE_PASS(ProtectCopiesPass);
TENURE_MANAGED_MODULE_PASS(ScalarizeAccessesEarlyPass);
TENURE_MANAGED_MODULE_PASS(LowerLayoutsPass);
TENURE_MANAGED_MODULE_PASS(ProtectWordsPass);
TENURE_MANAGED_MODULE_PASS(HoldExceptionsPass);
TENURE_MANAGED_MODULE_PASS(ProtectFunctionsPass);
TENURE_MANAGED_MODULE_PASS(ExposeSafepointsPass);
TENURE_MANAGED_MODULE_PASS(ExpandImmediatesPass);

// A file without words may have an allocator that takes another file's layouts.
void protectJoinedWords(llvm::Module &module);

// Inside it, with LoopIdiomPass of loop_idiom.h.
struct SimplifyPass : llvm::PassInfoMixin<SimplifyPass> {
  llvm::PreservedAnalyses run(llvm::Function &function, llvm::FunctionAnalysisManager &analyses);
};

struct FixedVectorsPass : llvm::PassInfoMixin<FixedVectorsPass> {
  llvm::PreservedAnalyses run(llvm::Function &function, llvm::FunctionAnalysisManager &analyses);
};

// It runs several times, and the last says why objects stay in the heap.
struct ElideObjectsPass : llvm::PassInfoMixin<ElideObjectsPass> {
  explicit ElideObjectsPass(bool isLast = true) : isLast(isLast) {}
  llvm::PreservedAnalyses run(llvm::Function &function,
                              llvm::FunctionAnalysisManager &analyses) const;

  bool isLast;
};

// Around a link. unpack returns whether it has found a module to unpack, or one that should have
// been packed `isAtLink`.
TENURE_MANAGED_MODULE_PASS(PackPass);
bool unpack(llvm::Module &module, bool isAtLink);

// After the optimizer.
TENURE_MANAGED_MODULE_PASS(LowerCoroutinesPass);
TENURE_MANAGED_MODULE_PASS(LowerWordCastsPass);
TENURE_MANAGED_MODULE_PASS(PinFramesPass);
TENURE_MANAGED_MODULE_PASS(DefineReferencesPass);
TENURE_MANAGED_MODULE_PASS(PinUntypedSlotsPass);
TENURE_MANAGED_MODULE_PASS(ExposeAddressesPass);
TENURE_MANAGED_MODULE_PASS(CheckStoresPass);
TENURE_MANAGED_MODULE_PASS(LowerOperationsPass);
TENURE_MANAGED_MODULE_PASS(KeepBasesPass);
TENURE_MANAGED_MODULE_PASS(LowerPinsPass);
TENURE_MANAGED_MODULE_PASS(ScalarizeAccessesPass);
TENURE_MANAGED_MODULE_PASS(InferLeavesPass);
TENURE_MANAGED_MODULE_PASS(MergeAllocationsPass);
TENURE_MANAGED_MODULE_PASS(InsertBarriersPass);
TENURE_MANAGED_MODULE_PASS(LowerAllocationPass);
TENURE_MANAGED_MODULE_PASS(JoinThreadsPass);
TENURE_MANAGED_MODULE_PASS(WrapEntriesPass);
TENURE_MANAGED_MODULE_PASS(LegalizeCallsPass);
TENURE_MANAGED_MODULE_PASS(LowerPollsPass);
TENURE_MANAGED_MODULE_PASS(PinWordsPass);
TENURE_MANAGED_MODULE_PASS(SplitAggregatesPass);
TENURE_MANAGED_MODULE_PASS(KeepRootsPass);
TENURE_MANAGED_MODULE_PASS(LegalizeFramesPass);
TENURE_MANAGED_MODULE_PASS(AddWatermarksPass);
TENURE_MANAGED_MODULE_PASS(StatepointsPass);
TENURE_MANAGED_MODULE_PASS(RegisterImagePass);

#undef TENURE_MANAGED_MODULE_PASS

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_PASSES_H_
