// A managed buffer is an object with a tail, and a descriptor's two pointers are references to it.
// A buffer in any other space is a block, if its elements hold references.

#include "dialect/lower/memrefs.h"

#include "collector/managed_names.h"
#include "collector/word_size.h"
#include "dialect/dialect.h"
#include "dialect/lower/patterns.h"
#include "mlir/Conversion/LLVMCommon/MemRefBuilder.h"
#include "mlir/Conversion/LLVMCommon/Pattern.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace tenure::gc {
namespace {

// The aligned pointer in a lowered unranked descriptor.
Value bufferOfUnranked(OpBuilder &builder, Value descriptor, unsigned addressSpace) {
  Location loc = descriptor.getLoc();
  Type type = LLVM::LLVMPointerType::get(builder.getContext(), addressSpace);
  Value ranked = LLVM::ExtractValueOp::create(builder, loc, descriptor, ArrayRef<int64_t>{1});
  Value aligned =
      LLVM::GEPOp::create(builder, loc, ranked.getType(), type, ranked, ArrayRef<LLVM::GEPArg>{1});
  return LLVM::LoadOp::create(builder, loc, type, aligned);
}

// The copy is plain data, which may go anywhere for as long as the buffer is pinned.
Value copyAsWords(OpBuilder &builder, Value descriptor) {
  Location loc = descriptor.getLoc();
  auto number = [&](int64_t value) -> Value {
    return LLVM::ConstantOp::create(builder, loc, builder.getI64Type(), value);
  };
  Value rank = LLVM::ExtractValueOp::create(builder, loc, descriptor, ArrayRef<int64_t>{0});
  Value ranked = LLVM::ExtractValueOp::create(builder, loc, descriptor, ArrayRef<int64_t>{1});
  Value extents = LLVM::AddOp::create(builder, loc, rank, rank);
  Value words = LLVM::AddOp::create(builder, loc, extents, number(3));
  Value size = LLVM::MulOp::create(builder, loc, words, number(kWordSize));
  Value copy =
      LLVM::AllocaOp::create(builder, loc, ranked.getType(), builder.getI8Type(), size, kWordSize);
  LLVM::MemcpyOp::create(builder, loc, copy, ranked, size, /*isVolatile=*/false);
  return LLVM::InsertValueOp::create(builder, loc, descriptor, copy, ArrayRef<int64_t>{1});
}

bool isManagedAndUnranked(Type type) {
  return isa<UnrankedMemRefType>(type) && isManagedMemRef(type);
}

// Null unless one call in the view's block is its only use, and returns no view.
Operation *onlyCallWith(Value view) {
  Operation *user = view.hasOneUse() ? *view.user_begin() : nullptr;
  if (!user || user->getBlock() != view.getParentBlock()) return nullptr;
  if (isa<memref::CastOp>(user)) return onlyCallWith(user->getResult(0));
  bool givesView = llvm::any_of(user->getResultTypes(), llvm::IsaPred<BaseMemRefType>);
  return isa<func::CallOp>(user) && !givesView ? user : nullptr;
}

LogicalResult checkRawView(memref::MemorySpaceCastOp cast) {
  if (holdsReferences(getElementTypeOrSelf(cast.getType()))) {
    return emitError(cast.getLoc(),
                     "a raw view of managed references would have no barriers; use the buffer in "
                     "memory space 1, with memref.load and memref.store");
  }
  llvm::SetVector<Value> views;
  views.insert(cast.getResult());
  for (size_t next = 0; next < views.size(); ++next) {
    for (Operation *user : views[next].getUsers()) {
      auto store = dyn_cast<memref::StoreOp>(user);
      if (user->hasTrait<OpTrait::IsTerminator>() || isa<ProduceOp, StoreOp>(user) ||
          (store && store.getValue() == views[next])) {
        InFlightDiagnostic error =
            emitError(cast.getLoc(),
                      "this raw view may outlast its pin; pass on the managed memref, and cast it "
                      "where it is used");
        error.attachNote(user->getLoc()) << "the view is passed on here";
        return error;
      }
      for (Value result : user->getResults()) {
        if (isa<BaseMemRefType>(result.getType()) && !isManagedMemRef(result.getType()))
          views.insert(result);
      }
    }
  }
  return success();
}

template <typename Op>
class MemRefPattern : public ConvertOpToLLVMPattern<Op> {
 public:
  MemRefPattern(const LLVMTypeConverter &types, ManagedSymbols &symbols)
      : ConvertOpToLLVMPattern<Op>(types, /*benefit=*/2), symbols_(symbols) {}

  LogicalResult matchAndRewrite(Op op, typename Op::Adaptor operands,
                                ConversionPatternRewriter &rewriter) const override {
    return lower(op, operands, {rewriter, *this->getTypeConverter(), symbols_, op.getLoc()});
  }

 private:
  LogicalResult lower(memref::AllocOp op, memref::AllocOp::Adaptor operands,
                      const Lowering &to) const {
    MemRefType type = op.getType();
    if (!concernsCollector(type) || !type.getLayout().isIdentity()) return failure();
    SmallVector<Value> sizes, strides;
    Value count;
    this->getMemRefDescriptorSizes(to.loc, type, operands.getDynamicSizes(), to.rewriter, sizes,
                                   strides, count, /*sizeInBytes=*/false);
    Type object = LLVM::LLVMArrayType::get(typeInMemory(type.getElementType(), to.types), 0);
    if (uint64_t alignment = op.getAlignment().value_or(0); alignment > kWordSize) {
      Type aligned = VectorType::get(static_cast<int64_t>(alignment), to.rewriter.getI8Type());
      object = LLVM::LLVMStructType::getLiteral(op.getContext(),
                                                {LLVM::LLVMArrayType::get(aligned, 0), object});
    }
    Value start = to.call(isManagedMemRef(type) ? kAllocFunction : kAllocBlockFunction,
                          this->getElementPtrType(type), {to.layoutOf(object), count});
    Value descriptor =
        this->createMemRefDescriptor(to.loc, type, start, start, sizes, strides, to.rewriter);
    to.rewriter.replaceOp(op, descriptor);
    return success();
  }

  LogicalResult lower(memref::DeallocOp op, memref::DeallocOp::Adaptor operands,
                      const Lowering &to) const {
    auto type = cast<BaseMemRefType>(op.getMemref().getType());
    if (!concernsCollector(type)) return failure();
    if (!isManagedMemRef(type)) {
      Value descriptor = operands.getMemref();
      to.call(kFreeBlockFunction, {},
              type.hasRank()
                  ? MemRefDescriptor(descriptor).allocatedPtr(to.rewriter, to.loc)
                  : to.create<LLVM::LoadOp>(
                        to.pointerType(),
                        UnrankedMemRefDescriptor(descriptor).memRefDescPtr(to.rewriter, to.loc)));
    }
    to.rewriter.eraseOp(op);
    return success();
  }

  // checkMemRefs has refused the others.
  LogicalResult lower(memref::CopyOp op, memref::CopyOp::Adaptor operands,
                      const Lowering &to) const {
    if (!concernsCollector(op.getSource().getType()) &&
        !concernsCollector(op.getTarget().getType()))
      return failure();
    auto type = cast<MemRefType>(op.getSource().getType());
    MemRefDescriptor source(operands.getSource()), target(operands.getTarget());
    Value count = to.constant(1);
    for (unsigned dimension : llvm::seq<unsigned>(type.getRank()))
      count = to.create<LLVM::MulOp>(count, source.size(to.rewriter, to.loc, dimension));
    const LLVMTypeConverter &types = *this->getTypeConverter();
    to.callBulk(
        "llvm.memmove",
        target.bufferPtr(to.rewriter, to.loc, types, cast<MemRefType>(op.getTarget().getType())),
        source.bufferPtr(to.rewriter, to.loc, types, type), count, type.getElementType());
    to.rewriter.eraseOp(op);
    return success();
  }

  // A cast out of the managed space pins the buffer, until it runs again or its function returns.
  // If only one call uses the view, the pin ends there.
  LogicalResult lower(memref::MemorySpaceCastOp op, memref::MemorySpaceCastOp::Adaptor operands,
                      const Lowering &to) const {
    if (!isManagedMemRef(op.getSource().getType()) || isManagedMemRef(op.getType()))
      return failure();
    Value result = operands.getSource();
    auto type = dyn_cast<MemRefType>(op.getType());
    Value slot = to.createPinSlot(op);
    if (Operation *call = onlyCallWith(op.getResult())) {
      OpBuilder::InsertionGuard guard(to.rewriter);
      to.rewriter.setInsertionPointAfter(call);
      to.call(kUnpinFunction, {}, slot);
    }
    Value raw =
        to.call(kPinFunction, to.pointerType(),
                {slot, type ? MemRefDescriptor(result).alignedPtr(to.rewriter, to.loc)
                            : bufferOfUnranked(to.rewriter, result, kReferenceAddressSpace)});
    if (type) {
      SmallVector<Value> members;
      MemRefDescriptor::unpack(to.rewriter, to.loc, result, type, members);
      members[0] = members[1] = raw;
      result =
          MemRefDescriptor::pack(to.rewriter, to.loc, *this->getTypeConverter(), type, members);
    }
    to.rewriter.replaceOp(op, result);
    return success();
  }

  ManagedSymbols &symbols_;
};

}  // namespace

LogicalResult checkMemRefs(Operation *op) {
  if (isa<memref::CopyOp>(op) && llvm::any_of(op->getOperandTypes(), concernsCollector) &&
      !llvm::all_of(op->getOperandTypes(), isContiguousMemRef)) {
    return op->emitOpError(
        "would lose references; cast its operands to ranked memrefs, and run "
        "--gc-lower-buffers");
  }
  auto store = dyn_cast<memref::StoreOp>(op);
  if (store && isManagedAndUnranked(store.getValue().getType())) {
    return op->emitOpError(
        "cannot keep an unranked memref, whose descriptor is on the stack; store a ranked one");
  }
  auto cast = dyn_cast<memref::MemorySpaceCastOp>(op);
  bool isRaw =
      cast && isManagedMemRef(cast.getSource().getType()) && !isManagedMemRef(cast.getType());
  return isRaw ? checkRawView(cast) : success();
}

void addMemRefPatterns(RewritePatternSet &set, const LLVMTypeConverter &types,
                       ManagedSymbols &symbols) {
  set.add<MemRefPattern<memref::AllocOp>, MemRefPattern<memref::CopyOp>,
          MemRefPattern<memref::DeallocOp>, MemRefPattern<memref::MemorySpaceCastOp>>(types,
                                                                                      symbols);
}

void pinUnrankedResults(ModuleOp module, ManagedSymbols &symbols) {
  OpBuilder builder(module.getContext());
  Type pointer = LLVM::LLVMPointerType::get(builder.getContext());
  Type unranked =
      LLVM::LLVMStructType::getLiteral(builder.getContext(), {builder.getI64Type(), pointer});
  auto convert = [&](Value value, Type type) {
    return UnrealizedConversionCastOp::create(builder, value.getLoc(), type, value).getResult(0);
  };
  auto call = [&](StringRef name, Type result, Value argument) {
    auto type = LLVM::LLVMFunctionType::get(result, argument.getType());
    symbols.declare(name, type, argument.getLoc());
    LLVM::CallOp::create(builder, argument.getLoc(), type, name, argument);
  };
  module.walk([&](func::ReturnOp exit) {
    builder.setInsertionPoint(exit);
    for (OpOperand &result : exit->getOpOperands()) {
      Type type = result.get().getType();
      if (!isManagedAndUnranked(type)) continue;
      Value descriptor = convert(result.get(), unranked);
      call("tenure_pin", pointer, bufferOfUnranked(builder, descriptor, kReferenceAddressSpace));
      result.set(convert(copyAsWords(builder, descriptor), type));
    }
  });
  module.walk([&](Operation *op) {
    if (!isa<func::CallOp, func::CallIndirectOp>(op)) return;
    builder.setInsertionPointAfter(op);
    for (Value result : op->getResults()) {
      if (!isManagedAndUnranked(result.getType())) continue;
      call("tenure_unpin", LLVM::LLVMVoidType::get(builder.getContext()),
           bufferOfUnranked(builder, convert(result, unranked), 0));
    }
  });
}

}  // namespace tenure::gc
