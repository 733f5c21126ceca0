// Wraps MLIR's inliner interfaces for the func and LLVM dialects.
//
// Their classes are private, and a dialect keeps only the first interface of a kind. So upstream's
// extension is applied to a stand-in for the dialect, and the real one gets a wrapper.

#include "dialect/upstream/inliner.h"

#include "dialect/upstream/attribute_names.h"
#include "dialect/upstream/inlining_rules.h"
#include "llvm/Support/ErrorHandling.h"
#include "mlir/Dialect/Func/Extensions/InlinerExtension.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Index/IR/IndexDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/LLVMIR/Transforms/InlinerInterfaceImpl.h"
#include "mlir/Transforms/InliningUtils.h"

using namespace mlir;

namespace tenure::gc {
namespace {

using Blocks = iterator_range<Region::iterator>;
using RegisterFunction = void (*)(DialectRegistry &);

// It shares the real dialect's context, in which upstream's interface keeps attributes.
class StandIn : public Dialect {
 public:
  StandIn(Dialect *real, RegisterFunction registerUpstream)
      : Dialect(real->getNamespace(), real->getContext(), real->getTypeID()) {
    DialectRegistry registry;
    registerUpstream(registry);
    registry.applyExtensions(this);
  }
};

// Owns upstream's interface, and shows that a dialect has the wrapper.
class Upstream : public DialectInterface::Base<Upstream> {
 public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Upstream)

  Upstream(Dialect *dialect, RegisterFunction registerUpstream)
      : Base(dialect), standIn_(dialect, registerUpstream) {}

  const DialectInlinerInterface *inliner() {
    return standIn_.getRegisteredInterface<DialectInlinerInterface>();
  }

 private:
  StandIn standIn_;
};

// MLIR asks whether a call may be inlined just before it does so, and does not name the callee
// again. Looking it up would take time in proportion to the module.
thread_local Operation *approvedCallee = nullptr;

// `tail` promises that a call uses none of its caller's stack memory, and now it has a new caller.
void dropTailMark(Operation *op) {
  using LLVM::tailcallkind::TailCallKind;
  auto drop = [](auto call) {
    if (call && call.getTailCallKind() == TailCallKind::Tail) {
      call.setTailCallKind(TailCallKind::None);
    }
  };
  drop(dyn_cast<LLVM::CallOp>(op));
  drop(dyn_cast<LLVM::InlineAsmOp>(op));
  op->removeDiscardableAttr(kTailAttribute);
}

// From a `noalias` argument, upstream concludes that a call which is not given the pointer cannot
// use it. That is false once the pointer has been stored. Its new scopes come last in each list.
void addingNoScopesToCalls(Blocks blocks, function_ref<void()> upstream) {
  SmallVector<std::pair<LLVM::CallOp, size_t>> counts;
  for (Block &block : blocks) {
    block.walk([&](LLVM::CallOp call) {
      ArrayAttr scopes = call.getNoaliasScopesAttr();
      counts.emplace_back(call, scopes ? scopes.size() : 0);
    });
  }
  upstream();
  for (auto [call, count] : counts) {
    ArrayAttr scopes = call.getNoaliasScopesAttr();
    call.setNoaliasScopesAttr(
        count == 0 ? nullptr
                   : ArrayAttr::get(call.getContext(), scopes.getValue().take_front(count)));
  }
}

// Fuses the callee's name with `call`, which ends a chain of call sites, so that a debugger can
// name the frame after the callee is gone.
Location withCalleeName(Location chain, Location call, StringAttr callee) {
  auto site = dyn_cast<CallSiteLoc>(chain);
  if (!site) return chain;
  Location caller = site.getCaller() == call
                        ? FusedLoc::get(call.getContext(), {call}, FlatSymbolRefAttr::get(callee))
                        : withCalleeName(site.getCaller(), call, callee);
  return CallSiteLoc::get(site.getCallee(), caller);
}

class Inliner : public DialectInlinerInterface {
 public:
  Inliner(Dialect *dialect, const DialectInlinerInterface &upstream)
      : DialectInlinerInterface(dialect), upstream_(upstream) {}

  bool isLegalToInline(Operation *call, Operation *callable, bool wouldBeCloned) const override {
    auto caller = call->getParentOfType<FunctionOpInterface>();
    auto callee = dyn_cast<FunctionOpInterface>(callable);
    if (!caller || !callee || !upstream_.isLegalToInline(call, callable, wouldBeCloned) ||
        !mayInline(call, caller, callee)) {
      return false;
    }
    approvedCallee = callable;
    return true;
  }

  void processInlinedCallBlocks(Operation *call, Blocks blocks) const override {
    if (Attribute collector = collectorNameOf(approvedCallee)) {
      call->getParentOfType<FunctionOpInterface>()->setAttr(kCollectorAttribute, collector);
    }
    StringAttr name = SymbolTable::getSymbolName(approvedCallee);
    for (Block &block : blocks) {
      block.walk([&](Operation *op) {
        dropTailMark(op);
        op->removeDiscardableAttr(kScopesAttribute);
        op->setLoc(withCalleeName(op->getLoc(), call->getLoc(), name));
      });
    }
    addingNoScopesToCalls(blocks, [&] { upstream_.processInlinedCallBlocks(call, blocks); });
  }

  // The short cut deletes the terminator, whatever it is.
  bool allowSingleBlockOptimization(Blocks blocks) const override {
    return upstream_.allowSingleBlockOptimization(blocks) &&
           (blocks.empty() || blocks.begin()->back().hasTrait<OpTrait::ReturnLike>());
  }

  // The rest is upstream's.

  bool isLegalToInline(Region *to, Region *from, bool wouldBeCloned,
                       IRMapping &mapping) const override {
    return upstream_.isLegalToInline(to, from, wouldBeCloned, mapping);
  }

  bool isLegalToInline(Operation *op, Region *to, bool wouldBeCloned,
                       IRMapping &mapping) const override {
    return upstream_.isLegalToInline(op, to, wouldBeCloned, mapping);
  }

  bool shouldAnalyzeRecursively(Operation *op) const override {
    return upstream_.shouldAnalyzeRecursively(op);
  }

  void handleTerminator(Operation *op, Block *next) const override {
    upstream_.handleTerminator(op, next);
  }

  void handleTerminator(Operation *op, ValueRange results) const override {
    upstream_.handleTerminator(op, results);
  }

  Operation *materializeCallConversion(OpBuilder &builder, Value input, Type type,
                                       Location loc) const override {
    return upstream_.materializeCallConversion(builder, input, type, loc);
  }

  Value handleArgument(OpBuilder &builder, Operation *call, Operation *callable, Value argument,
                       DictionaryAttr attributes) const override {
    return upstream_.handleArgument(builder, call, callable, argument, attributes);
  }

  Value handleResult(OpBuilder &builder, Operation *call, Operation *callable, Value result,
                     DictionaryAttr attributes) const override {
    return upstream_.handleResult(builder, call, callable, result, attributes);
  }

 private:
  const DialectInlinerInterface &upstream_;
};

// Without an interface, one operation of this dialect keeps its whole function from being inlined.
class IndexInliner : public DialectInlinerInterface {
 public:
  using DialectInlinerInterface::DialectInlinerInterface;

  bool isLegalToInline(Operation * /*op*/, Region * /*to*/, bool /*wouldBeCloned*/,
                       IRMapping & /*mapping*/) const override {
    return true;
  }
};

void wrapInliner(Dialect *dialect, RegisterFunction registerUpstream) {
  // A context applies an extension again with each registry that holds it.
  if (dialect->getRegisteredInterface<Upstream>()) return;
  const DialectInlinerInterface *upstream =
      dialect->addInterface<Upstream>(registerUpstream).inliner();
  if (!upstream) {
    llvm::reportFatalInternalError("MLIR gave no inliner for '" + dialect->getNamespace() + "'");
  }
  auto wrapper = std::make_unique<Inliner>(dialect, *upstream);
  const DialectInlinerInterface *ours = wrapper.get();
  dialect->addInterface(std::move(wrapper));
  if (dialect->getRegisteredInterface<DialectInlinerInterface>() == ours) return;
  llvm::reportFatalUsageError(
      "the '" + dialect->getNamespace() +
      "' dialect already has an inliner, which ignores collectors; register Tenure's dialects in "
      "the same DialectRegistry as that inliner, or in an earlier one");
}

}  // namespace

void registerInliners(DialectRegistry &registry) {
  registry.addExtension(+[](MLIRContext * /*context*/, func::FuncDialect *dialect) {
    wrapInliner(dialect, func::registerInlinerExtension);
  });
  registry.addExtension(+[](MLIRContext * /*context*/, LLVM::LLVMDialect *dialect) {
    wrapInliner(dialect, LLVM::registerInlinerInterface);
  });
  registry.addExtension(+[](MLIRContext * /*context*/, index::IndexDialect *dialect) {
    dialect->addInterfaces<IndexInliner>();
  });
}

}  // namespace tenure::gc
