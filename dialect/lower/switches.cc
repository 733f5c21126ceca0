// A gc.switch becomes a cf.switch on the case's index, and each arm starts with a gc.unpack. Every
// named case has its own value in the cf.switch, so LLVM deletes the test that gc.unpack makes.

#include "dialect/lower/switches.h"

#include "dialect/dialect.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;

namespace tenure::gc {
namespace {

// Moves the arm's blocks in front of `join`, and gives the first.
Block *inlineArm(SwitchOp op, Region &arm, Block *join, RewriterBase &rewriter) {
  for (Block &block : arm) {
    auto yield = dyn_cast<YieldOp>(block.getTerminator());
    if (!yield) continue;
    rewriter.setInsertionPoint(yield);
    rewriter.replaceOpWithNewOp<cf::BranchOp>(yield, join, yield.getValues());
  }
  Block *start = rewriter.createBlock(join);
  ValueRange payload = op.unpackFor(arm, rewriter);
  Block *entry = &arm.front();
  rewriter.inlineRegionBefore(arm, join);
  rewriter.mergeBlocks(entry, start, payload);
  return start;
}

void expand(SwitchOp op, RewriterBase &rewriter) {
  Location loc = op.getLoc();
  Block *before = op->getBlock();
  Block *after = rewriter.splitBlock(before, op->getIterator());
  Block *join = rewriter.createBlock(after, op.getResultTypes(),
                                     SmallVector<Location>(op.getNumResults(), loc));
  cf::BranchOp::create(rewriter, loc, after);

  SmallVector<APInt> indices;
  SmallVector<Block *> starts;
  for (Region &arm : op.getArms()) {
    if (StringAttr name = op.getCaseOf(arm)) {
      indices.emplace_back(64, op.getVariant().getType().findCase(name)->index);
    }
    starts.push_back(inlineArm(op, arm, join, rewriter));
  }
  if (starts.size() == indices.size()) {
    starts.push_back(rewriter.createBlock(join));
    LLVM::UnreachableOp::create(rewriter, loc);
  }
  Block *otherwise = starts.pop_back_val();

  rewriter.setInsertionPointToEnd(before);
  Value index = CaseIndexOp::create(rewriter, loc, op.getVariant());
  cf::SwitchOp::create(rewriter, loc, index, otherwise, ValueRange(), ArrayRef(indices),
                       BlockRange(starts), SmallVector<ValueRange>(starts.size()));
  rewriter.replaceOp(op, join->getArguments());
}

class ExpandSwitches : public PassWrapper<ExpandSwitches, OperationPass<>> {
 public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ExpandSwitches)

  StringRef getArgument() const override { return "gc-expand-switches"; }

  StringRef getDescription() const override {
    return "Turn each gc.switch into branches of the cf dialect";
  }

  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<cf::ControlFlowDialect, LLVM::LLVMDialect>();
  }

  void runOnOperation() override {
    SmallVector<SwitchOp> switches;
    getOperation()->walk<WalkOrder::PreOrder>([&](SwitchOp op) {
      if (op->getParentOfType<FunctionOpInterface>()) switches.push_back(op);
    });
    // From the last, so that splitting a block moves each operation once.
    IRRewriter rewriter(&getContext());
    for (SwitchOp op : llvm::reverse(switches)) {
      Operation *parent = op->getParentOp();
      if (parent->hasTrait<OpTrait::SingleBlock>()) {
        op.emitOpError() << "cannot be expanded inside '" << parent->getName()
                         << "', which allows only one block; lower that first";
        return signalPassFailure();
      }
      expand(op, rewriter);
    }
  }
};

}  // namespace

void addSwitchPatterns(RewritePatternSet &patterns) {
  patterns.add(+[](SwitchOp op, PatternRewriter &rewriter) {
    if (op->getParentOp()->hasTrait<OpTrait::SingleBlock>()) return failure();
    expand(op, rewriter);
    return success();
  });
}

std::unique_ptr<Pass> createExpandSwitchesPass() { return std::make_unique<ExpandSwitches>(); }

}  // namespace tenure::gc
