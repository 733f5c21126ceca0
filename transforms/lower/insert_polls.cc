// Adds polls, so that a thread which runs for long meets one often.
//
// Only a cycle can run for long: a loop, or recursion. So a poll goes on each back edge, and before
// a function's second possibly recursive call, unless the thread has already passed something
// that stops it: in that iteration, or in that invocation. Recursion needs none either if every
// invocation does so before it returns, and a call of such a function is itself a stop. A short
// inner loop gets none, and a counted one gets one for each strip of iterations. A recursion's poll
// is not at the entry, so its base case has none. A long copy is a loop too, and long_copies.cc has
// its rules.
//
// The verifier takes just those points for safepoints, so no address is live across a new poll. It
// cannot follow the references of llvm.gcroot, whose modules get no polls.
//
// Most polls are added after the optimizer, which they would hinder. But it may have kept in
// registers what a trace function reads: a stack's depth, or a reference that is hidden in an
// integer. So these polls are deferrable: while the program has trace functions, they do not stop
// the thread. It must then come to another, and so some are added before the optimizer:
// - all those of a module that hides or reveals references itself;
// - in any module, one in each cycle that can wait for another thread. That takes a volatile or
//   atomic read, so a function with one polls on entry, and in each loop around it;
// - one in each other loop that may never end, as an interpreter's may not, if it costs the
//   optimizer little there, and one before each guaranteed tail call. These are optional: one stays
//   only if its cycle turns out to need it.

#include "transforms/insert_polls.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/CycleInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "transforms/analysis/addresses.h"
#include "transforms/analysis/call_graph.h"
#include "transforms/analysis/endless_loops.h"
#include "transforms/analysis/waiting.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/operations.h"
#include "transforms/ir/runtime_calls.h"
#include "transforms/lower/long_copies.h"
#include "transforms/lower/strip_mining.h"

namespace tenure {
namespace {

using namespace llvm;

enum class Stage { kInput, kOptimized };
enum class Poll { kOrdinary, kDeferrable, kOptional };

// What the functions that have their polls are known to do.
struct Callees {
  // Each call of one stops the thread, at a poll that is not deferrable or at its like.
  SmallPtrSet<const Function *, 32> stopping;
  // Those with no cycle and no safepoint, and how many instructions a call runs at most.
  DenseMap<const Function *, size_t> brief;
};

// A loop may call functions of this many instructions, and still be an inner one.
constexpr size_t kMaxBriefLength = 256;

// Its callers have no stack table.
bool isCalledAsLeaf(const Function &function) {
  return function.hasFnAttribute(kLeafAttribute) || any_of(function.uses(), [](const Use &use) {
           const auto *call = dyn_cast<CallBase>(use.getUser());
           return call && call->isCallee(&use) && classify(*call) == CallKind::kLeaf;
         });
}

void pollBefore(Instruction &position, Poll kind = Poll::kOrdinary) {
  IRBuilder<> builder(&position);
  CallInst *poll = builder.CreateCall(
      position.getModule()->getOrInsertFunction(kSafepointFunction, builder.getVoidTy()));
  if (kind == Poll::kOrdinary) return;
  if (kind == Poll::kOptional) makeFreeToInline(*poll);
  poll->addFnAttr(Attribute::get(
      poll->getContext(), kind == Poll::kOptional ? kOptionalAttribute : kDeferrableAttribute));
}

void makeOrdinary(CallBase &poll) { poll.setAttributes({}); }

using Edges = MapVector<BasicBlock *, SmallSetVector<BasicBlock *, 2>>;  // Latches, by header.

Edges backEdgesOf(Function &function) {
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> edges;
  FindFunctionBackedges(function, edges);
  Edges latches;
  for (auto [latch, header] : edges) {
    latches[const_cast<BasicBlock *>(header)].insert(const_cast<BasicBlock *>(latch));
  }
  return latches;
}

// The edge of an indirectbr cannot be split, so its poll is on all its edges.
void pollEdges(const Edges &edges, Poll kind) {
  SmallPtrSet<BasicBlock *, 4> polledBranches;
  for (const auto &[header, latches] : edges) {
    SmallVector<BasicBlock *> splittable;
    for (BasicBlock *latch : latches) {
      if (!isa<IndirectBrInst>(latch->getTerminator())) {
        splittable.push_back(latch);
      } else if (polledBranches.insert(latch).second) {
        pollBefore(*latch->getTerminator(), kind);
      }
    }
    if (splittable.empty()) continue;
    MDNode *hints = splittable.front()->getTerminator()->getMetadata(LLVMContext::MD_loop);
    Instruction *backEdge = SplitBlockPredecessors(header, splittable, ".poll")->getTerminator();
    backEdge->setMetadata(LLVMContext::MD_loop, hints);
    pollBefore(*backEdge, kind);
  }
}

// Takes out of `edges` those whose innermost cycle is `wanted`, and gives them.
Edges takeEdges(Edges &edges, const CycleInfo &cycles, function_ref<bool(const Cycle &)> wanted) {
  Edges taken;
  DenseMap<const Cycle *, bool> answers = {{nullptr, false}};
  for (auto &[header, latches] : edges) {
    latches.remove_if([&, header = header](BasicBlock *latch) {
      Cycle *cycle = cycles.getSmallestCommonCycle(cycles.getCycle(header), cycles.getCycle(latch));
      auto [answer, isNew] = answers.try_emplace(cycle);
      if (isNew) answer->second = wanted(*cycle);
      return answer->second && taken[header].insert(latch);
    });
  }
  return taken;
}

void pollWhereItMayNotEnd(Function &function, const Waiting &waiting) {
  SmallVector<Instruction *> reads = collect<Instruction>(
      function, [&](const Instruction &each) { return waiting.mayWait(each); });
  if (!reads.empty()) pollBefore(*function.front().getFirstNonPHIOrDbgOrAlloca());
  for (CallBase *call : collect<CallBase>(function, isGuaranteedTailCall)) {
    if (isSafepoint(*call)) pollBefore(*call, Poll::kOptional);
  }
  Edges edges = backEdgesOf(function);
  if (edges.empty()) return;
  CycleInfo cycles;
  cycles.compute(function);
  SmallPtrSet<const Cycle *, 8> around;
  for (Instruction *read : reads) {
    Cycle *cycle = cycles.getCycle(read->getParent());
    while (cycle && around.insert(cycle).second) cycle = cycle->getParentCycle();
  }
  Edges waits =
      takeEdges(edges, cycles, [&](const Cycle &cycle) { return around.contains(&cycle); });
  Edges endless = takeEdges(edges, cycles, deservesOptionalPoll);
  pollEdges(waits, Poll::kOrdinary);
  pollEdges(endless, Poll::kOptional);
}

class PollInserter {
 public:
  PollInserter(Function &function, const Description &collector, const Components &components,
               Callees &callees, Stage stage)
      : function_(function),
        collector_(collector),
        components_(components),
        callees_(callees),
        stage_(stage) {}

  // Adds what its callers may rely on, once it has its polls.
  void summarize() {
    if (stopsBeforeEachReturn(true)) callees_.stopping.insert(&function_);
    if (!backEdgesOf(function_).empty()) return;
    size_t length = 0;
    for (const Instruction &instruction : instructions(function_)) {
      length += lengthOf(instruction);
      if (length > kMaxBriefLength) return;
    }
    callees_.brief[&function_] = length;
  }

  void run(const TargetLibraryInfoImpl &library) {
    // A longjmp closes a cycle that has no edge.
    for (CallBase *call : collect<CallBase>(function_, isSetjmp)) pollBefore(*pointAfter(*call));
    dominators_.recalculate(function_);
    pollRecursion();
    if (settleOptionalPolls()) pollRecursion();  // It adds none, and finds the new stops.
    findBackEdges();
    if (latches_.empty()) return;
    SmallVector<CountedLoop> counted = takeInnerLoops(library);
    Edges endless = takeEndlessLoops();
    pollEdges(endless, Poll::kOrdinary);
    pollEdges(latches_, usualKind());
    // Last, since a loop's exit may be the back edge of the loop around it.
    for (const CountedLoop &loop : counted) pollBefore(stripMine(loop), usualKind());
  }

 private:
  // A heap that is not Tenure's has no trace functions.
  Poll usualKind() const {
    bool isUnseen = stage_ == Stage::kOptimized && !function_.hasOptNone();
    return isUnseen && !collector_.bringsOwnHeap() ? Poll::kDeferrable : Poll::kOrdinary;
  }

  Poll kindBefore(const CallBase &call) const {
    return components_.isOpaque(call) ? Poll::kOrdinary : usualKind();
  }

  // The optimizer may delete any call but a poll. A heap that is not Tenure's may allocate for ever
  // without the world's lock.
  bool stopsThread(const CallBase &call) const {
    std::optional<Operation> operation = operationOf(call);
    if (isOptionalPoll(call)) return false;
    if (stage_ == Stage::kInput) return operation == Operation::kSafepoint;
    if (operation == Operation::kAlloc) return !collector_.bringsOwnHeap();
    CallKind kind = classify(call);
    return operation == Operation::kSafepoint || kind == CallKind::kNative ||
           (kind == CallKind::kManaged && callees_.stopping.contains(certainCallee(call)));
  }

  // Over kMaxBriefLength, if that is not known.
  size_t lengthOf(const Instruction &instruction) const {
    if (!isSafepoint(instruction)) return 1;
    const auto &call = cast<CallBase>(instruction);
    const Function *callee = classify(call) == CallKind::kManaged ? certainCallee(call) : nullptr;
    return 1 + callees_.brief.lookup_or(callee, kMaxBriefLength);
  }

  bool mayRecurse(const CallBase &call) const {
    return !operationOf(call) && classify(call) == CallKind::kManaged &&
           components_.mayRecurse(call) && !stopsThread(call);
  }

  // An exception or a longjmp is no return: what catches it has a poll of its own.
  bool stopsBeforeEachReturn(bool needsOrdinary = false) const {
    SmallVector<BasicBlock *> pending = {&function_.front()};
    SmallPtrSet<BasicBlock *, 16> seen;
    while (!pending.empty()) {
      BasicBlock *block = pending.pop_back_val();
      if (!seen.insert(block).second || any_of(*block, [&](const Instruction &instruction) {
            const auto *call = dyn_cast<CallBase>(&instruction);
            return call && stopsThread(*call) &&
                   !(needsOrdinary && call->hasFnAttr(kDeferrableAttribute));
          })) {
        continue;
      }
      if (isa<ReturnInst, ResumeInst>(block->getTerminator())) return false;
      append_range(pending, successors(block));
    }
    return true;
  }

  // The blocks after which the function may still return.
  SmallSetVector<const BasicBlock *, 16> findReturning() const {
    SmallSetVector<const BasicBlock *, 16> blocks;
    for (const BasicBlock &block : function_) {
      if (isa<InvokeInst, ResumeInst, ReturnInst>(block.getTerminator())) blocks.insert(&block);
    }
    for (size_t next = 0; next < blocks.size(); ++next)
      blocks.insert_range(predecessors(blocks[next]));
    return blocks;
  }

  // Calls that have yet to return are bounded by the stack. So a recursion runs for long only if an
  // invocation makes a second call and returns, or a tail call, which counts as a return.
  void pollRecursion() {
    bool stopsLater = stopsBeforeEachReturn();
    SmallSetVector<const BasicBlock *, 16> returning = findReturning();
    DenseMap<const BasicBlock *, bool> hasCalledBy;
    for (BasicBlock *block : ReversePostOrderTraversal(&function_)) {
      const DomTreeNode *above = dominators_[block]->getIDom();
      const BasicBlock *stop = above ? lastStops_[above->getBlock()] : nullptr;
      // A loop's latch has not been seen.
      bool hasCalled = any_of(predecessors(block),
                              [&](BasicBlock *from) { return hasCalledBy.lookup_or(from, true); });
      CallBase *optional = nullptr;
      for (Instruction &instruction : *block) {
        auto *call = dyn_cast<CallBase>(&instruction);
        if (!call) continue;
        if (isOptionalPoll(*call)) optional = call;
        bool recurses = !stop && !stopsLater && returning.contains(block) && mayRecurse(*call);
        // Before the optimizer, any call may yet become a tail call, and that a loop.
        bool needsPoll =
            recurses && (hasCalled || stage_ == Stage::kInput || isGuaranteedTailCall(*call));
        if (needsPoll && optional) makeOrdinary(*optional);
        if (needsPoll && !optional) pollBefore(*call, kindBefore(*call));
        if (needsPoll || stopsThread(*call)) stop = block;
        hasCalled |= recurses;
      }
      lastStops_[block] = stop;
      hasCalledBy[block] = hasCalled && !stop;
    }
  }

  // A block that lies between a header and its latch in the dominator tree is on each such cycle.
  void findBackEdges() {
    latches_ = backEdgesOf(function_);
    for (auto &[header, latches] : latches_) {
      latches.remove_if([&, header = header](BasicBlock *latch) {
        const BasicBlock *stop = lastStops_[latch];
        return stop && dominators_.dominates(header, stop);
      });
    }
    latches_.remove_if([](const auto &entry) { return entry.second.empty(); });
  }

  // An optional poll stays if the thread can come round to it without being sure to stop. Returns
  // whether any does.
  bool settleOptionalPolls() {
    SmallVector<CallBase *> polls = collect<CallBase>(function_, isOptionalPoll);
    if (polls.empty()) return false;
    SmallPtrSet<const BasicBlock *, 16> stops;
    for (CallBase *call : collect<CallBase>(function_)) {
      if (stopsThread(*call) && !call->hasFnAttr(kDeferrableAttribute))
        stops.insert(call->getParent());
    }
    DenseSet<const BasicBlock *> inCycles = findCyclesAvoiding(function_, stops);
    CycleInfo cycles;
    cycles.compute(function_);
    DenseMap<const Cycle *, const CallBase *> kept;
    for (CallBase *poll : polls) {
      bool stays = inCycles.contains(poll->getParent());
      if (stays) {
        // Unrolling leaves several in a row.
        const Cycle *cycle = cycles.getCycle(poll->getParent());
        const CallBase *&earlier = kept[cycle];
        stays = !earlier || !cycle->isReducible() || !dominators_.dominates(earlier, poll);
        if (stays) earlier = poll;
      }
      stays ? makeOrdinary(*poll) : static_cast<void>(poll->eraseFromParent());
    }
    return !kept.empty();
  }

  // A poll that is deferred there would be so for good. With no exit, the optimizer has nowhere to
  // put off a store to.
  Edges takeEndlessLoops() {
    CycleInfo cycles;
    cycles.compute(function_);
    return takeEdges(latches_, cycles, [](const Cycle &cycle) {
      SmallVector<BasicBlock *> exits;
      cycle.getExitBlocks(exits);
      return exits.empty();
    });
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
  bool isInner(const Loop &loop) const {
    return loop.isInnermost() && all_of(loop.blocks(), [&](const BasicBlock *block) {
             return all_of(*block, [&](const Instruction &each) {
               return lengthOf(each) <= kMaxBriefLength;
             });
           });
  }

  Function &function_;
  const Description &collector_;
  const Components &components_;
  Callees &callees_;
  Stage stage_;
  DominatorTree dominators_;
  // The nearest block that dominates this one, or is it, and that stops the thread.
  DenseMap<const BasicBlock *, const BasicBlock *> lastStops_;
  Edges latches_;
};

bool needsPolls(const Module &module, const Description &collector) {
  return collector.stopsAtSafepoints() && !usesRawReferences(module);
}

void insertPolls(Module &module, const Description &collector, Stage stage) {
  Components components(module);
  TargetLibraryInfoImpl library(module.getTargetTriple());
  Callees callees;
  for (Function *function : components.calleesFirst()) {
    if (!collectorOf(*function) || isCalledAsLeaf(*function)) continue;
    PollInserter inserter(*function, collector, components, callees, stage);
    inserter.run(library);
    if (stage == Stage::kInput) continue;
    if (collector.services.longCopies) pollInLongCopies(*function);
    if (!function->hasOptNone()) inserter.summarize();
  }
}

}  // namespace

void InsertEarlyPollsPass::transform(Module &module, const Description &collector) {
  if (!needsPolls(module, collector)) return;
  if (hidesReferences(module)) {
    insertPolls(module, collector, Stage::kInput);
  } else if (!collector.bringsOwnHeap()) {
    Waiting waiting(module);
    for (Function *function : managedFunctions(module)) {
      if (!isCalledAsLeaf(*function)) pollWhereItMayNotEnd(*function, waiting);
    }
  }
}

void InsertPollsPass::transform(Module &module, const Description &collector) {
  if (needsPolls(module, collector)) insertPolls(module, collector, Stage::kOptimized);
}

}  // namespace tenure
