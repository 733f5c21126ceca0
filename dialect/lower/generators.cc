// A generator's object has its frame, its latest value, and whether it may be resumed. A resumption
// clears that flag, and only gc.produce sets it again.

#include "dialect/lower/generators.h"

#include "collector/managed_names.h"
#include "dialect/dialect.h"
#include "dialect/op_support.h"
#include "dialect/upstream/attribute_names.h"
#include "llvm/ADT/StringExtras.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;

namespace tenure::gc {
namespace {

enum Member { kFrame, kValue, kIsReady };

class Expander : IRRewriter {
 public:
  Expander(Operation *op, Type product, ManagedSymbols &symbols)
      : IRRewriter(op->getContext()),
        loc_(op->getLoc()),
        symbols_(symbols),
        record_(RecordType::get(getContext(),
                                "gc.generator." + llvm::utohexstr(symbols.digest(product, true)))) {
    Field fields[] = {{getStringAttr("frame"), anyReference()},
                      {getStringAttr("value"), product},
                      {getStringAttr("is_ready"), getI1Type()}};
    (void)record_.setBody(fields, errorAt(op));
  }

  void expand(func::FuncOp function, ArrayRef<Operation *> ops) {
    addMark(function, "presplitcoroutine");
    Block *entry = &function.front();
    Block *body = splitBlock(entry, entry->begin());
    out_ = createBlock(&function.getBody(), function.getBody().end());

    setInsertionPointToEnd(entry);
    Value null = make<LLVM::ZeroOp>(pointer());
    Value id = make<LLVM::CoroIdOp>(LLVM::LLVMTokenType::get(getContext()), number(32, 0), null,
                                    null, null);
    Value frame = call(kAllocFrameFunction, referencePointer(), {});
    Value handle =
        make<LLVM::CoroBeginOp>(pointer(), id, call(kFrameHandleFunction, pointer(), frame));
    object_ = make<NewOp>(RefType::get(record_), Value());
    make<StoreOp>(convert(frame, anyReference()), member(kFrame));
    suspend(body);

    setInsertionPointToEnd(out_);
    make<LLVM::CoroEndOp>(getI1Type(), handle, number(1, 0), noToken());
    make<func::ReturnOp>(convert(object_, function.getResultTypes().front()));

    for (Operation *op : llvm::reverse(ops)) {
      loc_ = op->getLoc();
      setInsertionPoint(op);
      if (auto produce = dyn_cast<ProduceOp>(op)) {
        make<StoreOp>(produce.getValue(), member(kValue));
        Block *before = op->getBlock(), *rest = splitBlock(before, op->getIterator());
        setInsertionPointToEnd(before);
        suspend(rest);
      } else {
        make<cf::BranchOp>(out_);
      }
      eraseOp(op);
    }
  }

  void expand(ResumeOp op) {
    Block *before = op->getBlock(), *after = splitBlock(before, op->getIterator());
    Block *run = createBlock(after), *take = createBlock(after);
    Block *join = createBlock(after, op.getResultTypes(), {loc_, loc_});
    make<cf::BranchOp>(after);

    setInsertionPointToEnd(before);
    object_ = convert(op.getGenerator(), RefType::get(record_));
    Value nothing[] = {number(1, 0), createZero(*this, loc_, op.getValue().getType())};
    make<cf::CondBranchOp>(load(kIsReady), run, join, nothing);

    setInsertionPointToEnd(run);
    make<StoreOp>(nothing[0], member(kIsReady));
    make<LLVM::CoroResumeOp>(
        call(kFrameHandleFunction, pointer(), convert(load(kFrame), referencePointer())));
    make<cf::CondBranchOp>(load(kIsReady), take, join, nothing);

    setInsertionPointToEnd(take);
    make<cf::BranchOp>(join, ValueRange{number(1, 1), load(kValue)});
    replaceOp(op, join->getArguments());
  }

 private:
  template <typename Op, typename... Arguments>
  Op make(Arguments &&...arguments) {
    return Op::create(*this, loc_, std::forward<Arguments>(arguments)...);
  }

  Type pointer() { return LLVM::LLVMPointerType::get(getContext()); }
  Type referencePointer() {
    return LLVM::LLVMPointerType::get(getContext(), kReferenceAddressSpace);
  }
  Type anyReference() { return RefType::get(getNoneType()); }
  Value noToken() { return make<LLVM::NoneTokenOp>(LLVM::LLVMTokenType::get(getContext())); }
  Value number(unsigned bits, int64_t value) {
    return make<LLVM::ConstantOp>(getIntegerType(bits), value);
  }

  // Between types that are lowered alike.
  Value convert(Value value, Type type) {
    return make<UnrealizedConversionCastOp>(type, value).getResult(0);
  }

  Value call(StringRef name, Type result, ValueRange arguments) {
    auto type = LLVM::LLVMFunctionType::get(result, llvm::to_vector(arguments.getTypes()));
    symbols_.declare(name, type, loc_);
    return make<LLVM::CallOp>(type, name, arguments).getResult();
  }

  Value member(Member which) {
    const Field &field = record_.getFields()[which];
    return make<FieldOp>(RefType::get(field.type), object_, field.name);
  }

  Value load(Member which) { return make<LoadOp>(record_.getFields()[which].type, member(which)); }

  // Nothing destroys it, so any other result than 0 leads out.
  void suspend(Block *resumed) {
    make<StoreOp>(number(1, 1), member(kIsReady));
    Value result = make<LLVM::CoroSuspendOp>(getI8Type(), noToken(), number(1, 0));
    make<LLVM::SwitchOp>(result, out_, ValueRange(), ArrayRef<APInt>{APInt(8, 0)},
                         BlockRange(resumed), ArrayRef<ValueRange>{ValueRange()});
  }

  Location loc_;
  ManagedSymbols &symbols_;
  RecordType record_;
  Value object_;
  Block *out_ = nullptr;
};

LogicalResult checkPlace(Operation *op) {
  if (!op->getParentOp()->hasTrait<OpTrait::SingleBlock>() &&
      (isa<ResumeOp>(op) || isa<func::FuncOp>(op->getParentOp()))) {
    return success();
  }
  return op->emitOpError() << "cannot be lowered inside '" << op->getParentOp()->getName()
                           << "'; move it out of that";
}

}  // namespace

LogicalResult expandResumes(ModuleOp module, ManagedSymbols &symbols) {
  SmallVector<ResumeOp> resumes;
  module.walk([&](ResumeOp op) { resumes.push_back(op); });
  for (ResumeOp op : llvm::reverse(resumes)) {
    if (failed(checkPlace(op))) return failure();
    Expander(op, op.getValue().getType(), symbols).expand(op);
  }
  return failure(symbols.failed());
}

LogicalResult expandGenerators(ModuleOp module, ManagedSymbols &symbols) {
  llvm::MapVector<func::FuncOp, SmallVector<Operation *>> generators;
  WalkResult result = module.walk([&](Operation *op) -> WalkResult {
    if (!isa<FinishOp, ProduceOp>(op)) return WalkResult::advance();
    generators[op->getParentOfType<func::FuncOp>()].push_back(op);
    return checkPlace(op);
  });
  if (result.wasInterrupted()) return failure();
  for (auto &[function, ops] : generators) {
    if (llvm::any_of(function.getArgumentTypes(), llvm::IsaPred<UnrankedMemRefType>)) {
      return emitError(function.getLoc(),
                       "a generator outlasts the descriptor of an unranked memref, which is on its "
                       "caller's stack; pass a ranked one");
    }
    for (Block &block : function) {
      if (isa<func::ReturnOp, TailCallOp>(block.back()))
        return block.back().emitOpError("cannot end a generator; use 'gc.finish'");
    }
    Expander(function, productOf(function.getResultTypes().front()), symbols).expand(function, ops);
  }
  return failure(symbols.failed());
}

}  // namespace tenure::gc
