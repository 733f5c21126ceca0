// Lowers the operations on immediates, layouts and pins.

#include "collector/managed_names.h"
#include "dialect/lower/exceptions.h"
#include "dialect/lower/patterns.h"

using namespace mlir;

namespace tenure::gc {
namespace {

Lowered lower(TagOp op, TagOp::Adaptor operands, const Lowering &to) {
  return {to.call(kTagFunction, to.typeOf(op), operands.getInteger())};
}

Lowered lower(UntagOp op, UntagOp::Adaptor operands, const Lowering &to) {
  return {to.call(kUntagFunction, op.getType(), operands.getReference())};
}

Lowered lower(IsImmediateOp op, IsImmediateOp::Adaptor operands, const Lowering &to) {
  return {to.call(kIsImmediateFunction, op.getType(), operands.getReference())};
}

// Null and immediates have no header. Another object stands in for them, which needs no branch.
Lowered lower(IsInstanceOp op, IsInstanceOp::Adaptor operands, const Lowering &to) {
  Value reference = operands.getReference();
  Value isImmediate = to.call(kIsImmediateFunction, op.getType(), reference);
  Value hasNoHeader = to.create<LLVM::OrOp>(isImmediate, to.isNull(reference));
  Value standIn = to.create<LLVM::AddressOfOp>(reference.getType(), to.symbols.noObject(to.loc));
  Value object = to.create<LLVM::SelectOp>(hasNoHeader, standIn, reference);
  Value layout = to.call(kLayoutFunction, to.pointerType(), object);
  return {
      to.create<LLVM::ICmpOp>(LLVM::ICmpPredicate::eq, layout, to.layoutOf(op.getObjectType()))};
}

Lowered lower(WordOp op, WordOp::Adaptor operands, const Lowering &to) {
  Value word = to.call(kWordFunction, to.pointerType(), operands.getReference());
  return {op.getType().isInteger() ? to.create<LLVM::PtrToIntOp>(op.getType(), word) : word};
}

Lowered lower(SafepointOp, SafepointOp::Adaptor, const Lowering &to) {
  to.call(kSafepointFunction, {}, {});
  return {};
}

Lowered lower(KeepAliveOp, KeepAliveOp::Adaptor operands, const Lowering &to) {
  to.call(kKeepAliveFunction, {}, operands.getReference());
  return {};
}

// Moves a body of several blocks between the halves of the block that holds `op`.
Lowered inlineBlocks(PinOp op, Value pointer, const Lowering &to) {
  ConversionPatternRewriter &rewriter = to.rewriter;
  Block *before = op->getBlock();
  Block *after = rewriter.splitBlock(before, op->getIterator());
  Block *join = rewriter.createBlock(after);
  Lowered results;
  for (Value result : op.getResults()) {
    Type converted = to.typeOf(result);
    results.push_back(join->addArgument(converted ? converted : result.getType(), to.loc));
  }
  to.create<LLVM::BrOp>(ValueRange(), after);
  for (Block &block : op.getBody()) {
    auto yield = dyn_cast<YieldOp>(block.getTerminator());
    if (!yield) continue;
    rewriter.setInsertionPoint(yield);
    Lowered values;
    if (failed(rewriter.getRemappedValues(yield.getValues(), values))) values = yield.getValues();
    rewriter.replaceOpWithNewOp<LLVM::BrOp>(yield, values, join);
  }
  Block *entry = &op.getBody().front();
  rewriter.inlineRegionBefore(op.getBody(), join);
  rewriter.mergeBlocks(entry, before, pointer);
  return results;
}

// This adds no block, so it also works inside a region that allows only one.
Lowered inlineBlock(PinOp op, YieldOp yield, Value pointer, const Lowering &to) {
  to.rewriter.inlineBlockBefore(yield->getBlock(), op, pointer);
  Lowered results = yield.getValues();
  to.rewriter.eraseOp(yield);
  return results;
}

Lowered lower(PinOp op, PinOp::Adaptor operands, const Lowering &to) {
  Value slot = to.createPinSlot(op);
  if (Attribute number = op->getAttr(kTryAttribute))
    slot.getDefiningOp()->setAttr(kTryAttribute, number);
  Value pointer = to.call(kPinFunction, to.pointerType(), {slot, operands.getReference()});
  auto yield = dyn_cast<YieldOp>(op.getBody().front().getTerminator());
  Lowered results = yield && op.getBody().hasOneBlock() ? inlineBlock(op, yield, pointer, to)
                                                        : inlineBlocks(op, pointer, to);
  to.rewriter.setInsertionPoint(op);
  to.call(kUnpinFunction, {}, slot);
  return results;
}

}  // namespace

void addReferencePatterns(Patterns &patterns) {
  patterns
      .add<IsImmediateOp, IsInstanceOp, KeepAliveOp, PinOp, SafepointOp, TagOp, UntagOp, WordOp>(
          [](auto... arguments) { return lower(arguments...); });
}

}  // namespace tenure::gc
