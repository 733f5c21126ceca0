#include "transforms/analysis/stale_addresses.h"

#include "llvm/Analysis/CFG.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"
#include "transforms/analysis/raw_accesses.h"
#include "transforms/ir/managed_ir.h"

namespace tenure {

using namespace llvm;

bool isUsedAsAddress(const Use &use, const Description &collector) {
  const auto *user = cast<Instruction>(use.getUser());
  const auto *reveal = dyn_cast<CallBase>(user);
  if (makesReference(*user) ||
      (reveal && reveal->getCalledOperand()->getName() == "tenure_reveal")) {
    return !isKnownImmediate(*use, collector, user->getDataLayout());
  }
  if (!use->getType()->isPtrOrPtrVectorTy()) return false;
  if (const auto *call = dyn_cast<IntrinsicInst>(user)) return call->mayReadOrWriteMemory();
  return isAccessedAddress(use) || isa<CallBase, ReturnInst>(user);
}

StaleAddresses::StaleAddresses(const Function &function, const AddressFlow &flow) : flow_(flow) {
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

// On some path from the used value to `use`.
const Instruction *StaleAddresses::between(const Use &use) const {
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

// Searches back through the values that `use` is computed from. What one search has cleared, the
// next does not look at again.
const Instruction *StaleAddresses::findSafepoint(const Use &use) {
  SmallVector<const Use *> pending = {&use};
  SmallVector<const Value *> visited;
  while (!pending.empty()) {
    const Use *next = pending.pop_back_val();
    if (const Instruction *safepoint = between(*next)) {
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

// Protection takes care of the difference of two references plus offsets.
const Instruction *StaleAddresses::findInDifference(const Use &use) {
  if (!isa<SubOperator>(use.getUser())) return nullptr;
  const Use &other = use.getUser()->getOperandUse(1 - use.getOperandNo());
  if (!flow_.contains(other) ||
      (isSumWithReference(use, flow_) && isSumWithReference(other, flow_)))
    return nullptr;
  const Instruction *safepoint = findSafepoint(use);
  return safepoint && !findSafepoint(other) ? safepoint : nullptr;
}

}  // namespace tenure
