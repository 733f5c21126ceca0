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

}  // namespace

bool isOptionalPoll(const Instruction &instruction) {
  return operationOf(instruction) == Operation::kSafepoint &&
         cast<CallBase>(instruction).hasFnAttr(kOptionalAttribute);
}

bool mustEnd(const BasicBlock &latch) {
  MDNode *loop = latch.getTerminator()->getMetadata(LLVMContext::MD_loop);
  return loop && findOptionMDForLoopID(loop, "llvm.loop.mustprogress") &&
         !latch.getParent()->mustProgress();
}

bool neverReturns(const Cycle &cycle) {
  SmallVector<BasicBlock *> exits;
  cycle.getExitBlocks(exits);
  return all_of(exits,
                [](BasicBlock *exit) { return isa<UnreachableInst>(exit->getTerminator()); });
}

bool deservesOptionalPoll(const Cycle &cycle) {
  return neverReturns(cycle) || any_of(cycle.blocks(), [](const BasicBlock *block) {
           return any_of(*block, [](const Instruction &each) {
             return isSafepoint(each) && !isOptionalPoll(each);
           });
         });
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
