// Warns of a use after free or a double free, where it is certain.
//
// It is certain if every path from the definition of a block's address to the use passes a
// gc.freemem of that same value. An address that goes through memory, a call or a block argument is
// a new value, so nothing is said of it.

#include "dialect/op_support.h"
#include "dialect/passes.h"
#include "mlir/Pass/Pass.h"

using namespace mlir;

namespace tenure::gc {
namespace {

// The points at which one address is certain to have been freed.
class Frees {
 public:
  explicit Frees(Value address) : home_(address.getParentBlock()) {}

  void add(FreeMemOp free) {
    for (Operation *op = free; op;) {
      Point &first = first_[op->getBlock()];
      if (!first.op || op->isBeforeInBlock(first.op)) first = {op, free};
      Operation *parent = op->getParentOp();
      op = op->getBlock() != home_ && alwaysFrees(parent) ? parent : nullptr;
    }
  }

  // A gc.freemem that comes before `op`, if every path has one.
  FreeMemOp before(Operation *op) {
    for (; op; op = op->getParentOp()) {
      Block *block = op->getBlock();
      Point first = first_.lookup(block);
      if (first.op && first.op->isBeforeInBlock(op)) return first.free;
      if (FreeMemOp free = onEntry(block)) return free;
      if (block->getParent() == home_->getParent()) break;
    }
    return {};
  }

 private:
  struct Point {
    Operation *op = nullptr;  // The gc.freemem, or an operation around it.
    FreeMemOp free;
  };

  bool alwaysFrees(Operation *op) const {
    return runsOneRegionOnce(op) && llvm::all_of(op->getRegions(), [&](Region &region) {
             return !region.empty() && first_.contains(&region.front());
           });
  }

  // Searches backwards, within the region, for a path with no free on it.
  FreeMemOp onEntry(Block *start) {
    if (auto known = onEntry_.find(start); known != onEntry_.end()) return known->second;
    FreeMemOp found;
    DenseSet<Block *> seen = {start};
    for (SmallVector<Block *> pending = {start}; !pending.empty();) {
      Block *block = pending.pop_back_val();
      if (auto known = onEntry_.find(block); known != onEntry_.end()) {
        found = known->second;
        if (!found) return onEntry_[start] = {};
        continue;
      }
      if (block == home_ || block->isEntryBlock()) return onEntry_[start] = {};
      for (Block *predecessor : block->getPredecessors()) {
        if (FreeMemOp free = first_.lookup(predecessor).free) {
          found = free;
        } else if (seen.insert(predecessor).second) {
          pending.push_back(predecessor);
        }
      }
    }
    return onEntry_[start] = found;
  }

  Block *home_;
  DenseMap<Block *, Point> first_;
  DenseMap<Block *, FreeMemOp> onEntry_;
};

void checkUses(Operation *op, DenseMap<Value, Frees> &blocks) {
  auto interface = dyn_cast<MemoryEffectOpInterface>(op);
  if (!interface) return;
  SmallVector<MemoryEffects::EffectInstance> effects;
  interface.getEffects(effects);
  for (const MemoryEffects::EffectInstance &effect : effects) {
    if (!effect.getValue() || isa<MemoryEffects::Allocate>(effect.getEffect())) continue;
    auto frees = blocks.find(rootOf(effect.getValue()));
    FreeMemOp free = frees != blocks.end() ? frees->second.before(op) : FreeMemOp();
    if (!free) continue;
    InFlightDiagnostic warning =
        emitWarning(op->getLoc(), isa<FreeMemOp>(op) ? "this block is freed twice"
                                                     : "this block is used after it is freed");
    warning.attachNote(free.getLoc()) << "it is freed here";
    return;
  }
}

class CheckFrees : public PassWrapper<CheckFrees, OperationPass<>> {
 public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(CheckFrees)

  StringRef getArgument() const override { return "gc-check-frees"; }

  StringRef getDescription() const override {
    return "Warn of each certain use after gc.freemem, and each certain double free";
  }

  void runOnOperation() override {
    DenseMap<Value, Frees> blocks;
    getOperation()->walk([&](FreeMemOp free) {
      Value address = rootOf(free.getBlock());
      if (!isZero(address)) blocks.try_emplace(address, address).first->second.add(free);
    });
    if (!blocks.empty()) getOperation()->walk([&](Operation *op) { checkUses(op, blocks); });
    markAllAnalysesPreserved();
  }
};

}  // namespace

std::unique_ptr<Pass> createCheckFreesPass() { return std::make_unique<CheckFrees>(); }

}  // namespace tenure::gc
