// The `inline` pass: MLIR's inliner, held to an InliningBudget. MLIR's own pass inlines every call
// that is legal, which takes exponential time if functions call each other.

#include <memory>

#include "dialect/upstream/extensions.h"
#include "dialect/upstream/inlining_budget.h"
#include "dialect/upstream/inlining_rules.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassRegistry.h"
#include "mlir/Transforms/Inliner.h"
#include "mlir/Transforms/Passes.h"

namespace mlir {
#define GEN_PASS_DEF_INLINER
#include "mlir/Transforms/Passes.h.inc"
}  // namespace mlir

using namespace mlir;

namespace tenure::gc {
namespace {

class BoundedInliner : public impl::InlinerBase<BoundedInliner> {
 public:
  // Two passes may be registered under one name only if they have one id.
  static TypeID resolveTypeID() {
    static const TypeID kUpstream = createInlinerPass()->getTypeID();
    return kUpstream;
  }

  BoundedInliner() = default;

  // MLIR copies the options' values.
  BoundedInliner(const BoundedInliner &other) : InlinerBase(other) {}

  void runOnOperation() override {
    if (failed(inlineCalls())) signalPassFailure();
  }

 private:
  LogicalResult inlineCalls() {
    Operation *module = getOperation();
    if (!module->hasTrait<OpTrait::SymbolTable>()) {
      return module->emitOpError("has no symbol table; run the inliner on a module");
    }
    InlinerConfig config;
    if (failed(configure(config))) return failure();

    SymbolIndex symbols;
    InliningBudget budget(module, {calleeSize_, growthFactor_, alwaysInlineGrowth_});
    config.setCloneCallback([&budget, clone = config.getCloneCallback()](auto &&...arguments) {
      budget.spend();
      clone(arguments...);
    });
    auto simplify = [this](Pass & /*pass*/, OpPassManager &passes, Operation *function) {
      return runPipeline(passes, function);
    };
    auto isWorthIt = [&](const Inliner::ResolvedCall &site) {
      Region &caller = *site.sourceNode->getCallableRegion();
      Region &callee = *site.targetNode->getCallableRegion();
      return budget.allows(site.call, caller, callee) && meetsThreshold(caller, callee);
    };
    return Inliner(module, getAnalysis<CallGraph>(), *this, getAnalysisManager(), simplify, config,
                   isWorthIt)
        .doInlining();
  }

  LogicalResult configure(InlinerConfig &config) {
    OpPassManager simplifications;
    std::string error;
    llvm::raw_string_ostream errors(error);
    // This one need not be registered.
    if (defaultPipelineStr == "canonicalize") {
      simplifications.addPass(createCanonicalizerPass());
    } else if (failed(parsePassPipeline(defaultPipelineStr, simplifications, errors))) {
      return emitError(getOperation()->getLoc()) << "bad 'default-pipeline': " << error;
    }
    config.setDefaultPipeline([=](OpPassManager &passes) { passes = simplifications; });
    config.setMaxInliningIterations(maxInliningIterations);
    InlinerConfig::OpPipelinesTy byOperation;
    for (const OpPassManager &passes : opPipelineList) {
      if (!passes.empty()) byOperation.try_emplace(passes.getOpAnchorName(), passes);
    }
    config.setOpPipelines(std::move(byOperation));
    return success();
  }

  // `inlining-threshold` is the callee's greatest size, as a percentage of the caller's.
  bool meetsThreshold(Region &caller, Region &callee) const {
    if (inliningThreshold == 0 || inliningThreshold == UINT_MAX) return inliningThreshold != 0;
    uint64_t scaled = 100 * countOperations(callee, UINT64_MAX);
    return scaled / countOperations(caller, scaled) <= inliningThreshold;
  }

  Option<unsigned> calleeSize_{*this, "max-callee-size", llvm::cl::init(100),
                               llvm::cl::desc("The most operations in a callee that is copied")};
  Option<unsigned> growthFactor_{
      *this, "max-growth", llvm::cl::init(8),
      llvm::cl::desc("What a caller may gain, as a multiple of its own size")};
  Option<unsigned> alwaysInlineGrowth_{
      *this, "max-always-inline-growth", llvm::cl::init(1'000'000),
      llvm::cl::desc("The most operations that always-inline calls may add to the module")};
};

}  // namespace

std::unique_ptr<Pass> createBoundedInlinerPass() { return std::make_unique<BoundedInliner>(); }

}  // namespace tenure::gc
