// Upstream's conversions fold whatever else they meet, and a fold of the LLVM dialect's casts can
// carry an object's address across a safepoint. So they are shown the math operations alone.

#include "dialect/lower/math.h"

#include "mlir/Conversion/MathToFuncs/MathToFuncs.h"
#include "mlir/Conversion/MathToLibm/MathToLibm.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;

namespace tenure::gc {
namespace {

// llvm.powi takes an exponent of up to this many bits.
constexpr unsigned kMaxExponentWidth = 32;

LogicalResult callLibm(ModuleOp module) {
  SmallVector<Operation *> ops;
  module.walk([&](Operation *op) {
    if (isa<math::AcoshOp, math::AsinhOp, math::AtanhOp, math::CbrtOp, math::ErfOp, math::ErfcOp>(
            op))
      ops.push_back(op);
  });
  RewritePatternSet patterns(module.getContext());
  populateMathToLibmConversionPatterns(patterns);
  return applyOpPatternsGreedily(
      ops, std::move(patterns),
      GreedyRewriteConfig().setStrictness(GreedyRewriteStrictness::ExistingAndNewOps));
}

bool isPowerByLoop(Operation *op) {
  if (!isa<math::FPowIOp>(op)) return isa<math::IPowIOp>(op);
  return getElementTypeOrSelf(op->getOperand(1)).getIntOrFloatBitWidth() > kMaxExponentWidth;
}

// Moves each power into a function of `scratch`, one for each signature, and calls that.
void outlinePowers(ModuleOp module, ModuleOp scratch) {
  DenseMap<Type, func::FuncOp> functions;
  module.walk([&](Operation *op) {
    if (!isPowerByLoop(op)) return;
    OpBuilder builder(op);
    FunctionType type = builder.getFunctionType(op->getOperandTypes(), op->getResultTypes());
    func::FuncOp &function = functions[type];
    if (!function) {
      function =
          func::FuncOp::create(op->getLoc(), "gc.power." + std::to_string(functions.size()), type);
      function.setPrivate();
      scratch.push_back(function);
      auto body = OpBuilder::atBlockBegin(function.addEntryBlock());
      Operation *power = body.clone(*op);
      power->setOperands(function.getArguments());
      func::ReturnOp::create(body, op->getLoc(), power->getResults());
    }
    op->replaceAllUsesWith(
        func::CallOp::create(builder, op->getLoc(), function, op->getOperands()));
    op->erase();
  });
}

class MathToCalls : public PassWrapper<MathToCalls, OperationPass<ModuleOp>> {
 public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(MathToCalls)

  void getDependentDialects(DialectRegistry &registry) const override {
    powers().getDependentDialects(registry);
    registry.insert<func::FuncDialect>();
  }

  void runOnOperation() override {
    ModuleOp module = getOperation();
    if (failed(callLibm(module))) return signalPassFailure();
    ModuleOp scratch = ModuleOp::create(module.getLoc());
    outlinePowers(module, scratch);
    // A pass may run others only on what its own operation holds.
    module.push_back(scratch);
    OpPassManager passes = powers();
    if (!scratch.getBody()->empty() && failed(runPipeline(passes, scratch))) signalPassFailure();
    module.getBody()->getOperations().splice(scratch->getIterator(),
                                             scratch.getBody()->getOperations());
    scratch.erase();
  }

 private:
  static OpPassManager powers() {
    OpPassManager passes(ModuleOp::getOperationName());
    passes.addPass(createConvertMathToFuncs({.minWidthOfFPowIExponent = kMaxExponentWidth + 1}));
    return passes;
  }
};

}  // namespace

std::unique_ptr<Pass> createMathToCallsPass() { return std::make_unique<MathToCalls>(); }

}  // namespace tenure::gc
