// Runs upstream's own passes. Each stage runs only if the module has something for it, since those
// passes fold whatever else they meet.

#include "dialect/buffers/passes.h"
#include "dialect/dialect.h"
#include "dialect/upstream/attribute_names.h"
#include "mlir/Conversion/Passes.h"
#include "mlir/Dialect/Async/IR/Async.h"
#include "mlir/Dialect/Async/Passes.h"
#include "mlir/Dialect/Bufferization/Pipelines/Passes.h"
#include "mlir/Dialect/Bufferization/Transforms/Passes.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/Passes.h"
#include "mlir/Dialect/MemRef/Transforms/Passes.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Dialect/Vector/Transforms/LoweringPatterns.h"
#include "mlir/Dialect/Vector/Transforms/Passes.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;

namespace tenure::gc {
namespace {

struct Stage {
  StringRef needs;  // A dialect's name.
  void (*add)(OpPassManager &);
};

void bufferize(OpPassManager &passes) {
  passes.addPass(createConvertElementwiseToLinalgPass());
  passes.addPass(createConvertTensorToLinalgPass());
  bufferization::OneShotBufferizePassOptions options;
  options.bufferizeFunctionBoundaries = true;
  options.allowReturnAllocsFromLoops = true;
  passes.addPass(bufferization::createOneShotBufferizePass(options));
}

void manage(OpPassManager &passes) { passes.addPass(createManageBuffersPass()); }

void deallocate(OpPassManager &passes) {
  bufferization::buildBufferDeallocationPipeline(passes, {});
}

void expandBuffers(OpPassManager &passes) {
  passes.addPass(createConvertBufferizationToMemRefPass());
  passes.addPass(memref::createExpandReallocPass());
}

void outlineTasks(OpPassManager &passes) {
  passes.addPass(createAsyncFuncToAsyncRuntimePass());
  passes.addPass(createAsyncToAsyncRuntimePass());
  passes.addPass(createAsyncRuntimeRefCountingPass());
  passes.addPass(createAsyncRuntimeRefCountingOptPass());
}

void lowerVectors(OpPassManager &passes) { passes.addPass(createConvertVectorToLLVMPass()); }

// Upstream would branch out of the region.
WalkResult checkAwait(Operation *op) {
  if (!isa<async::AwaitOp, async::AwaitAllOp>(op)) return WalkResult::advance();
  Operation *inner = nullptr;
  for (Operation *outer = op->getParentOp(); outer; outer = outer->getParentOp()) {
    if (isa<PinOp, SwitchOp, TryOp>(outer)) inner = outer;
    if (!isa<async::ExecuteOp, async::FuncOp>(outer)) continue;
    if (!inner) break;
    return op->emitOpError() << "cannot suspend its task inside '" << inner->getName()
                             << "'; await before that, or after it";
  }
  return WalkResult::advance();
}

void expandScans(ModuleOp module) {
  SmallVector<Operation *> scans;
  module.walk([&](vector::ScanOp scan) { scans.push_back(scan); });
  RewritePatternSet patterns(module.getContext());
  vector::populateVectorScanLoweringPatterns(patterns);
  (void)applyOpPatternsGreedily(
      scans, std::move(patterns),
      GreedyRewriteConfig().setStrictness(GreedyRewriteStrictness::ExistingOps));
}

void lowerTasks(OpPassManager &passes) { passes.addPass(createConvertAsyncToLLVMPass()); }

constexpr Stage kToLoops[] = {
    {"linalg", [](OpPassManager &passes) { passes.addPass(createConvertLinalgToLoopsPass()); }},
    {"vector",
     [](OpPassManager &passes) {
       passes.addNestedPass<func::FuncOp>(vector::createLowerVectorMaskPass());
       passes.addNestedPass<func::FuncOp>(vector::createLowerVectorMultiReductionPass());
       passes.addPass(createConvertVectorToSCFPass());
     }},
    {"memref",
     [](OpPassManager &passes) {
       passes.addPass(memref::createExpandOpsPass());
       passes.addPass(memref::createExpandStridedMetadataPass());
     }},
    {"affine", [](OpPassManager &passes) { passes.addPass(createLowerAffinePass()); }},
    {"complex",
     [](OpPassManager &passes) { passes.addPass(createConvertComplexToStandardPass()); }},
};

class LowerBuffers : public PassWrapper<LowerBuffers, OperationPass<ModuleOp>> {
 public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(LowerBuffers)

  explicit LowerBuffers(bool hasCollector) : hasCollector_(hasCollector) {}

  StringRef getArgument() const override { return "gc-lower-buffers"; }

  StringRef getDescription() const override {
    return "Lower tensor, linalg, bufferization, affine, async and vector, with their references "
           "kept";
  }

  void getDependentDialects(DialectRegistry &registry) const override {
    OpPassManager all(ModuleOp::getOperationName());
    for (auto *add : {bufferize, deallocate, expandBuffers, outlineTasks, lowerTasks, lowerVectors})
      add(all);
    for (const Stage &stage : kToLoops) stage.add(all);
    all.getDependentDialects(registry);
    registry.insert<GcDialect, scf::SCFDialect>();
  }

  void runOnOperation() override {
    survey();
    if (failed(lower())) signalPassFailure();
  }

 private:
  LogicalResult lower() {
    if (failed(run({"tensor", bufferize}, hasCollector_ ? manage : deallocate)) ||
        failed(run({"memref", expandBuffers})) || failed(prepareMemRefs(getOperation()))) {
      return failure();
    }
    expandScans(getOperation());
    survey();
    for (const Stage &stage : kToLoops) {
      if (failed(run(stage))) return failure();
    }
    if (dialects_.contains("async") && failed(lowerAsync())) return failure();
    return run({"vector", lowerVectors});
  }

  // A task is outlined into a function with no attributes.
  LogicalResult lowerAsync() {
    ModuleOp module = getOperation();
    if (module.walk(checkAwait).wasInterrupted()) return failure();
    DenseSet<StringAttr> given;
    for (auto function : module.getOps<func::FuncOp>()) given.insert(function.getNameAttr());
    if (failed(run({"async", outlineTasks}))) return failure();
    for (auto function : module.getOps<func::FuncOp>()) {
      if (Attribute collector = collectorOf(module);
          collector && !function.isExternal() && !given.contains(function.getNameAttr())) {
        function->setAttr(kCollectorAttribute, collector);
      }
    }
    keepAsyncValuesInBlocks(module);
    return run({"async", lowerTasks});
  }

  LogicalResult run(Stage stage, void (*then)(OpPassManager &) = nullptr) {
    if (!dialects_.contains(stage.needs)) return success();
    OpPassManager passes(ModuleOp::getOperationName());
    stage.add(passes);
    if (then) then(passes);
    LogicalResult result = runPipeline(passes, getOperation());
    survey();
    return result;
  }

  void survey() {
    dialects_.clear();
    getOperation().walk([&](Operation *op) {
      StringRef name = op->getName().getDialectNamespace();
      dialects_.insert(name == "bufferization" ? "memref" : name);
      if (llvm::any_of(op->getResultTypes(), llvm::IsaPred<TensorType>) ||
          llvm::any_of(op->getOperandTypes(), llvm::IsaPred<TensorType>)) {
        dialects_.insert("tensor");
      }
    });
  }

  bool hasCollector_;
  llvm::SmallDenseSet<StringRef, 16> dialects_;
};

}  // namespace

std::unique_ptr<Pass> createLowerBuffersPass(bool hasCollector) {
  return std::make_unique<LowerBuffers>(hasCollector);
}

}  // namespace tenure::gc
