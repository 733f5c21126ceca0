// Between the two steps, each call in a body has its gc.try's number. So does the branch into the
// body, whose other edge keeps the handler reachable until invokes lead there.

#include "dialect/lower/exceptions.h"

#include "collector/managed_names.h"
#include "dialect/dialect.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Interfaces/CallInterfaces.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;

namespace tenure::gc {
namespace {

constexpr llvm::StringLiteral kPersonality = "tenure_personality";

Type referencePointer(MLIRContext *context) {
  return LLVM::LLVMPointerType::get(context, kReferenceAddressSpace);
}

Value callRuntime(OpBuilder &builder, StringRef name, Type result, Value argument,
                  ManagedSymbols &symbols) {
  auto type = LLVM::LLVMFunctionType::get(result, argument.getType());
  symbols.declare(name, type, argument.getLoc());
  return LLVM::CallOp::create(builder, argument.getLoc(), type, name, argument).getResult();
}

void expand(ThrowOp op, IRRewriter &rewriter, ManagedSymbols &symbols) {
  rewriter.setInsertionPoint(op);
  auto cast = UnrealizedConversionCastOp::create(
      rewriter, op.getLoc(), referencePointer(op.getContext()), op.getReference());
  callRuntime(rewriter, "tenure_throw", LLVM::LLVMVoidType::get(op.getContext()), cast.getResult(0),
              symbols);
  rewriter.eraseOp(op);
}

void expand(TryOp op, Attribute number, IRRewriter &rewriter, ManagedSymbols &symbols) {
  Location loc = op.getLoc();
  op.getBody().walk([&](Operation *inner) {
    if (isa<CallOpInterface, LLVM::CoroResumeOp, PinOp>(inner) && !inner->hasAttr(kTryAttribute))
      inner->setAttr(kTryAttribute, number);
  });
  Block *before = op->getBlock(), *after = rewriter.splitBlock(before, op->getIterator());
  Block *join = rewriter.createBlock(after, op.getResultTypes(),
                                     SmallVector<Location>(op.getNumResults(), loc));
  cf::BranchOp::create(rewriter, loc, after);
  for (Block &block : llvm::concat<Block>(op.getBody(), op.getHandler())) {
    auto yield = dyn_cast<YieldOp>(block.getTerminator());
    if (!yield) continue;
    rewriter.setInsertionPoint(yield);
    rewriter.replaceOpWithNewOp<cf::BranchOp>(yield, join, yield.getValues());
  }
  Block *body = &op.getBody().front(), *handler = &op.getHandler().front();
  rewriter.inlineRegionBefore(op.getBody(), join);
  Block *pad = rewriter.createBlock(join);
  Value exception =
      LLVM::PoisonOp::create(rewriter, loc, LLVM::LLVMPointerType::get(op.getContext()));
  Value caught =
      callRuntime(rewriter, "tenure_catch", referencePointer(op.getContext()), exception, symbols);
  auto cast =
      UnrealizedConversionCastOp::create(rewriter, loc, handler->getArgumentTypes(), caught);
  cf::BranchOp::create(rewriter, loc, handler, cast.getResults());
  rewriter.inlineRegionBefore(op.getHandler(), join);

  rewriter.setInsertionPointToEnd(before);
  Value always = LLVM::PoisonOp::create(rewriter, loc, rewriter.getI1Type());
  LLVM::CondBrOp::create(rewriter, loc, always, body, pad)->setAttr(kTryAttribute, number);
  rewriter.replaceOp(op, join->getArguments());
}

// Returns the block, which starts with the stand-in for the exception.
Block *makePad(LLVM::CondBrOp entry, IRRewriter &rewriter, ManagedSymbols &symbols) {
  Location loc = entry.getLoc();
  auto function = entry->getParentOfType<LLVM::LLVMFuncOp>();
  Type pointer = LLVM::LLVMPointerType::get(entry.getContext()), number = rewriter.getI32Type();
  symbols.declare(kPersonality, LLVM::LLVMFunctionType::get(number, {}, true), loc);
  function.setPersonality(kPersonality);
  rewriter.setInsertionPointToStart(&function.front());
  Value everything = LLVM::ZeroOp::create(rewriter, loc, pointer);
  Block *pad = entry.getFalseDest();
  Operation *standIn = &pad->front();
  rewriter.setInsertionPoint(standIn);
  Value pair = LLVM::LandingpadOp::create(
      rewriter, loc, LLVM::LLVMStructType::getLiteral(entry.getContext(), {pointer, number}), false,
      everything);
  rewriter.replaceOpWithNewOp<LLVM::ExtractValueOp>(standIn, pair, ArrayRef<int64_t>{0});
  rewriter.setInsertionPoint(entry);
  rewriter.replaceOpWithNewOp<LLVM::BrOp>(entry, entry.getTrueDest());
  return pad;
}

// The LLVM dialect cannot invoke an intrinsic. A handle points to the function that resumes it.
LLVM::CallOp asCall(Operation *op, IRRewriter &rewriter) {
  auto resume = dyn_cast<LLVM::CoroResumeOp>(op);
  if (!resume) return cast<LLVM::CallOp>(op);
  Value handle = resume.getHandle();
  rewriter.setInsertionPoint(op);
  Value callee = LLVM::LoadOp::create(rewriter, op->getLoc(), handle.getType(), handle);
  auto type =
      LLVM::LLVMFunctionType::get(LLVM::LLVMVoidType::get(op->getContext()), handle.getType());
  auto call = rewriter.replaceOpWithNewOp<LLVM::CallOp>(op, type, ValueRange{callee, handle});
  call.setCConv(LLVM::CConv::Fast);
  return call;
}

// An exception leaves the pin whose slot this is.
void endPin(Operation *slot, Block *pad, IRRewriter &rewriter) {
  slot->removeAttr(kTryAttribute);
  rewriter.setInsertionPointAfter(&pad->front());
  LLVM::CallOp::create(rewriter, slot->getLoc(), TypeRange(), kUnpinFunction, slot->getResult(0));
}

void makeInvoke(LLVM::CallOp call, Block *pad, IRRewriter &rewriter) {
  Block *before = call->getBlock(), *rest = rewriter.splitBlock(before, call->getIterator());
  rewriter.setInsertionPointToEnd(before);
  auto invoke = LLVM::InvokeOp::create(rewriter, call.getLoc(), call.getCalleeFunctionType(),
                                       call.getCalleeAttr(), call.getCalleeOperands(), rest,
                                       ValueRange(), pad, ValueRange());
  invoke.setCConv(call.getCConv());
  invoke.setArgAttrsAttr(call.getArgAttrsAttr());
  invoke.setResAttrsAttr(call.getResAttrsAttr());
  rewriter.replaceOp(call, invoke);
}

}  // namespace

LogicalResult expandTries(ModuleOp module, ManagedSymbols &symbols) {
  IRRewriter rewriter(module.getContext());
  module.walk([&](ThrowOp op) { expand(op, rewriter, symbols); });
  // The inner ones come first.
  SmallVector<TryOp> tries;
  module.walk([&](TryOp op) { tries.push_back(op); });
  for (auto [index, op] : llvm::enumerate(tries)) {
    if (op->getParentOp()->hasTrait<OpTrait::SingleBlock>()) {
      return op.emitOpError() << "cannot be lowered inside '" << op->getParentOp()->getName()
                              << "'; lower that first";
    }
    expand(op, rewriter.getI64IntegerAttr(static_cast<int64_t>(index)), rewriter, symbols);
  }
  return failure(symbols.failed());
}

LogicalResult addLandingPads(ModuleOp module, ManagedSymbols &symbols) {
  IRRewriter rewriter(module.getContext());
  for (auto function : module.getOps<LLVM::LLVMFuncOp>()) {
    SmallVector<Operation *> marked;
    function.walk([&](Operation *op) {
      if (op->hasAttr(kTryAttribute)) marked.push_back(op);
    });
    if (marked.empty()) continue;
    if (function.getPersonality())
      return function.emitError("a function with a 'gc.try' cannot have a personality of its own");
    DenseMap<Attribute, Block *> pads;
    for (Operation *&op : marked) {
      if (!isa<LLVM::CondBrOp>(op)) continue;
      Attribute number = op->getAttr(kTryAttribute);
      pads[number] = makePad(cast<LLVM::CondBrOp>(std::exchange(op, nullptr)), rewriter, symbols);
    }
    for (Operation *op : llvm::reverse(marked)) {
      if (!op) continue;
      Block *pad = pads.lookup(op->getAttr(kTryAttribute));
      isa<LLVM::AllocaOp>(op) ? endPin(op, pad, rewriter)
                              : makeInvoke(asCall(op, rewriter), pad, rewriter);
    }
    (void)eraseUnreachableBlocks(rewriter, function->getRegions());
  }
  return failure(symbols.failed());
}

}  // namespace tenure::gc
