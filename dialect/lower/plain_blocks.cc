// A plain block has no header: its address is the allocator's own result. It keeps what gc.allocmem
// promises. It is zeroed, aligned for its type and never null, and the program ends if the count is
// negative or memory runs out.

#include "dialect/lower/plain_blocks.h"

#include "llvm/TargetParser/Triple.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "transforms/target/target.h"

using namespace mlir;

namespace tenure::gc {
namespace {

constexpr uint64_t kMallocAlignment = 16;

// No machine has this much, and a few such sizes add up without overflow.
constexpr uint64_t kMaxSize = uint64_t{1} << 59;

// Splits the block that holds `op` before it, and leaves the rewriter at the end of the first half.
Block *splitAt(Operation *op, ConversionPatternRewriter &rewriter) {
  Block *before = op->getBlock();
  Block *after = rewriter.splitBlock(before, op->getIterator());
  rewriter.setInsertionPointToEnd(before);
  return after;
}

// A new block before `next`. The insertion point stays where it is.
Block *blockBefore(Block *next, ConversionPatternRewriter &rewriter) {
  OpBuilder::InsertionGuard guard(rewriter);
  return rewriter.createBlock(next);
}

// Null if `symbol` is not a function that C could call.
Type signatureOf(Operation *symbol, const LLVMTypeConverter &types) {
  auto convention = symbol->getAttrOfType<LLVM::CConvAttr>("CConv");
  if (convention && convention.getCallingConv() != LLVM::CConv::C) return {};
  if (auto function = dyn_cast<LLVM::LLVMFuncOp>(symbol)) return function.getFunctionType();
  auto function = dyn_cast<func::FuncOp>(symbol);
  if (!function) return {};
  TypeConverter::SignatureConversion arguments(function.getNumArguments());
  return types.convertFunctionSignature(function.getFunctionType(), /*isVariadic=*/false,
                                        /*useBarePtrCallConv=*/false, arguments);
}

}  // namespace

LogicalResult PlainBlocks::checkTarget(Operation *user) {
  auto name = module_->getAttrOfType<StringAttr>(LLVM::LLVMDialect::getTargetTripleAttrName());
  if (!name) return success();
  llvm::Triple target(name.getValue());
  if (!target.isArch64Bit() || target.isX32()) {
    return user->emitOpError() << "needs a 64-bit target, not " << name
                               << "; call the allocator with func.call, and gc.cast its result";
  }
  if (isSupportedTarget(target) || module_.getDataLayoutSpec() ||
      module_->hasAttr(LLVM::LLVMDialect::getDataLayoutAttrName())) {
    return success();
  }
  return user->emitOpError() << "needs the sizes of types on " << name
                             << "; give the module an llvm.data_layout";
}

LogicalResult PlainBlocks::checkBlock(AllocMemOp op) const {
  Type type = op.getType().getReferent();
  ArrayType tail = tailOf(type);
  if (sizeInMemory(type, layout_) > kMaxSize ||
      (tail && sizeInMemory(tail.getElementType(), layout_) > kMaxSize)) {
    return op.emitOpError() << "cannot allocate " << type << ", which is larger than any memory";
  }
  uint64_t alignment = alignmentInMemory(type, layout_);
  if (alignment <= kMallocAlignment || usesLibc() || !allocator_.alignedAllocate.empty()) {
    return success();
  }
  return op.emitOpError() << "needs an alignment of " << alignment << ", and '"
                          << allocator_.allocate << "' gives " << kMallocAlignment
                          << "; name a function like aligned_alloc with 'aligned-allocate'";
}

LogicalResult PlainBlocks::checkFunction(StringRef name, LLVM::LLVMFunctionType expected,
                                         const LLVMTypeConverter &types) {
  Operation *symbol = name.empty() ? nullptr : module_.lookupSymbol(name);
  if (!symbol) return success();
  inModule_.insert(name);
  bool isRight = signatureOf(symbol, types) == expected;
  if (!usesLibc()) {
    if (isRight) return success();
    return symbol->emitError() << "blocks use '" << name << "', so it must be a C function of type "
                               << expected;
  }
  if (isRight && cast<FunctionOpInterface>(symbol).isExternal()) return success();
  return symbol->emitError()
         << "blocks use libc's '" << name << "', of type " << expected
         << "; rename this, or name an allocator with the options 'allocate' and 'free'";
}

LogicalResult PlainBlocks::check(const LLVMTypeConverter &types) {
  if (usesLibc() != allocator_.free.empty() ||
      (usesLibc() && !allocator_.alignedAllocate.empty())) {
    return emitError(module_.getLoc(), "an allocator needs both 'allocate' and 'free'");
  }
  Operation *first = nullptr;
  bool isRight = true;
  module_.walk([&](Operation *op) {
    if (!first && isa<AllocMemOp, FreeMemOp>(op)) first = op;
    if (auto block = dyn_cast<AllocMemOp>(op)) isRight &= succeeded(checkBlock(block));
  });
  if (!first) return success();
  if (failed(checkTarget(first))) return failure();

  Builder builder(module_.getContext());
  Type pointer = builder.getType<LLVM::LLVMPointerType>();
  Type nothing = builder.getType<LLVM::LLVMVoidType>();
  Type size = builder.getI64Type();
  Type integer = builder.getI32Type();
  auto expect = [&](StringRef name, Type result, ArrayRef<Type> parameters,
                    bool isVariadic = false) {
    auto type = LLVM::LLVMFunctionType::get(result, parameters, isVariadic);
    isRight &= succeeded(checkFunction(name, type, types));
  };
  if (usesLibc()) {
    expect("calloc", pointer, {size, size});
    expect("aligned_alloc", pointer, {size, size});
    expect("free", nothing, {pointer});
    expect("dprintf", integer, {integer, pointer}, /*isVariadic=*/true);
    expect("exit", nothing, {integer});
  } else {
    expect(allocator_.allocate, pointer, {size});
    expect(allocator_.alignedAllocate, pointer, {size, size});
    expect(allocator_.free, nothing, {pointer});
  }
  return success(isRight);
}

Value PlainBlocks::call(StringRef name, Type result, ValueRange arguments,
                        const Lowering &to) const {
  if (!inModule_.contains(name)) return to.call(name, result, arguments);
  return to.create<LLVM::CallOp>(result ? TypeRange(result) : TypeRange(), name, arguments)
      .getResult();
}

// A program with its own allocator may have no libc, so it traps.
void PlainBlocks::endProgram(Value count, const Lowering &to) const {
  if (usesLibc()) {
    Type integer = to.rewriter.getI32Type();
    auto print = LLVM::LLVMFunctionType::get(integer, {integer, to.pointerType()}, true);
    if (!inModule_.contains("dprintf")) to.symbols.declare("dprintf", print, to.loc);
    FlatSymbolRefAttr format =
        to.symbols.cString("gc.out_of_memory",
                           "out of memory: cannot allocate a block with a count of %lld\n", to.loc);
    Value errors = to.create<LLVM::ConstantOp>(integer, 2);
    Value text = to.create<LLVM::AddressOfOp>(to.pointerType(), format);
    to.create<LLVM::CallOp>(print, "dprintf", ValueRange{errors, text, count});
    call("exit", {}, to.create<LLVM::ConstantOp>(integer, 1).getResult(), to);
  } else {
    to.create<LLVM::Trap>();
  }
  to.create<LLVM::UnreachableOp>();
}

Value PlainBlocks::allocate(AllocMemOp op, Value count, const Lowering &to) const {
  Type type = op.getType().getReferent();
  Block *after = splitAt(op, to.rewriter);
  Block *failed = blockBefore(after, to.rewriter);
  auto endProgramIf = [&](Value condition) {
    Block *next = blockBefore(failed, to.rewriter);
    to.create<LLVM::CondBrOp>(condition, failed, next);
    to.rewriter.setInsertionPointToEnd(next);
  };

  count = count ? to.widen(count) : to.constant(1);
  Value size = to.sizeOf(type);
  if (ArrayType tail = tailOf(type)) {
    uint64_t most = kMaxSize / std::max<uint64_t>(sizeInMemory(tail.getElementType(), layout_), 1);
    // As an unsigned number, a negative count is too large.
    endProgramIf(to.create<LLVM::ICmpOp>(LLVM::ICmpPredicate::ugt, count,
                                         to.constant(static_cast<int64_t>(most))));
    size = to.create<LLVM::AddOp>(size,
                                  to.create<LLVM::MulOp>(count, to.sizeOf(tail.getElementType())));
  }
  // For no bytes, an allocator may give null.
  size = to.create<LLVM::UMaxOp>(size, to.constant(1));

  auto alignment = static_cast<int64_t>(alignmentInMemory(type, layout_));
  bool isOverAligned = std::cmp_greater(alignment, kMallocAlignment);
  bool isZeroed = usesLibc() && !isOverAligned;
  Value block;
  if (isOverAligned) {
    // aligned_alloc takes only a multiple of the alignment.
    size = to.create<LLVM::AddOp>(size, to.constant(alignment - 1));
    size = to.create<LLVM::AndOp>(size, to.constant(-alignment));
    block = call(usesLibc() ? StringRef("aligned_alloc") : allocator_.alignedAllocate,
                 to.pointerType(), {to.constant(alignment), size}, to);
  } else if (isZeroed) {
    block = call("calloc", to.pointerType(), {to.constant(1), size}, to);
  } else {
    block = call(allocator_.allocate, to.pointerType(), size, to);
  }
  endProgramIf(to.isNull(block));
  if (!isZeroed) {
    Value zero = to.create<LLVM::ConstantOp>(to.rewriter.getI8Type(), 0);
    to.create<LLVM::MemsetOp>(block, zero, size, /*isVolatile=*/false);
  }
  to.create<LLVM::BrOp>(ValueRange(), after);

  to.rewriter.setInsertionPointToEnd(failed);
  endProgram(count, to);
  return block;
}

void PlainBlocks::release(FreeMemOp op, Value block, const Lowering &to) const {
  if (usesLibc()) {
    call("free", {}, block, to);
    return;
  }
  Block *after = splitAt(op, to.rewriter);
  Block *notNull = blockBefore(after, to.rewriter);
  to.create<LLVM::CondBrOp>(to.isNull(block), after, notNull);
  to.rewriter.setInsertionPointToEnd(notNull);
  call(allocator_.free, {}, block, to);
  to.create<LLVM::BrOp>(ValueRange(), after);
}

void PlainBlocks::addPatterns(RewritePatternSet &set, const TypeConverter &types,
                              ManagedSymbols &symbols) const {
  Patterns patterns(set, types, &symbols, /*benefit=*/2);
  patterns.add<AllocMemOp>([this](AllocMemOp op, AllocMemOp::Adaptor operands, const Lowering &to) {
    return Lowered{allocate(op, operands.getCount(), to)};
  });
  patterns.add<FreeMemOp>([this](FreeMemOp op, FreeMemOp::Adaptor operands, const Lowering &to) {
    release(op, operands.getBlock(), to);
    return Lowered();
  });
}

}  // namespace tenure::gc
