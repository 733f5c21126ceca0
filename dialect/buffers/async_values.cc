// Upstream's runtime keeps an async value in memory from malloc, and does not say when it frees it.
// So a value with references goes in a block, whose address the runtime keeps in its place. The
// block counts its users as the runtime does: its creator, and whoever is to make it available.

#include "dialect/buffers/passes.h"
#include "dialect/dialect.h"
#include "mlir/Dialect/Async/IR/Async.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/AttrTypeSubElements.h"
#include "mlir/IR/ImplicitLocOpBuilder.h"

using namespace mlir;

namespace tenure::gc {
namespace {

// Null unless `type` is an async value that holds references.
Type contentsOf(Type type) {
  auto value = dyn_cast<async::ValueType>(type);
  return value && holdsReferences(value.getValueType()) ? value.getValueType() : Type();
}

// The runtime holds a block of two words: the count, and the address of the block with the
// contents.
class Cell : ImplicitLocOpBuilder {
 public:
  Cell(Operation *op, Value value)
      : ImplicitLocOpBuilder(op->getLoc(), op),
        value_(value),
        contents_(HeapType::get(contentsOf(value.getType()))) {}

  void allocateAfter(Operation *creation) {
    setInsertionPointAfter(creation);
    Type pair = HeapType::get(ArrayType::get(getContext(), 2, getI64Type()));
    Value cell = convert(create<AllocMemOp>(pair, Value()), pointer());
    create<LLVM::StoreOp>(number(2), cell);
    create<LLVM::StoreOp>(convert(create<AllocMemOp>(contents_, Value()), pointer()), second(cell));
    create<async::RuntimeStoreOp>(cell, value_);
  }

  Value contents() { return contentsIn(load()); }

  void count(int64_t change) {
    Value cell = load();
    Value before = create<LLVM::AtomicRMWOp>(LLVM::AtomicBinOp::add, cell, number(change),
                                             LLVM::AtomicOrdering::acq_rel);
    if (change > 0) return;
    Value isLast = create<LLVM::ICmpOp>(LLVM::ICmpPredicate::eq, before, number(-change));
    setInsertionPointToStart(create<scf::IfOp>(isLast, /*withElseRegion=*/false).thenBlock());
    create<FreeMemOp>(contentsIn(cell));
    create<FreeMemOp>(convert(cell, HeapType::get(getI64Type())));
  }

 private:
  Type pointer() { return LLVM::LLVMPointerType::get(getContext()); }
  Value number(int64_t value) { return create<LLVM::ConstantOp>(getI64Type(), value); }
  Value load() { return create<async::RuntimeLoadOp>(pointer(), value_); }

  Value convert(Value value, Type type) {
    return create<UnrealizedConversionCastOp>(type, value).getResult(0);
  }

  Value second(Value cell) {
    return create<LLVM::GEPOp>(pointer(), getI64Type(), cell, ArrayRef<LLVM::GEPArg>{1});
  }

  Value contentsIn(Value cell) {
    return convert(create<LLVM::LoadOp>(pointer(), second(cell)), contents_);
  }

  Value value_;
  Type contents_;
};

void rewrite(Operation *op, Value value) {
  Cell cell(op, value);
  IRRewriter rewriter(op);
  if (isa<async::RuntimeCreateOp>(op)) {
    cell.allocateAfter(op);
  } else if (auto store = dyn_cast<async::RuntimeStoreOp>(op)) {
    rewriter.replaceOpWithNewOp<StoreOp>(op, store.getValue(), cell.contents());
  } else if (auto load = dyn_cast<async::RuntimeLoadOp>(op)) {
    rewriter.replaceOpWithNewOp<LoadOp>(op, load.getType(), cell.contents());
  } else if (auto add = dyn_cast<async::RuntimeAddRefOp>(op)) {
    cell.count(static_cast<int64_t>(add.getCount()));
  } else if (auto drop = dyn_cast<async::RuntimeDropRefOp>(op)) {
    cell.count(-static_cast<int64_t>(drop.getCount()));
  } else if (isa<async::RuntimeSetAvailableOp, async::RuntimeSetErrorOp>(op)) {
    cell.count(-1);
  }
}

}  // namespace

void keepAsyncValuesInBlocks(ModuleOp module) {
  SmallVector<std::pair<Operation *, Value>> uses;
  module.walk([&](Operation *op) {
    if (!isa_and_present<async::AsyncDialect>(op->getDialect())) return;
    Value value = isa<async::RuntimeCreateOp>(op) ? op->getResult(0)
                  : op->getNumOperands() != 0     ? op->getOperands().back()
                                                  : Value();
    if (value && contentsOf(value.getType())) uses.emplace_back(op, value);
  });
  for (auto [op, value] : uses) rewrite(op, value);
  AttrTypeReplacer replacer;
  replacer.addReplacement([](async::ValueType type) -> Type {
    if (!contentsOf(type)) return type;
    return async::ValueType::get(LLVM::LLVMPointerType::get(type.getContext()));
  });
  replacer.recursivelyReplaceElementsIn(module, /*replaceAttrs=*/true, /*replaceLocs=*/false,
                                        /*replaceTypes=*/true);
}

}  // namespace tenure::gc
