// Lowers the operations that allocate, access and address memory.

#include "collector/managed_names.h"
#include "dialect/lower/patterns.h"
#include "dialect/op_support.h"

using namespace mlir;

namespace tenure::gc {
namespace {

constexpr auto kOrdering = LLVM::AtomicOrdering::seq_cst;

void clear(Value target, Value count, Type element, const Lowering &to) {
  Value zero = to.create<LLVM::ConstantOp>(to.rewriter.getI8Type(), 0);
  to.callBulk("llvm.memset", target, zero, count, element);
}

template <typename Op>
Value allocate(StringRef function, Op op, Value count, const Lowering &to) {
  return to.call(
      function, to.typeOf(op),
      {to.layoutOf(op.getType().getReferent()), count ? to.widen(count) : to.constant(0)});
}

Lowered lower(AllocaOp op, AllocaOp::Adaptor operands, const Lowering &to) {
  Type type = op.getType().getReferent();
  if (ArrayType array = tailOf(type)) {
    type = array.getElementType();
  } else {
    to.rewriter.setInsertionPointToStart(frameEntryOf(op));
  }
  return {to.create<LLVM::AllocaOp>(to.pointerType(), to.types.convertType(type),
                                    to.clampedCount(operands.getCount()))};
}

Lowered lower(AllocMemOp op, AllocMemOp::Adaptor operands, const Lowering &to) {
  return {allocate(kAllocBlockFunction, op, operands.getCount(), to)};
}

Lowered lower(FreeMemOp, FreeMemOp::Adaptor operands, const Lowering &to) {
  to.call(kFreeBlockFunction, {}, operands.getBlock());
  return {};
}

Lowered lower(NewOp op, NewOp::Adaptor operands, const Lowering &to) {
  return {allocate(kAllocFunction, op, operands.getCount(), to)};
}

Lowered lower(LoadOp op, LoadOp::Adaptor operands, const Lowering &to) {
  return {to.create<LLVM::LoadOp>(to.typeOf(op), operands.getAddress())};
}

Lowered lower(StoreOp op, StoreOp::Adaptor operands, const Lowering &to) {
  Type type = op.getValue().getType();
  if (isa<ArrayType, RecordType>(type) && isZero(op.getValue())) {
    clear(operands.getAddress(), {}, type, to);
  } else {
    to.create<LLVM::StoreOp>(operands.getValue(), operands.getAddress());
  }
  return {};
}

Lowered lower(CopyOp op, CopyOp::Adaptor operands, const Lowering &to) {
  to.callBulk("llvm.memmove", operands.getTarget(), operands.getSource(), operands.getCount(),
              referentOf(op.getSource().getType()));
  return {};
}

void fillByLoop(FillOp op, FillOp::Adaptor operands, const Lowering &to) {
  ConversionPatternRewriter &rewriter = to.rewriter;
  Block *before = op->getBlock();
  Block *after = rewriter.splitBlock(before, op->getIterator());
  Block *test = rewriter.createBlock(after, rewriter.getI64Type(), to.loc);
  Block *body = rewriter.createBlock(after);
  Value index = test->getArgument(0);

  rewriter.setInsertionPointToEnd(before);
  Value count = to.widen(operands.getCount());
  to.create<LLVM::BrOp>(to.constant(0), test);

  rewriter.setInsertionPointToEnd(test);
  to.create<LLVM::CondBrOp>(to.create<LLVM::ICmpOp>(LLVM::ICmpPredicate::slt, index, count), body,
                            after);

  rewriter.setInsertionPointToEnd(body);
  Value first = operands.getAddress();
  Value place = to.create<LLVM::GEPOp>(first.getType(), to.referentTypeOf(op.getAddress()), first,
                                       ValueRange(index), LLVM::GEPNoWrapFlags::inbounds);
  to.create<LLVM::StoreOp>(operands.getValue(), place);
  to.create<LLVM::BrOp>(to.create<LLVM::AddOp>(index, to.constant(1)).getResult(), test);
}

Lowered lower(FillOp op, FillOp::Adaptor operands, const Lowering &to) {
  if (isZero(op.getValue())) {
    clear(operands.getAddress(), operands.getCount(), op.getValue().getType(), to);
  } else {
    fillByLoop(op, operands, to);
  }
  return {};
}

Lowered lower(ExchangeOp, ExchangeOp::Adaptor operands, const Lowering &to) {
  return {to.create<LLVM::AtomicRMWOp>(LLVM::AtomicBinOp::xchg, operands.getAddress(),
                                       operands.getValue(), kOrdering)};
}

Lowered lower(CompareExchangeOp, CompareExchangeOp::Adaptor operands, const Lowering &to) {
  Value pair = to.create<LLVM::AtomicCmpXchgOp>(operands.getAddress(), operands.getExpected(),
                                                operands.getValue(), kOrdering, kOrdering);
  return {to.create<LLVM::ExtractValueOp>(pair, ArrayRef<int64_t>{0}),
          to.create<LLVM::ExtractValueOp>(pair, ArrayRef<int64_t>{1})};
}

Lowered lower(FieldOp op, FieldOp::Adaptor operands, const Lowering &to) {
  auto record = cast<RecordType>(referentOf(op.getBase().getType()));
  auto position = static_cast<int32_t>(record.findField(op.getFieldAttr()).value_or(0));
  return {to.create<LLVM::GEPOp>(to.typeOf(op), to.types.convertType(record), operands.getBase(),
                                 ArrayRef<LLVM::GEPArg>{0, position},
                                 LLVM::GEPNoWrapFlags::inbounds)};
}

Lowered lower(ElementOp op, ElementOp::Adaptor operands, const Lowering &to) {
  return {to.element(referentOf(op.getBase().getType()), operands.getBase(), operands.getIndex())};
}

Lowered lower(OffsetOp op, OffsetOp::Adaptor operands, const Lowering &to) {
  return {to.create<LLVM::GEPOp>(to.typeOf(op), to.referentTypeOf(op), operands.getBase(),
                                 ValueRange(to.widen(operands.getIndex())),
                                 LLVM::GEPNoWrapFlags::inbounds)};
}

Lowered lower(LengthOp op, LengthOp::Adaptor operands, const Lowering &to) {
  ArrayType array = indexedArrayOf(referentOf(op.getBase().getType()));
  if (!array.isDynamic()) return {to.constant(array.getLength())};
  return {to.call(kLengthFunction, op.getType(), operands.getBase())};
}

Lowered lower(CastOp, CastOp::Adaptor operands, const Lowering &) {
  return {operands.getAddress()};
}

Lowered lower(NullOp op, NullOp::Adaptor, const Lowering &to) {
  return {to.create<LLVM::ZeroOp>(to.typeOf(op))};
}

Lowered lower(ZeroOp op, ZeroOp::Adaptor, const Lowering &to) {
  return {to.create<LLVM::ZeroOp>(to.typeOf(op))};
}

Lowered lower(IsNullOp, IsNullOp::Adaptor operands, const Lowering &to) {
  return {to.isNull(operands.getAddress())};
}

Lowered lower(EqualOp, EqualOp::Adaptor operands, const Lowering &to) {
  return {to.create<LLVM::ICmpOp>(LLVM::ICmpPredicate::eq, operands.getLhs(), operands.getRhs())};
}

}  // namespace

void addMemoryPatterns(Patterns &patterns) {
  patterns.add<AllocaOp, AllocMemOp, CastOp, CompareExchangeOp, CopyOp, ElementOp, EqualOp,
               ExchangeOp, FieldOp, FillOp, FreeMemOp, IsNullOp, LengthOp, LoadOp, NewOp, NullOp,
               OffsetOp, StoreOp, ZeroOp>([](auto... arguments) { return lower(arguments...); });
}

}  // namespace tenure::gc
