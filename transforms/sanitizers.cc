// A stack table names a slot by its offset in the frame. AddressSanitizer gathers a function's
// slots in memory of its own, just after Tenure's last pass. The only static slots that it leaves
// alone are Swift's error slots, so each root passes for one of those meanwhile.

#include "transforms/sanitizers.h"

#include "llvm/IR/Statepoint.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/packed.h"

namespace tenure {
namespace {

using namespace llvm;

bool isSanitized(const Function &function) {
  return function.hasFnAttribute(Attribute::SanitizeAddress);
}

bool isInStackTable(const Value &address) {
  return any_of(address.uses(), [](const Use &use) {
    const auto *call = dyn_cast<CallBase>(use.getUser());
    if (!call) return isa<GetElementPtrInst>(use.getUser()) && isInStackTable(*use.getUser());
    return call->getIntrinsicID() == Intrinsic::experimental_stackmap ||
           (isa<GCStatepointInst>(call) && call->isBundleOperand(&use));
  });
}

// The link has yet to find a packed module's roots, and to read the metadata of its globals.
struct HideRootsPass : PassInfoMixin<HideRootsPass> {
  static PreservedAnalyses run(Module &module, ModuleAnalysisManager & /*analyses*/) {
    bool awaitsLink = isPacked(module);
    for (Function &function : module) {
      if (!isSanitized(function)) continue;
      for (AllocaInst *slot : collect<AllocaInst>(function)) {
        if (awaitsLink || (collectorOf(function) && isInStackTable(*slot)))
          slot->setSwiftError(true);
      }
    }
    if (!awaitsLink) return PreservedAnalyses::all();
    GlobalValue::SanitizerMetadata unchecked;
    unchecked.NoAddress = true;
    for (GlobalVariable &global : module.globals()) global.setSanitizerMetadata(unchecked);
    return PreservedAnalyses::all();
  }
  static bool isRequired() { return true; }
};

struct ShowRootsPass : PassInfoMixin<ShowRootsPass> {
  static PreservedAnalyses run(Module &module, ModuleAnalysisManager & /*analyses*/) {
    if (!isPacked(module) && !isLowered(module)) return PreservedAnalyses::all();
    for (Function &function : module) {
      if (!isSanitized(function)) continue;
      for (AllocaInst *slot : collect<AllocaInst>(function)) slot->setSwiftError(false);
    }
    return PreservedAnalyses::all();
  }
  static bool isRequired() { return true; }
};

}  // namespace

// clang registers its sanitizers after its plugins, but before it builds the pipeline. A pipeline
// that has no start, as in a link, has no sanitizers either.
void registerSanitizerPasses(PassBuilder &builder) {
  auto hasStarted = std::make_shared<bool>(false);
  builder.registerPipelineStartEPCallback(
      [&builder, hasStarted](ModulePassManager &, OptimizationLevel) {
        if (std::exchange(*hasStarted, true)) return;
        builder.registerOptimizerLastEPCallback(
            [](ModulePassManager &passes, OptimizationLevel, ThinOrFullLTOPhase) {
              passes.addPass(ShowRootsPass());
            });
      });
  builder.registerOptimizerLastEPCallback(
      [hasStarted](ModulePassManager &passes, OptimizationLevel, ThinOrFullLTOPhase) {
        if (*hasStarted) passes.addPass(HideRootsPass());
      });
}

}  // namespace tenure
