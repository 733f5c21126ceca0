// Makes an object of constant size that does not escape into stack memory, and then into scalars.
//
// An object escapes unless its address, and those derived from it, are only accessed. None of them
// is then stored, passed on or carried round a loop, so each use sees the latest run of the gc.new,
// and one slot serves them all. It is cleared where the object was made, and its references stay
// roots. Once a holder is scalars, what it held may no longer escape, so the pass repeats.

#include <variant>

#include "dialect/op_support.h"
#include "dialect/passes.h"
#include "dialect/upstream/attribute_names.h"
#include "llvm/ADT/TypeSwitch.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/Dominance.h"
#include "mlir/Interfaces/CallInterfaces.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "mlir/Transforms/Mem2Reg.h"
#include "mlir/Transforms/SROA.h"

using namespace mlir;

namespace tenure::gc {
namespace {

// Deep recursion must not run out of stack for this pass's sake.
constexpr uint64_t kMaxStackBytes = 1024;
// Promotion walks the whole function for each slot.
constexpr unsigned kMaxObjects = 256;
constexpr unsigned kMaxRounds = 8;

struct Refusal {
  const char *reason;
  Operation *use = nullptr;
};

struct Candidate {
  NewOp object;
  int64_t count = 0;
  uint64_t size = 0;
  SmallVector<Value> members;        // The derived addresses.
  SmallVector<Operation *> queries;  // Uses of the header, all of which fold.
};

// DataLayout has no size for a function, except as a member.
uint64_t sizeOf(Type type, const DataLayout &layout) {
  return layout.getTypeSize(isa<FunctionType>(type) ? ArrayType::get(type.getContext(), 1, type)
                                                    : type);
}

// After a longjmp, an object holds what was last stored in it, and a scalar does not.
bool mayReturnTwice(Operation *function, SymbolTableCollection &symbols) {
  WalkResult result = function->walk([&](CallOpInterface call) {
    auto name = dyn_cast<SymbolRefAttr>(call.getCallableForCallee());
    Operation *callee = name ? symbols.lookupNearestSymbolFrom(call, name) : nullptr;
    return returnsTwice(call) || (callee && returnsTwice(callee)) ? WalkResult::interrupt()
                                                                  : WalkResult::advance();
  });
  return result.wasInterrupted();
}

bool isAccessThrough(OpOperand &use) {
  return TypeSwitch<Operation *, bool>(use.getOwner())
      .Case<CopyOp, LoadOp>([](auto) { return true; })
      .Case<CompareExchangeOp, ExchangeOp, FillOp, StoreOp>(
          [&](auto op) { return &use == &op.getAddressMutable(); })
      .Default([](auto) { return false; });
}

// The constant or the value that a query of the object folds to, or null.
OpFoldResult answerTo(Operation *op) {
  SmallVector<OpFoldResult> results;
  bool isQuery = isa<IsImmediateOp, IsInstanceOp, IsNullOp, LengthOp>(op);
  return isQuery && succeeded(op->fold(results)) && !results.empty() ? results[0] : OpFoldResult();
}

// The first use that lets the object escape, or null.
Operation *findEscape(Candidate &candidate) {
  // Each field of a record with a tail gets a slot of its own. A cast could lead back to the whole.
  Type type = candidate.object.getType().getReferent();
  bool isSplit = tailOf(type) && isa<RecordType>(type);
  for (SmallVector<Value> pending = {candidate.object}; !pending.empty();) {
    Value address = pending.pop_back_val();
    for (OpOperand &use : address.getUses()) {
      Operation *user = use.getOwner();
      if (isa<ElementOp, FieldOp, OffsetOp>(user) ||
          (!isSplit && isa<CastOp>(user) && isa<RefType>(user->getResult(0).getType()))) {
        pending.push_back(user->getResult(0));
        candidate.members.push_back(user->getResult(0));
      } else if (answerTo(user)) {
        candidate.queries.push_back(user);
      } else if (!isAccessThrough(use) || tailOf(referentOf(address.getType()))) {
        return user;
      }
    }
  }
  return nullptr;
}

std::variant<Candidate, Refusal> examine(NewOp object, const DataLayout &layout) {
  Candidate candidate = {object};
  Type type = object.getType().getReferent();
  candidate.size = sizeOf(type, layout);
  if (ArrayType tail = tailOf(type)) {
    std::optional<int64_t> count = constantOf(object.getCount());
    if (!count || *count < 0) return Refusal{"its size is not a constant"};
    // An array type has at least one element.
    candidate.count = std::max<int64_t>(*count, 1);
    candidate.size += layout.getTypeSize(
        ArrayType::get(type.getContext(), candidate.count, tail.getElementType()));
  }
  if (candidate.size > kMaxStackBytes) return Refusal{"it is too large for the stack"};
  if (Operation *use = findEscape(candidate)) return Refusal{"it escapes", use};
  return candidate;
}

// Moves one object to the stack.
class Mover {
 public:
  explicit Mover(const Candidate &candidate)
      : candidate_(candidate), object_(candidate.object), builder_(object_) {}

  void run() {
    for (Operation *query : candidate_.queries) answer(query);
    for (Value member : candidate_.members) {
      member.setType(PtrType::get(referentOf(member.getType())));
    }
    Type type = object_.getType().getReferent();
    ArrayType tail = tailOf(type);
    Value slot = makeSlot(
        tail ? ArrayType::get(type.getContext(), candidate_.count, tail.getElementType()) : type);
    if (tail) splitOffFields();
    object_.replaceAllUsesWith(slot);
    object_.erase();
  }

 private:
  static void answer(Operation *query) {
    OpFoldResult result = answerTo(query);
    auto value = dyn_cast<Value>(result);
    if (!value) {
      OpBuilder builder(query);
      value = arith::ConstantOp::create(builder, query->getLoc(),
                                        cast<TypedAttr>(cast<Attribute>(result)));
    }
    query->getResult(0).replaceAllUsesWith(value);
    query->erase();
  }

  Value makeSlot(Type type) {
    Location loc = object_.getLoc();
    OpBuilder entry = OpBuilder::atBlockBegin(frameEntryOf(object_));
    auto slot = AllocaOp::create(entry, loc, PtrType::get(type), Value());
    StoreOp::create(builder_, loc, createZero(builder_, loc, type), slot);
    return slot;
  }

  void splitOffFields() {
    DenseMap<StringAttr, Value> fields;
    for (Operation *user : llvm::make_early_inc_range(object_->getUsers())) {
      auto field = dyn_cast<FieldOp>(user);
      if (!field) continue;
      Value &slot = fields[field.getFieldAttr()];
      if (!slot) slot = makeSlot(referentOf(field.getType()));
      field.replaceAllUsesWith(slot);
      field.erase();
    }
  }

  const Candidate &candidate_;
  NewOp object_;
  OpBuilder builder_;
};

template <typename Interface>
SmallVector<Interface> slotsIn(Operation *function) {
  SmallVector<Interface> slots;
  function->walk([&](AllocaOp slot) { slots.push_back(slot); });
  return slots;
}

// Only on gc.alloca: the LLVM dialect's promotion would turn references into integers.
void scalarize(Operation *function, const DataLayout &layout) {
  OpBuilder builder(function->getContext());
  (void)tryToDestructureMemorySlots(slotsIn<DestructurableAllocationOpInterface>(function), builder,
                                    layout);
  DominanceInfo dominance;
  (void)tryToPromoteMemorySlots(slotsIn<PromotableAllocationOpInterface>(function), builder, layout,
                                dominance);
}

// An object does not escape into a variant that is only taken apart again.
void dissolveVariants(Operation *function) {
  SmallVector<Operation *> ops;
  function->walk([&](Operation *op) {
    if (isa<CaseIndexOp, IsCaseOp, MakeOp, UnpackOp>(op)) ops.push_back(op);
  });
  if (ops.empty()) return;
  RewritePatternSet patterns(function->getContext());
  UnpackOp::getCanonicalizationPatterns(patterns, function->getContext());
  (void)applyOpPatternsGreedily(
      ops, std::move(patterns),
      GreedyRewriteConfig().setStrictness(GreedyRewriteStrictness::ExistingOps));
}

uint64_t stackBytesOf(Operation *function, const DataLayout &layout) {
  uint64_t bytes = 0;
  function->walk([&](AllocaOp slot) {
    bytes = llvm::SaturatingAdd<uint64_t>(bytes, sizeOf(slot.getType().getReferent(), layout));
  });
  return bytes;
}

// Gives each object that is left with the reason for it.
SmallVector<std::pair<NewOp, Refusal>> optimize(Operation *function, bool returnsTwice) {
  DataLayout layout = DataLayout::closest(function);
  SmallVector<std::pair<NewOp, Refusal>> refused;
  uint64_t ownBytes = stackBytesOf(function, layout);
  uint64_t addedBytes = 0;
  unsigned moved = 0;
  for (unsigned round = 1;; ++round) {
    refused.clear();
    dissolveVariants(function);
    unsigned movedBefore = moved;
    SmallVector<NewOp> objects;
    function->walk([&](NewOp object) { objects.push_back(object); });
    for (NewOp object : objects) {
      std::variant<Candidate, Refusal> verdict =
          returnsTwice ? Refusal{"the function calls setjmp or its like"} : examine(object, layout);
      auto *candidate = std::get_if<Candidate>(&verdict);
      if (!candidate) {
        refused.push_back({object, std::get<Refusal>(verdict)});
      } else if (round == kMaxRounds || moved == kMaxObjects ||
                 addedBytes + candidate->size > kMaxStackBytes) {
        refused.push_back({object, {"the function has too many others on the stack"}});
      } else {
        addedBytes += candidate->size;
        ++moved;
        Mover(*candidate).run();
      }
    }
    if (moved == movedBefore) return refused;
    scalarize(function, layout);
    uint64_t bytes = stackBytesOf(function, layout);
    addedBytes = bytes - std::min(bytes, ownBytes);
  }
}

class EscapeAnalysis : public PassWrapper<EscapeAnalysis, OperationPass<>> {
 public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(EscapeAnalysis)

  explicit EscapeAnalysis(bool remarks) { remarks_ = remarks; }
  EscapeAnalysis(const EscapeAnalysis &other) : PassWrapper(other) {}

  StringRef getArgument() const override { return "gc-escape-analysis"; }

  StringRef getDescription() const override {
    return "Make objects that do not escape into stack memory, and then into scalars";
  }

  void runOnOperation() override {
    SymbolTableCollection symbols;
    getOperation()->walk([&](FunctionOpInterface function) {
      // A generator's frame cannot keep every stack slot. LLVM's optimizer sees to its objects.
      auto isSuspension = [](ProduceOp) { return WalkResult::interrupt(); };
      if (function.walk(isSuspension).wasInterrupted()) return;
      for (auto [object, refusal] : optimize(function, mayReturnTwice(function, symbols))) {
        if (!remarks_) break;
        InFlightDiagnostic remark = emitRemark(object.getLoc());
        remark << "this object stays in the heap, since " << refusal.reason;
        if (refusal.use) remark.attachNote(refusal.use->getLoc()) << "it escapes here";
      }
    });
  }

 private:
  Option<bool> remarks_{*this, "remarks", llvm::cl::desc("Say why an object stays in the heap")};
};

}  // namespace

std::unique_ptr<Pass> createEscapeAnalysisPass(bool remarks) {
  return std::make_unique<EscapeAnalysis>(remarks);
}

}  // namespace tenure::gc
