// Lowers gc operations to managed IR in the LLVM dialect. Accesses stay plain and allocation stays
// a call, so nothing here depends on the collector.

#include "dialect/lower_ops.h"

#include "collector/description.h"
#include "collector/managed_names.h"
#include "dialect/dialect.h"

using namespace mlir;

namespace tenure::gc {
namespace {

struct Lowering {
  ConversionPatternRewriter &rewriter;
  const TypeConverter &types;
  ManagedSymbols &symbols;
  Location loc;

  template <typename Op, typename... Arguments>
  Op create(Arguments &&...arguments) const {
    return rewriter.create<Op>(loc, std::forward<Arguments>(arguments)...);
  }

  Type typeOf(Value value) const { return types.convertType(value.getType()); }

  Type referentTypeOf(Value address) const {
    return types.convertType(referentOf(address.getType()));
  }

  Value constant(int64_t value) const {
    return create<LLVM::ConstantOp>(rewriter.getI64Type(), value);
  }

  Value widen(Value integer) const {
    if (integer.getType().isInteger(64)) return integer;
    return create<LLVM::SExtOp>(rewriter.getI64Type(), integer);
  }

  Value member(Value base, Value loweredBase, ArrayRef<LLVM::GEPArg> path) const {
    return create<LLVM::GEPOp>(loweredBase.getType(), referentTypeOf(base), loweredBase, path,
                               LLVM::GEPNoWrapFlags::inbounds);
  }
};

// Each overload gives the value that replaces the operation's result, if it has one.

Value lower(NewOp op, NewOp::Adaptor operands, const Lowering &to) {
  Value layout = to.create<LLVM::AddressOfOp>(to.symbols.layoutOf(to.referentTypeOf(op), to.loc));
  Value count = operands.getCount() ? to.widen(operands.getCount()) : to.constant(0);
  return to
      .create<LLVM::CallOp>(allocFunctionType(op.getContext()), kAllocFunction,
                            ValueRange{layout, count})
      .getResult();
}

Value lower(LoadOp op, LoadOp::Adaptor operands, const Lowering &to) {
  return to.create<LLVM::LoadOp>(to.typeOf(op), operands.getAddress());
}

Value lower(StoreOp, StoreOp::Adaptor operands, const Lowering &to) {
  to.create<LLVM::StoreOp>(operands.getValue(), operands.getAddress());
  return {};
}

Value lower(FieldOp op, FieldOp::Adaptor operands, const Lowering &to) {
  auto record = cast<RecordType>(referentOf(op.getBase().getType()));
  auto position = static_cast<int32_t>(record.findField(op.getFieldAttr()).value_or(0));
  return to.member(op.getBase(), operands.getBase(), {0, position});
}

Value lower(ElementOp op, ElementOp::Adaptor operands, const Lowering &to) {
  SmallVector<LLVM::GEPArg, 3> path = {0};
  if (auto record = dyn_cast<RecordType>(referentOf(op.getBase().getType()))) {
    path.emplace_back(static_cast<int32_t>(record.getFields().size() - 1));
  }
  path.emplace_back(to.widen(operands.getIndex()));
  return to.member(op.getBase(), operands.getBase(), path);
}

Value lower(LengthOp op, LengthOp::Adaptor operands, const Lowering &to) {
  ArrayType array = indexedArrayOf(referentOf(op.getBase().getType()));
  if (!array.isDynamic()) return to.constant(array.getLength());
  return to
      .create<LLVM::CallOp>(lengthFunctionType(op.getContext()), kLengthFunction,
                            ValueRange{operands.getBase()})
      .getResult();
}

Value lower(NullOp op, NullOp::Adaptor, const Lowering &to) {
  return to.create<LLVM::ZeroOp>(to.typeOf(op));
}

Value lower(IsNullOp, IsNullOp::Adaptor operands, const Lowering &to) {
  Value null = to.create<LLVM::ZeroOp>(operands.getAddress().getType());
  return to.create<LLVM::ICmpOp>(LLVM::ICmpPredicate::eq, operands.getAddress(), null);
}

Value lower(CastOp, CastOp::Adaptor operands, const Lowering &) { return operands.getAddress(); }

Value lower(AddressOfOp op, AddressOfOp::Adaptor, const Lowering &to) {
  return to.create<LLVM::AddressOfOp>(to.typeOf(op), op.getSymbolAttr());
}

template <typename Op>
class Lower : public OpConversionPattern<Op> {
 public:
  Lower(const TypeConverter &types, MLIRContext *context, ManagedSymbols &symbols)
      : OpConversionPattern<Op>(types, context), symbols_(symbols) {}

  LogicalResult matchAndRewrite(Op op, typename Op::Adaptor operands,
                                ConversionPatternRewriter &rewriter) const override {
    Lowering lowering{rewriter, *this->getTypeConverter(), symbols_, op.getLoc()};
    if (Value result = lower(op, operands, lowering)) {
      rewriter.replaceOp(op, result);
    } else {
      rewriter.eraseOp(op);
    }
    return success();
  }

 private:
  ManagedSymbols &symbols_;
};

}  // namespace

void addTypeConversions(LLVMTypeConverter &types) {
  types.addConversion([](RefType type) -> Type {
    return LLVM::LLVMPointerType::get(type.getContext(), kReferenceAddressSpace);
  });
  types.addConversion(
      [](PtrType type) -> Type { return LLVM::LLVMPointerType::get(type.getContext()); });
  types.addConversion([&types](ArrayType type) -> Type {
    Type element = types.convertType(type.getElementType());
    if (!element) return {};
    return LLVM::LLVMArrayType::get(element, type.isDynamic() ? 0 : type.getLength());
  });
  // The converter remembers its answers, so each record makes one struct.
  types.addConversion([&types](RecordType type) -> Type {
    if (!type.hasBody()) return {};
    auto fields = llvm::map_to_vector(
        type.getFields(), [&](const Field &field) { return types.convertType(field.type); });
    return LLVM::LLVMStructType::getNewIdentified(type.getContext(), type.getName(), fields);
  });
}

LogicalResult declareSymbolsForOps(ModuleOp module, const TypeConverter &types,
                                   ManagedSymbols &symbols) {
  MLIRContext *context = module.getContext();
  WalkResult result = module.walk([&](Operation *op) -> WalkResult {
    if (auto allocation = dyn_cast<NewOp>(op)) {
      symbols.layoutOf(types.convertType(allocation.getType().getReferent()), op->getLoc());
      return symbols.declare(kAllocFunction, allocFunctionType(context), op->getLoc());
    }
    if (auto length = dyn_cast<LengthOp>(op);
        length && tailOf(referentOf(length.getBase().getType()))) {
      return symbols.declare(kLengthFunction, lengthFunctionType(context), op->getLoc());
    }
    return WalkResult::advance();
  });
  return failure(result.wasInterrupted());
}

void addOpPatterns(const TypeConverter &types, ManagedSymbols &symbols,
                   RewritePatternSet &patterns) {
  patterns.add<Lower<AddressOfOp>, Lower<CastOp>, Lower<ElementOp>, Lower<FieldOp>, Lower<IsNullOp>,
               Lower<LengthOp>, Lower<LoadOp>, Lower<NewOp>, Lower<NullOp>, Lower<StoreOp>>(
      types, patterns.getContext(), symbols);
}

}  // namespace tenure::gc
