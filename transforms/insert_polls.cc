// Adds polls, so that a thread which runs for long meets one often.
//
// Only a cycle can run for long: a loop, or recursion. So a poll goes on each back edge, and before
// each call that may come round to its caller again, unless the thread has already passed something
// that stops it: in that iteration, or in that invocation. Recursion needs none either if every
// invocation does so before it returns. A short inner loop gets none, and a counted one gets one
// for each strip of iterations.
//
// The verifier takes just those places for safepoints, so no address is live across a new poll. It
// cannot follow a reference that is hidden in an integer, and the optimizer may put a back edge
// between loading one and revealing it. So a module with those gets its polls first, where its
// author expects them. Nor does it follow those of llvm.gcroot, whose modules get none.

#include "transforms/insert_polls.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "transforms/strip_mining.h"
#include "transforms/support/addresses.h"
#include "transforms/support/managed_ir.h"
#include "transforms/support/operations.h"

namespace tenure {
namespace {

using namespace llvm;

constexpr StringLiteral kPolledFlag = "tenure.polled";

enum class Stage { kInput, kOptimized };

// A function's number is that of its strongly connected component.
using Components = DenseMap<const Function *, size_t>;

Components findComponents(Module &module) {
  CallGraph graph(module);
  Components components;
  size_t number = 0;
  for (auto component = scc_begin(&graph); !component.isAtEnd(); ++component, ++number) {
    for (const CallGraphNode *node : *component) components[node->getFunction()] = number;
  }
  return components;
}

// Its callers have no stack table.
bool isCalledAsLeaf(const Function &function) {
  return function.hasFnAttribute(kLeafAttribute) || any_of(function.uses(), [](const Use &use) {
           const auto *call = dyn_cast<CallBase>(use.getUser());
           return call && call->isCallee(&use) && classify(*call) == CallKind::kLeaf;
         });
}

void pollBefore(Instruction &position) {
  IRBuilder<> builder(&position);
  builder.CreateCall(
      position.getModule()->getOrInsertFunction(kSafepointFunction, builder.getVoidTy()));
}

class PollInserter {
 public:
  PollInserter(Function &function, const Description &collector, const Components &components,
               Stage stage)
      : function_(function),
        collector_(collector),
        components_(components),
        stage_(stage),
        dominators_(function) {}

  void run(const TargetLibraryInfoImpl &library) {
    pollRecursion();
    findBackEdges();
    if (latches_.empty()) return;
    SmallVector<CountedLoop> counted = takeInnerLoops(library);
    for (auto &[header, latches] : latches_) pollEdges(header, latches.getArrayRef());
    // Last, since a loop's exit may be the back edge of the loop around it.
    for (const CountedLoop &loop : counted) pollBefore(stripMine(loop));
  }

 private:
  // The optimizer may delete any call but a poll. A heap that is not Tenure's may allocate for ever
  // without the world's lock.
  bool stopsThread(const CallBase &call) const {
    std::optional<Operation> operation = operationOf(call);
    if (stage_ == Stage::kInput) return operation == Operation::kSafepoint;
    if (operation == Operation::kAlloc) return !collector_.bringsOwnHeap();
    return operation == Operation::kSafepoint || classify(call) == CallKind::kNative;
  }

  bool mayRecurse(const CallBase &call) const {
    if (operationOf(call) || classify(call) != CallKind::kManaged) return false;
    const Function *callee = call.getCalledFunction();
    return !callee || callee->isDeclarationForLinker() || callee->isInterposable() ||
           components_.lookup(callee) == components_.lookup(&function_);
  }

  bool stopsBeforeEachReturn() const {
    SmallVector<BasicBlock *> pending = {&function_.front()};
    SmallPtrSet<BasicBlock *, 16> seen;
    while (!pending.empty()) {
      BasicBlock *block = pending.pop_back_val();
      if (!seen.insert(block).second || any_of(*block, [&](const Instruction &instruction) {
            const auto *call = dyn_cast<CallBase>(&instruction);
            return call && stopsThread(*call);
          })) {
        continue;
      }
      if (succ_empty(block)) return false;
      append_range(pending, successors(block));
    }
    return true;
  }

  // Calls that have yet to return are bounded by the stack, and a tail call counts as a return.
  void pollRecursion() {
    bool stopsLater = stopsBeforeEachReturn();
    for (const DomTreeNode *node : depth_first(dominators_.getRootNode())) {
      BasicBlock *block = node->getBlock();
      const BasicBlock *stop = node->getIDom() ? lastStops_[node->getIDom()->getBlock()] : nullptr;
      for (Instruction &instruction : *block) {
        auto *call = dyn_cast<CallBase>(&instruction);
        if (!call) continue;
        bool needsPoll = !stop && !stopsLater && mayRecurse(*call);
        if (needsPoll) pollBefore(*call);
        if (needsPoll || stopsThread(*call)) stop = block;
      }
      lastStops_[block] = stop;
    }
  }

  // A block that lies between a header and its latch in the dominator tree is on each such cycle.
  void findBackEdges() {
    SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> edges;
    FindFunctionBackedges(function_, edges);
    for (auto [latch, header] : edges) {
      const BasicBlock *stop = lastStops_[latch];
      if (stop && dominators_.dominates(header, stop)) continue;
      latches_[const_cast<BasicBlock *>(header)].insert(const_cast<BasicBlock *>(latch));
    }
  }

  // Takes out the back edges of short and of counted loops, and gives the latter.
  SmallVector<CountedLoop> takeInnerLoops(const TargetLibraryInfoImpl &library) {
    if (stage_ == Stage::kInput || function_.hasOptNone()) return {};
    LoopInfo loops(dominators_);
    TargetLibraryInfo calls(library);
    AssumptionCache assumptions(function_);
    ScalarEvolution evolution(function_, calls, assumptions, dominators_, loops);
    SmallVector<CountedLoop> counted;
    for (Loop *loop : loops.getLoopsInPreorder()) {
      auto latches = latches_.find(loop->getHeader());
      if (latches == latches_.end() || !isInner(*loop)) continue;
      unsigned most = evolution.getSmallConstantMaxTripCount(loop);
      if (most == 0 || most > kStripLength) {
        std::optional<CountedLoop> found = asCountedLoop(*loop, evolution);
        if (!found) continue;
        counted.push_back(*found);
      }
      // An irreducible cycle may share the header.
      latches->second.remove_if([&](BasicBlock *latch) { return loop->contains(latch); });
    }
    return counted;
  }

  // A callee's own short loops would multiply with this one's.
  static bool isInner(const Loop &loop) {
    return loop.isInnermost() && none_of(loop.blocks(), [](const BasicBlock *block) {
             return any_of(*block, isSafepoint);
           });
  }

  // The edge of an indirectbr cannot be split, so its poll is on all its edges.
  void pollEdges(BasicBlock *header, ArrayRef<BasicBlock *> latches) {
    SmallVector<BasicBlock *> splittable;
    for (BasicBlock *latch : latches) {
      if (!isa<IndirectBrInst>(latch->getTerminator())) {
        splittable.push_back(latch);
      } else if (polledBranches_.insert(latch).second) {
        pollBefore(*latch->getTerminator());
      }
    }
    if (splittable.empty()) return;
    pollBefore(*SplitBlockPredecessors(header, splittable, ".poll")->getTerminator());
  }

  Function &function_;
  const Description &collector_;
  const Components &components_;
  Stage stage_;
  DominatorTree dominators_;
  // The nearest block that dominates this one, or is it, and that stops the thread.
  DenseMap<const BasicBlock *, const BasicBlock *> lastStops_;
  MapVector<BasicBlock *, SmallSetVector<BasicBlock *, 2>> latches_;  // By their headers.
  SmallPtrSet<BasicBlock *, 4> polledBranches_;
};

void insertPolls(Module &module, const Description &collector, Stage stage) {
  if (collector.isConservative || usesRawReferences(module) || module.getModuleFlag(kPolledFlag))
    return;
  Components components = findComponents(module);
  TargetLibraryInfoImpl library(module.getTargetTriple());
  for (Function *function : managedFunctions(module)) {
    if (!isCalledAsLeaf(*function))
      PollInserter(*function, collector, components, stage).run(library);
  }
}

}  // namespace

void InsertEarlyPollsPass::transform(Module &module, const Description &collector) {
  if (none_of(std::array{"tenure_barrier", "tenure_hide", "tenure_reveal"},
              [&](StringRef name) { return module.getFunction(name); })) {
    return;
  }
  insertPolls(module, collector, Stage::kInput);
  module.setModuleFlag(Module::Max, kPolledFlag, 1);
}

void InsertPollsPass::transform(Module &module, const Description &collector) {
  insertPolls(module, collector, Stage::kOptimized);
}

}  // namespace tenure
