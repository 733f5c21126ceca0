#include "transforms/analysis/endless_loops.h"

#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/LoopInfo.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/operations.h"

namespace tenure {
namespace {

using namespace llvm;

// A copy of the control-flow graph, with some edges left out.
struct Node {
  const BasicBlock *block = nullptr;
  SmallVector<Node *, 2> next;
};

struct NodeTraits {
  using NodeRef = Node *;
  using ChildIteratorType = Node **;
  // NOLINTBEGIN(readability-identifier-naming): LLVM's GraphTraits.
  static NodeRef getEntryNode(Node *root) { return root; }
  static ChildIteratorType child_begin(NodeRef node) { return node->next.begin(); }
  static ChildIteratorType child_end(NodeRef node) { return node->next.end(); }
  // NOLINTEND(readability-identifier-naming)
};

// C promises it unless the loop's condition is a constant, or the loop waits. C++ promises it of
// `for (;;)` too, and programs do not keep to that.
bool mustEnd(const BasicBlock &latch) {
  MDNode *loop = latch.getTerminator()->getMetadata(LLVMContext::MD_loop);
  return loop && findOptionMDForLoopID(loop, "llvm.loop.mustprogress") &&
         !latch.getParent()->mustProgress();
}

bool isSelfCall(const Instruction &instruction) {
  const auto *call = dyn_cast<CallBase>(&instruction);
  return call && call->getCalledFunction() == call->getFunction();
}

// LLVM has yet to infer the effects of the function that it is optimizing.
bool hindersOptimizer(const Instruction &instruction) {
  return isSafepoint(instruction) && !isOptionalPoll(instruction) && !isSelfCall(instruction) &&
         cast<CallBase>(instruction).getMemoryEffects() == MemoryEffects::unknown();
}

}  // namespace

bool isOptionalPoll(const Instruction &instruction) {
  return operationOf(instruction) == Operation::kSafepoint &&
         cast<CallBase>(instruction).hasFnAttr(kOptionalAttribute);
}

bool mayNeverReturn(const Cycle &cycle) {
  SmallVector<BasicBlock *> exits;
  cycle.getExitBlocks(exits);
  return all_of(exits,
                [](BasicBlock *exit) { return isa<UnreachableInst>(exit->getTerminator()); }) &&
         none_of(predecessors(cycle.getHeader()),
                 [&](BasicBlock *latch) { return cycle.contains(latch) && mustEnd(*latch); });
}

bool deservesOptionalPoll(const Cycle &cycle) {
  bool recurses = false;
  for (const BasicBlock *block : cycle.blocks()) {
    if (any_of(*block, hindersOptimizer)) return true;
    recurses |= any_of(*block, isSelfCall);
  }
  return mayNeverReturn(cycle) ||
         (recurses && any_of(instructions(cycle.getHeader()->getParent()), hindersOptimizer));
}

DenseSet<const BasicBlock *> findCyclesAvoiding(
    const Function &function, const SmallPtrSetImpl<const BasicBlock *> &avoided) {
  std::vector<Node> nodes(function.getMaxBlockNumber());
  Node root;
  for (const BasicBlock &block : function) {
    Node &node = *root.next.emplace_back(&nodes[block.getNumber()]);
    node.block = &block;
    if (avoided.contains(&block)) continue;
    for (const BasicBlock *next : successors(&block))
      node.next.push_back(&nodes[next->getNumber()]);
  }
  DenseSet<const BasicBlock *> found;
  for (auto component = scc_iterator<Node *, NodeTraits>::begin(&root); !component.isAtEnd();
       ++component) {
    if (!component.hasCycle()) continue;
    for (const Node *node : *component) found.insert(node->block);
  }
  return found;
}

}  // namespace tenure
