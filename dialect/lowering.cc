// The conversion to the LLVM dialect. References pass through calls, branches and selects, so the
// dialects that hold those are converted together with gc, under one type converter.

#include "dialect/lowering.h"

#include <memory>

#include "dialect/buffers/passes.h"
#include "dialect/dialect.h"
#include "dialect/lower/exceptions.h"
#include "dialect/lower/generators.h"
#include "dialect/lower/math.h"
#include "dialect/lower/memrefs.h"
#include "dialect/lower/no_collector.h"
#include "dialect/lower/patterns.h"
#include "dialect/lower/plain_blocks.h"
#include "dialect/lower/record_claims.h"
#include "dialect/lower/switches.h"
#include "dialect/passes.h"
#include "dialect/upstream/attribute_names.h"
#include "dialect/upstream/extensions.h"
#include "mlir/Conversion/ArithToLLVM/ArithToLLVM.h"
#include "mlir/Conversion/ComplexToLLVM/ComplexToLLVM.h"
#include "mlir/Conversion/ControlFlowToLLVM/ControlFlowToLLVM.h"
#include "mlir/Conversion/ConvertToLLVM/ToLLVMInterface.h"
#include "mlir/Conversion/ConvertToLLVM/ToLLVMPass.h"
#include "mlir/Conversion/FuncToLLVM/ConvertFuncToLLVM.h"
#include "mlir/Conversion/IndexToLLVM/IndexToLLVM.h"
#include "mlir/Conversion/MathToLLVM/MathToLLVM.h"
#include "mlir/Conversion/MemRefToLLVM/MemRefToLLVM.h"
#include "mlir/Conversion/ReconcileUnrealizedCasts/ReconcileUnrealizedCasts.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Conversion/UBToLLVM/UBToLLVM.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Transforms/Passes.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/DLTI/DLTI.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Index/IR/IndexDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;

namespace tenure::gc {
namespace {

// Upstream copies this attribute to the llvm.func, and silently drops one of the wrong kind.
template <typename Kind>
LogicalResult checkAttribute(func::FuncOp function, StringRef name, StringRef expected) {
  Attribute value = function->getAttr(name);
  if (!value || isa<Kind>(value)) return success();
  return function.emitError() << "'" << name << "' must be " << expected << ", but is " << value;
}

LogicalResult prepareFunction(func::FuncOp function) {
  if (failed(checkAttribute<StringAttr>(function, kCollectorAttribute, "a string")) ||
      failed(checkAttribute<ArrayAttr>(function, kPassthroughAttribute, "a list"))) {
    return failure();
  }
  // Upstream drops the func dialect's own mark.
  if (function.getNoInline()) addMark(function, "noinline");
  constexpr llvm::StringLiteral kLinkage = "llvm.linkage";
  if (function.isPrivate() && !function.isExternal() && !function->hasAttr(kLinkage)) {
    function->setAttr(kLinkage,
                      LLVM::LinkageAttr::get(function.getContext(), LLVM::Linkage::Internal));
  }
  return success();
}

LogicalResult prepare(ModuleOp module) {
  setDefaultTarget(module);
  IRRewriter rewriter(module.getContext());
  for (Operation &op : *module.getBody()) {
    if (isa<ModuleOp>(op)) return op.emitError("a nested module cannot be lowered");
    // A block's arguments are converted by the branches to it, so every block needs one.
    (void)eraseUnreachableBlocks(rewriter, op.getRegions());
    auto function = dyn_cast<func::FuncOp>(op);
    if (function && failed(prepareFunction(function))) return failure();
  }
  bool isLowerable = true;
  module.walk([&](Operation *op) {
    isLowerable &= succeeded(checkLowerable(op)) && succeeded(checkMemRefs(op));
  });
  return success(isLowerable);
}

// A gc.try must see the calls that a gc.resume becomes, and a gc.produce must be in no region.
LogicalResult expandTriesAndGenerators(ModuleOp module, ManagedSymbols &symbols) {
  return success(succeeded(expandResumes(module, symbols)) &&
                 succeeded(expandTries(module, symbols)) &&
                 succeeded(expandGenerators(module, symbols)));
}

LogicalResult removeCasts(ModuleOp module) {
  SmallVector<UnrealizedConversionCastOp> casts;
  module.walk([&](UnrealizedConversionCastOp cast) { casts.push_back(cast); });
  reconcileUnrealizedCasts(casts);
  WalkResult result = module.walk([](UnrealizedConversionCastOp cast) -> WalkResult {
    // The last of a chain is the one that the program wrote.
    if (llvm::all_of(cast->getUsers(), llvm::IsaPred<UnrealizedConversionCastOp>) &&
        !cast->use_empty()) {
      return WalkResult::advance();
    }
    return cast.emitError() << "cannot lower a conversion from " << cast.getOperandTypes() << " to "
                            << cast.getResultTypes();
  });
  return failure(result.wasInterrupted());
}

// The flags of the pass and of the pipeline. `Owner` is one of those.
template <typename Owner>
struct CollectorFlags {
  template <typename Value>
  using Flag = typename Owner::template Option<Value>;

  explicit CollectorFlags(Owner &owner)
      : noCollector(owner, "no-collector",
                    llvm::cl::desc("Use nothing of Tenure's runtime: blocks come from libc")),
        allocate(owner, "allocate", llvm::cl::desc("With no-collector, a function like malloc")),
        alignedAllocate(owner, "aligned-allocate",
                        llvm::cl::desc("With no-collector, a function like aligned_alloc")),
        free(owner, "free", llvm::cl::desc("With no-collector, a function like free")) {}

  LoweringOptions get() const {
    return {.noCollector = noCollector, .allocator = {allocate, alignedAllocate, free}};
  }

  void set(const LoweringOptions &options) {
    noCollector = options.noCollector;
    allocate = options.allocator.allocate;
    alignedAllocate = options.allocator.alignedAllocate;
    free = options.allocator.free;
  }

  Flag<bool> noCollector;
  Flag<std::string> allocate;
  Flag<std::string> alignedAllocate;
  Flag<std::string> free;
};

struct PipelineFlags : PassPipelineOptions<PipelineFlags> {
  CollectorFlags<mlir::detail::PassOptions> collector{*this};
};

LogicalResult checkCollector(ModuleOp module, const LoweringOptions &options) {
  if (options.noCollector) return checkNeedsNoCollector(module);
  const auto &[allocate, alignedAllocate, free] = options.allocator;
  if (allocate.empty() && alignedAllocate.empty() && free.empty()) return success();
  return emitError(module.getLoc(),
                   "Tenure's runtime allocates blocks itself; to name an "
                   "allocator, also set 'no-collector'");
}

class ConvertGcToLlvm : public PassWrapper<ConvertGcToLlvm, OperationPass<ModuleOp>> {
 public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ConvertGcToLlvm)

  explicit ConvertGcToLlvm(const LoweringOptions &options = {}) { flags_.set(options); }

  // MLIR copies the flags' values.
  ConvertGcToLlvm(const ConvertGcToLlvm &other) : PassWrapper(other) {}

  StringRef getArgument() const override { return "convert-gc-to-llvm"; }

  StringRef getDescription() const override {
    return "Convert gc, with func, cf, arith, complex, index, math, memref and ub, to the LLVM "
           "dialect";
  }

  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<arith::ArithDialect, cf::ControlFlowDialect, func::FuncDialect,
                    LLVM::LLVMDialect>();
  }

  void runOnOperation() override {
    if (failed(convert(getOperation(), flags_.get()))) signalPassFailure();
  }

 private:
  static LogicalResult convert(ModuleOp module, const LoweringOptions &options) {
    if (failed(checkCollector(module, options)) || failed(prepare(module))) return failure();
    MLIRContext *context = module.getContext();
    LLVMTypeConverter types(context);
    // Without these tables, each use of a symbol searches the module for it. They are made now,
    // since names are not unique while the conversion runs.
    ManagedSymbols symbols(module, types);
    symbols.index();
    if (!options.noCollector) stateRecordClaims(module, symbols);
    pinUnrankedResults(module, symbols);
    if (failed(expandTriesAndGenerators(module, symbols))) return failure();
    SymbolTableCollection tables;
    tables.getSymbolTable(module);

    RewritePatternSet patterns(context);
    addConversions(types, &symbols, patterns);
    std::optional<PlainBlocks> blocks;
    if (options.noCollector) {
      if (failed(blocks.emplace(module, options.allocator).check(types))) return failure();
      blocks->addPatterns(patterns, types, symbols);
    }
    populateFuncToLLVMConversionPatterns(types, patterns, &tables);
    cf::populateControlFlowToLLVMConversionPatterns(types, patterns);
    cf::populateAssertToLLVMConversionPattern(types, patterns, /*abortOnFailure=*/true, &tables);
    arith::populateCeilFloorDivExpandOpsPatterns(patterns);
    arith::populateArithToLLVMConversionPatterns(types, patterns);
    index::populateIndexToLLVMConversionPatterns(types, patterns);
    populateMathToLLVMConversionPatterns(types, patterns);
    ub::populateUBToLLVMConversionPatterns(types, patterns);
    populateComplexToLLVMConversionPatterns(types, patterns);
    populateFinalizeMemRefToLLVMConversionPatterns(types, patterns, &tables);
    addMemRefPatterns(patterns, types, symbols);

    ConversionTarget target(*context);
    target.addLegalDialect<LLVM::LLVMDialect>();
    target.addLegalOp<ModuleOp, UnrealizedConversionCastOp>();
    if (failed(applyFullConversion(module, target, std::move(patterns)))) return failure();
    return success(succeeded(removeCasts(module)) && succeeded(addLandingPads(module, symbols)));
  }

  CollectorFlags<Pass> flags_{*this};
};

// For upstream's --convert-to-llvm.
struct GcToLlvmPatterns : ConvertToLLVMPatternInterface {
  using ConvertToLLVMPatternInterface::ConvertToLLVMPatternInterface;

  void loadDependentDialects(MLIRContext *context) const override {
    context->loadDialect<cf::ControlFlowDialect, LLVM::LLVMDialect>();
  }

  void populateConvertToLLVMConversionPatterns(ConversionTarget &target, LLVMTypeConverter &types,
                                               RewritePatternSet &patterns) const override {
    target.addIllegalDialect<GcDialect>();
    target.addLegalOp<UnrealizedConversionCastOp>();
    addConversions(types, nullptr, patterns);
  }
};

void registerConversions(DialectRegistry &registry) {
  registry.addExtension(
      +[](MLIRContext *, GcDialect *dialect) { dialect->addInterfaces<GcToLlvmPatterns>(); });
  arith::registerConvertArithToLLVMInterface(registry);
  cf::registerConvertControlFlowToLLVMInterface(registry);
  index::registerConvertIndexToLLVMInterface(registry);
  ub::registerConvertUBToLLVMInterface(registry);
  registerConvertFuncToLLVMInterface(registry);
  registerConvertMathToLLVMInterface(registry);
}

}  // namespace

void registerDialects(DialectRegistry &registry) {
  registry.insert<GcDialect, arith::ArithDialect, cf::ControlFlowDialect, DLTIDialect,
                  func::FuncDialect, index::IndexDialect, LLVM::LLVMDialect, math::MathDialect,
                  scf::SCFDialect, ub::UBDialect>();
  registerBufferDialects(registry);
  registerConversions(registry);
  registerUpstreamExtensions(registry);
}

void buildLowerToLlvmPipeline(OpPassManager &passes, const LoweringOptions &options) {
  passes.addPass(createCheckFreesPass());
  passes.addPass(createLowerBuffersPass(!options.noCollector));
  // Forwarding sees further in structured control flow, and mem2reg works only without it.
  if (options.optimize) passes.addPass(createForwardStoresPass());
  passes.addPass(createMathToCallsPass());
  passes.addPass(createSCFToControlFlowPass());
  passes.addPass(createExpandSwitchesPass());
  // With no collector, a gc.new is an error whether or not it escapes.
  if (options.optimize && !options.noCollector) {
    passes.addPass(createEscapeAnalysisPass(options.remarks));
  }
  passes.addPass(std::make_unique<ConvertGcToLlvm>(options));
}

LogicalResult lowerToLlvm(ModuleOp module, const LoweringOptions &options) {
  WalkResult search = module.getBodyRegion().walk([](Operation *op) {
    return isa_and_present<LLVM::LLVMDialect>(op->getDialect()) ? WalkResult::advance()
                                                                : WalkResult::interrupt();
  });
  if (!search.wasInterrupted()) {
    setDefaultTarget(module);
    return checkCollector(module, options);
  }
  auto passes = PassManager::on<ModuleOp>(module.getContext());
  buildLowerToLlvmPipeline(passes, options);
  return passes.run(module);
}

void registerPasses() {
  PassRegistration<ConvertGcToLlvm>();
  PassPipelineRegistration<PipelineFlags>("tenure-lower-to-llvm",
                                          "Lower a whole program to the LLVM dialect",
                                          [](OpPassManager &passes, const PipelineFlags &flags) {
                                            buildLowerToLlvmPipeline(passes, flags.collector.get());
                                          });
  registerBufferPasses();
  registerPass(createBoundedInlinerPass);
  registerPass(createCheckFreesPass);
  registerPass(createExpandSwitchesPass);
  registerPass(createForwardStoresPass);
  registerPass([] { return createEscapeAnalysisPass(); });
  registerPass([] { return createConvertToLLVMPass(); });
  registerPass([] { return createSCFToControlFlowPass(); });
  registerPass([] { return createReconcileUnrealizedCastsPass(); });
}

}  // namespace tenure::gc
