// Each function pays for what it inlines, from an allowance in proportion to its first size. That
// bounds the output, whatever cycles the calls form. A private function with one use is moved and
// not copied, so it is free, once. Always-inline calls share one allowance.
//
// Two more limits keep the time linear. MLIR rebuilds the location of each inlined operation, which
// is as long as its frames are deep. It also moves all that follows the call in its basic block.

#include "dialect/upstream/inlining_budget.h"

#include <map>
#include <vector>

#include "dialect/upstream/attribute_names.h"
#include "llvm/ADT/SCCIterator.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/Interfaces/CallInterfaces.h"

using namespace mlir;

namespace {

// A node of the graph of always-inline calls.
struct Caller {
  Operation *function = nullptr;
  std::vector<Caller *> callees;
};

}  // namespace

template <>
struct llvm::GraphTraits<Caller *> {
  using NodeRef = Caller *;
  using ChildIteratorType = std::vector<Caller *>::iterator;

  static NodeRef getEntryNode(Caller *root) { return root; }
  static auto child_begin(Caller *node) { return node->callees.begin(); }  // NOLINT(*-naming)
  static auto child_end(Caller *node) { return node->callees.end(); }      // NOLINT(*-naming)
};

namespace tenure::gc {
namespace {

constexpr uint64_t kMovedSizeFactor = 10;  // A function that is moved may be this much larger.
constexpr uint64_t kFreeCallees = 2;       // The smallest caller can pay for this many.
constexpr int64_t kFreeMoves = 4'000'000;  // Enough for a basic block of 2,000 calls.
constexpr int64_t kMovesPerOperation = 64;
constexpr unsigned kMaxDepth = 16;
constexpr unsigned kMaxAlwaysInlineDepth = 128;

bool isAlwaysInline(Operation *callOrCallee) {
  return callOrCallee->hasAttr("always_inline") || isMarked(callOrCallee, {"alwaysinline"});
}

void findUsedOnce(Operation *table, llvm::DenseSet<Operation *> &found) {
  std::optional<SymbolTable::UseRange> uses = SymbolTable::getSymbolUses(&table->getRegion(0));
  if (!uses) return;
  llvm::DenseMap<StringAttr, unsigned> counts;
  for (const SymbolTable::SymbolUse &use : *uses) ++counts[use.getSymbolRef().getRootReference()];
  for (auto symbol : table->getRegion(0).getOps<SymbolOpInterface>()) {
    if (symbol.isPrivate() && counts.lookup(symbol.getNameAttr()) == 1) found.insert(symbol);
  }
}

// No amount of inlining removes a cycle of always-inline calls.
llvm::DenseSet<Operation *> findEndless(Operation *module) {
  std::map<Operation *, Caller> callers;
  Caller root;
  SymbolTableCollection symbols;
  module->walk([&](CallOpInterface call) {
    Operation *callee = call.resolveCallableInTable(&symbols);
    Operation *function = call->getParentOfType<CallableOpInterface>();
    if (!callee || !function || !(isAlwaysInline(call) || isAlwaysInline(callee))) return;
    Caller &caller = callers[function];
    caller.function = function;
    caller.callees.push_back(&callers[callee]);
    root.callees.push_back(&caller);
  });
  llvm::DenseSet<Operation *> endless;
  for (auto group = llvm::scc_begin(&root); !group.isAtEnd(); ++group) {
    if (!group.hasCycle()) continue;
    for (Caller *member : *group) endless.insert(member->function);
  }
  return endless;
}

}  // namespace

uint64_t countOperations(Region &body, uint64_t limit) {
  uint64_t count = 0;
  body.walk<WalkOrder::PreOrder>([&](Operation *) {
    return ++count > limit ? WalkResult::interrupt() : WalkResult::advance();
  });
  return count;
}

InliningBudget::InliningBudget(Operation *module, const InliningLimits &limits)
    : limits_(limits), endless_(findEndless(module)), alwaysInlineLeft_(limits.alwaysInlineGrowth) {
  module->walk([&](Operation *op) {
    if (op->hasTrait<OpTrait::SymbolTable>()) findUsedOnce(op, usedOnce_);
    auto callable = dyn_cast<CallableOpInterface>(op);
    if (Region *body = callable ? callable.getCallableRegion() : nullptr) {
      uint64_t size = countOperations(*body, UINT64_MAX);
      accounts_[body] = {.left = limits.growthFactor * size + kFreeCallees * limits.calleeSize,
                         .movesLeft = kFreeMoves + kMovesPerOperation * static_cast<int64_t>(size)};
    }
  });
}

bool InliningBudget::allowsAlwaysInline(Operation *call, Region &callee) {
  if (warnedOf_.contains(&callee)) return false;
  bool isTooDeep = accounts_.lookup(&callee).depth >= kMaxAlwaysInlineDepth;
  allowed_.purse = &alwaysInlineLeft_;
  allowed_.size = countOperations(callee, alwaysInlineLeft_);
  if (!isTooDeep && allowed_.size <= alwaysInlineLeft_) return true;
  warnedOf_.insert(&callee);
  InFlightDiagnostic warning =
      emitWarning(call->getLoc(), "this always-inline call is left to LLVM: ");
  if (isTooDeep) {
    warning << "such calls nest more than " << kMaxAlwaysInlineDepth << " deep";
  } else {
    warning << "such calls would add more than " << limits_.alwaysInlineGrowth
            << " operations; to allow more, raise the option 'max-always-inline-growth'";
  }
  return false;
}

bool InliningBudget::allows(Operation *call, Region &caller, Region &callee) {
  allowed_ = {call, &caller, &callee, nullptr, 0};
  Account &account = accounts_[&caller];
  Operation *function = callee.getParentOp();
  if ((isAlwaysInline(call) || isAlwaysInline(function)) && !endless_.contains(function)) {
    return allowsAlwaysInline(call, callee);
  }
  if (account.movesLeft <= 0 || accounts_.lookup(&callee).depth >= kMaxDepth) return false;
  uint64_t limit = kMovedSizeFactor * limits_.calleeSize;
  if (!usedOnce_.contains(function)) {
    allowed_.purse = &account.left;
    limit = std::min(limits_.calleeSize, account.left);
  }
  allowed_.size = countOperations(callee, limit);
  return allowed_.size <= limit;
}

void InliningBudget::spend() {
  if (allowed_.purse) *allowed_.purse -= allowed_.size;
  usedOnce_.erase(allowed_.callee->getParentOp());
  Account &account = accounts_[allowed_.caller];
  account.depth = std::max(account.depth, accounts_.lookup(allowed_.callee).depth + 1);
  // By now they are in a basic block of their own, after the call's.
  if (Block *rest = allowed_.call->getBlock()->getNextNode()) {
    account.movesLeft -= static_cast<int64_t>(rest->getOperations().size());
  }
}

}  // namespace tenure::gc
