// Refusing costs little: LLVM's inliner sees the call again, after Tenure has protected it.

#include "dialect/upstream/inlining_rules.h"

#include <utility>

#include "collector/managed_names.h"
#include "dialect/upstream/attribute_names.h"
#include "llvm/ADT/DenseSet.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace tenure::gc {
namespace {

// An inliner interface is given no symbol table.
thread_local SymbolTableCollection *indexedSymbols = nullptr;

// A leaf has no safepoints, and a native call pins its arguments. Both end with the call.
bool isLeafOrNative(Operation *op) { return isMarked(op, {kLeafAttribute, kNativeAttribute}); }

bool collectorsAgree(FunctionOpInterface caller, FunctionOpInterface callee) {
  Attribute needed = collectorNameOf(callee);
  if (!needed) return true;
  if (Attribute present = collectorNameOf(caller)) return present == needed;
  return isa<StringAttr>(needed) && !isLeafOrNative(caller);
}

// These say what the code of the whole function may do.
bool targetsAgree(FunctionOpInterface caller, FunctionOpInterface callee) {
  auto agree = [&](StringRef mark) {
    Attribute needed = markOf(callee, mark);
    return !needed || needed == markOf(caller, mark);
  };
  return llvm::all_of(
      ArrayRef<StringRef>{"denormal-fp-math", "no-builtins", "null-pointer-is-valid",
                          "null_pointer_is_valid", "probe-stack", "ssp", "sspreq", "sspstrong",
                          "target-features"},
      agree);
}

bool hasArgumentWith(FunctionOpInterface function, StringRef attribute) {
  return llvm::any_of(llvm::seq(function.getNumArguments()),
                      [&](unsigned index) { return function.getArgAttr(index, attribute); });
}

bool mayBeReplacedByLinker(FunctionOpInterface function) {
  auto linkage = function->getAttrOfType<LLVM::LinkageAttr>(
      isa<LLVM::LLVMFuncOp>(function) ? "linkage" : "llvm.linkage");
  return linkage &&
         llvm::is_contained({LLVM::Linkage::Weak, LLVM::Linkage::Linkonce}, linkage.getLinkage());
}

bool forbidsInlining(Operation *callOrCallee) {
  return isLeafOrNative(callOrCallee) ||
         isMarked(callOrCallee, {"naked", "noduplicate", "noinline", "presplitcoroutine",
                                 "returns_twice", "strictfp"});
}

// A func.func passes these on to LLVM, but its inliner knows nothing of them.
bool needsLlvmInliner(FunctionOpInterface callee) {
  return callee->hasAttr("personality") ||
         hasArgumentWith(callee, LLVM::LLVMDialect::getByValAttrName()) ||
         hasArgumentWith(callee, LLVM::LLVMDialect::getInAllocaAttrName());
}

// The function or intrinsic that `op` calls by name, or null.
StringAttr calledName(Operation *op) {
  if (auto intrinsic = dyn_cast<LLVM::CallIntrinsicOp>(op)) return intrinsic.getIntrinAttr();
  auto call = dyn_cast<CallOpInterface>(op);
  auto symbol = call ? dyn_cast<SymbolRefAttr>(call.getCallableForCallee()) : nullptr;
  return symbol ? symbol.getLeafReference() : nullptr;
}

// These describe the frame that calls them, or return to it a second time.
bool actsOnCallingFrame(StringRef name) {
  return name.starts_with("llvm.experimental.gc.statepoint") ||
         name.starts_with("llvm.experimental.deoptimize") ||
         llvm::is_contained<StringRef>({"llvm.gcroot", "llvm.localescape", "llvm.eh.sjlj.setjmp"},
                                       name);
}

// Most conventions other than C's can guarantee one, given the right flags.
bool isGuaranteedTailCall(LLVM::CallOp call) {
  using LLVM::tailcallkind::TailCallKind;
  return call.getTailCallKind() == TailCallKind::MustTail ||
         (call.getTailCallKind() == TailCallKind::Tail &&
          (call.getCConv() != LLVM::CConv::C || call->hasAttr(kCallingConventionAttribute)));
}

bool needsOwnFrame(FunctionOpInterface callee) {
  llvm::SmallDenseSet<StringAttr> called;
  WalkResult result = callee.getFunctionBody().walk([&](Operation *op) {
    StringAttr name = calledName(op);
    if (name) called.insert(name);
    auto call = dyn_cast<LLVM::CallOp>(op);
    bool needsIt = (name && actsOnCallingFrame(name)) || (call && isGuaranteedTailCall(call)) ||
                   returnsTwice(op) || op->hasAttr(kSwiftErrorAttribute);
    return needsIt ? WalkResult::interrupt() : WalkResult::advance();
  });
  if (result.wasInterrupted()) return true;

  if (indexedSymbols) {
    return llvm::any_of(called, [&](StringAttr name) {
      Operation *symbol = indexedSymbols->lookupNearestSymbolFrom(callee->getParentOp(), name);
      return symbol && returnsTwice(symbol);
    });
  }
  // One pass over the module finds them all.
  for (Operation &symbol : *callee->getBlock()) {
    if (called.empty()) break;
    StringAttr name;
    if (auto function = dyn_cast<LLVM::LLVMFuncOp>(symbol)) name = function.getSymNameAttr();
    if (auto function = dyn_cast<func::FuncOp>(symbol)) name = function.getSymNameAttr();
    if (name && called.erase(name) && returnsTwice(&symbol)) return true;
  }
  return false;
}

// Whether the callee's stack memory would pile up if the call were in a loop. The LLVM dialect's
// inliner hoists or frees most of it, but not out of an scf operation; func's does neither.
bool mayLeakStack(Operation *call, FunctionOpInterface caller, FunctionOpInterface callee) {
  if (call->getBlock() == &caller.front()) return false;
  bool isHandled = isa<LLVM::CallOp>(call) && call->getParentOp() == caller;
  if (!isHandled && hasArgumentWith(callee, LLVM::LLVMDialect::getByValAttrName())) return true;
  WalkResult result = callee->walk([&](LLVM::AllocaOp slot) {
    bool isFreed =
        isHandled && slot->getParentOp() == callee &&
        (slot->getBlock()->isEntryBlock() || !matchPattern(slot.getArraySize(), m_Constant()));
    return isFreed ? WalkResult::advance() : WalkResult::interrupt();
  });
  return result.wasInterrupted();
}

// A body that ends in llvm.unreachable splits the call's block, which an scf region may not allow.
bool fitsRegion(Operation *call, FunctionOpInterface caller, FunctionOpInterface callee) {
  return call->getParentOp() == caller || !callee.getFunctionBody().hasOneBlock() ||
         callee.front().back().hasTrait<OpTrait::ReturnLike>();
}

bool hasBundles(Operation *call) {
  auto llvmCall = dyn_cast<LLVM::CallOp>(call);
  return llvmCall && !llvmCall.getOpBundleSizes().empty();
}

}  // namespace

SymbolIndex::SymbolIndex() : outer_(std::exchange(indexedSymbols, &tables_)) {}

SymbolIndex::~SymbolIndex() { indexedSymbols = outer_; }

bool mayInline(Operation *call, FunctionOpInterface caller, FunctionOpInterface callee) {
  if (callee.isExternal() || !collectorsAgree(caller, callee) || !targetsAgree(caller, callee))
    return false;
  if (forbidsInlining(call) || forbidsInlining(callee) || hasBundles(call)) return false;
  if (!isa<LLVM::LLVMFuncOp>(callee) && needsLlvmInliner(callee)) return false;
  return !mayBeReplacedByLinker(callee) && fitsRegion(call, caller, callee) &&
         !mayLeakStack(call, caller, callee) && !needsOwnFrame(callee);
}

}  // namespace tenure::gc
