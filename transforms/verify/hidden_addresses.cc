// Finds addresses that are used after their object may have moved.
//
// An address goes stale where a value that carries it is live across a safepoint, and all that is
// computed from that value is stale too. It is an error to access memory through a stale address,
// to make a reference of one, or to hand any raw address to a call that may collect. Using one as a
// number is not, and in a module that uses words a number pins its object. A loop's back edge
// counts as a safepoint, since a poll may go there.

#include "llvm/ADT/DenseSet.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"
#include "transforms/analysis/raw_accesses.h"
#include "transforms/analysis/slot_pointers.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/operations.h"
#include "transforms/ir/traits.h"
#include "transforms/verify/checks.h"

namespace tenure {
namespace {

using namespace llvm;

class SafepointFinder {
 public:
  explicit SafepointFinder(const Function &function) {
    for (const BasicBlock &block : function) {
      const Instruction *last = nullptr;
      for (const Instruction &instruction : block) {
        if (last) lastBefore_[&instruction] = last;
        if (isSafepoint(instruction)) last = &instruction;
      }
    }
    SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> edges;
    FindFunctionBackedges(function, edges);
    backEdges_.insert_range(edges);
    for (const BasicBlock *latch : make_first_range(edges)) {
      if (isa<IndirectBrInst>(latch->getTerminator())) pollingBranches_.insert(latch);
    }
  }

  // A safepoint, or the branch of a back edge, on some path from the used value to `use`.
  const Instruction *between(const Use &use) const {
    const auto *definition = cast<Instruction>(use.get());
    const auto *user = cast<Instruction>(use.getUser());
    SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> edges;
    SmallPtrSet<const BasicBlock *, 16> seen;

    // Looks back from `point` through its block, and queues the edges into that.
    auto scan = [&](const Instruction *point) -> const Instruction * {
      const Instruction *last = lastBefore_.lookup(point);
      const BasicBlock *block = point->getParent();
      if (block == definition->getParent()) {
        return last && definition->comesBefore(last) ? last : nullptr;
      }
      if (!last) {
        for (const BasicBlock *from : predecessors(block)) edges.emplace_back(from, block);
      }
      return last;
    };

    if (const auto *phi = dyn_cast<PHINode>(user)) {
      edges.emplace_back(phi->getIncomingBlock(use), phi->getParent());
    } else if (const Instruction *found = scan(user)) {
      return found;
    }
    while (!edges.empty()) {
      auto edge = edges.pop_back_val();
      const Instruction *end = edge.first->getTerminator();
      if (backEdges_.contains(edge) || pollingBranches_.contains(edge.first) ||
          (end != definition && isSafepoint(*end)))
        return end;
      if (!seen.insert(edge.first).second) continue;
      if (const Instruction *found = scan(end)) return found;
    }
    return nullptr;
  }

 private:
  DenseMap<const Instruction *, const Instruction *> lastBefore_;  // In the same block.
  DenseSet<std::pair<const BasicBlock *, const BasicBlock *>> backEdges_;
  SmallPtrSet<const BasicBlock *, 4> pollingBranches_;  // These poll on all their edges.
};

class Checker {
 public:
  Checker(const Function &function, const AddressFlow &flow, const Description &collector,
          Reporter &reporter)
      : flow_(flow), collector_(collector), reporter_(reporter), safepoints_(function) {
    if (usesRawReferences(*function.getParent())) findRooted(function);
  }

  void run() {
    for (const auto &[value, address] : flow_.all()) {
      for (const Use &use : value->uses()) {
        if (!isRooted(address.source) && isUsedAsAddress(use)) check(use, address);
        if (isa<SubOperator>(use.getUser())) checkDifference(use, address);
      }
    }
  }

 private:
  bool isUsedAsAddress(const Use &use) const {
    const auto *user = cast<Instruction>(use.getUser());
    const auto *reveal = dyn_cast<CallBase>(user);
    if (makesReference(*user) ||
        (reveal && reveal->getCalledOperand()->getName() == "tenure_reveal")) {
      return !isKnownImmediate(*use, collector_, user->getDataLayout()) &&
             !(usesWords(*user->getModule()) && use->getType()->isIntOrIntVectorTy());
    }
    if (!use->getType()->isPtrOrPtrVectorTy()) return false;
    if (const auto *call = dyn_cast<IntrinsicInst>(user)) return call->mayReadOrWriteMemory();
    return isAccessedAddress(use) || isa<CallBase, ReturnInst>(user);
  }

  void check(const Use &use, const AddressFlow::Address &address) {
    const auto *user = cast<Instruction>(use.getUser());
    Reporter::Note origin = {address.source,
                             "the address is taken here; keep the reference, or pin the object"};
    if (const Instruction *safepoint = findSafepoint(use)) {
      reporter_.error(
          user, "the address of an object is used after the collector may have moved it",
          {{safepoint, isa<CallBase>(safepoint) ? "this call may collect"
                                                : "this loop may collect as it repeats"},
           origin});
    } else if (isSafepoint(*user) && !takesRawReferences(cast<CallBase>(*user))) {
      reporter_.error(user,
                      "the address of an object is passed to a call that may collect; pin the "
                      "object (in C, with TENURE_PIN), pass the reference to a function marked "
                      "\"tenure-native\", or mark the callee \"gc-leaf-function\"",
                      origin);
    }
  }

  // Protection takes care of the difference of two references plus offsets.
  void checkDifference(const Use &use, const AddressFlow::Address &address) {
    const Use &other = use.getUser()->getOperandUse(1 - use.getOperandNo());
    if (!flow_.contains(other) ||
        (isSumWithReference(use, flow_) && isSumWithReference(other, flow_)))
      return;
    const Instruction *safepoint = findSafepoint(use);
    if (!safepoint || findSafepoint(other)) return;
    reporter_.error(
        use.getUser(),
        "these two addresses are from before and after a possible move; take both here",
        {{safepoint, "this may collect"}, {address.source, "the earlier one is taken here"}});
  }

  // Searches back through the values that `use` is computed from. What one search has cleared, the
  // next does not look at again.
  const Instruction *findSafepoint(const Use &use) {
    SmallVector<const Use *> pending = {&use};
    SmallVector<const Value *> visited;
    while (!pending.empty()) {
      const Use *next = pending.pop_back_val();
      if (const Instruction *safepoint = safepoints_.between(*next)) {
        for (const Value *value : visited) fresh_.erase(value);
        return safepoint;
      }
      if (!fresh_.insert(next->get()).second) continue;
      visited.push_back(next->get());
      for (const Use &operand : cast<Instruction>(next->get())->operands()) {
        if (flow_.contains(operand) && flow_.carries(operand)) pending.push_back(&operand);
      }
    }
    return nullptr;
  }

  // With llvm.gcroot, a raw pointer that a root holds stays good, and managed functions root their
  // raw arguments themselves.
  void findRooted(const Function &function) {
    hasRawReferences_ = true;
    for (const Instruction &instruction : instructions(function)) {
      const auto *root = dyn_cast<IntrinsicInst>(&instruction);
      if (!root || root->getIntrinsicID() != Intrinsic::gcroot) continue;
      for (const Value *pointer : pointersInto(*root->getArgOperand(0))) {
        for (const User *user : pointer->users()) {
          const auto *store = dyn_cast<StoreInst>(user);
          if (store && flow_.contains(store->getValueOperand())) {
            rooted_.insert(flow_.all().lookup(store->getValueOperand()).source);
          }
        }
      }
    }
  }

  bool isRooted(const Instruction *source) const { return rooted_.contains(source); }

  bool takesRawReferences(const CallBase &call) const {
    return hasRawReferences_ && classify(call) == CallKind::kManaged;
  }

  const AddressFlow &flow_;
  const Description &collector_;
  Reporter &reporter_;
  SafepointFinder safepoints_;
  DenseSet<const Value *> fresh_;
  DenseSet<const Instruction *> rooted_;
  bool hasRawReferences_ = false;
};

}  // namespace

void checkScopedPins(Function &function, Reporter &reporter) {
  AddressFlow flow(function,
                   [](const Value &value) { return operationOf(value) == Operation::kPin; });
  for (const auto &[value, address] : flow.all()) {
    for (const User *user : value->users()) {
      if (!isa<ReturnInst>(user) || value->getType()->isIntOrIntVectorTy()) continue;
      reporter.error(user,
                     "this returns a pointer whose pin ends with the function; return the "
                     "reference, and pin it in the caller",
                     {{address.source, "the object is pinned here"}});
    }
  }
}

void checkHiddenAddresses(Function &function, const AddressFlow &flow, const Description &collector,
                          Reporter &reporter) {
  if (collector.moves && !flow.all().empty()) Checker(function, flow, collector, reporter).run();
}

}  // namespace tenure
