// Adds polls, so that a thread which runs for long meets one often.
//
// Only a cycle can run for long: a loop, or recursion. So a poll goes on each back edge, and before
// each call that may come round to its caller again, unless the thread has already passed something
// that stops it: in that iteration, or in that invocation. Recursion needs none either if every
// invocation does so before it returns. A short inner loop gets none, and a counted one gets one
// for each strip of iterations. A recursion's poll is not at the entry, so its base case has none.
// A long copy is a loop too, and long_copies.cc has its rules.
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
#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/CycleInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "transforms/analysis/addresses.h"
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

constexpr StringLiteral kPolledFlag = "tenure.polled";

enum class Stage { kInput, kOptimized };
enum class Poll { kOrdinary, kDeferrable, kOptional };

// The strongly connected components of the module's call graph.
class Components {
 public:
  explicit Components(Module &module) {
    CallGraph graph(module);
    for (auto component = scc_begin(&graph); !component.isAtEnd(); ++component) {
      for (const CallGraphNode *node : *component) numbers_[node->getFunction()] = isOpaque_.size();
      isOpaque_.push_back(false);
      isOpaque_.back() = any_of(*component, [&](const CallGraphNode *node) {
        return node->getFunction() &&
               any_of(instructions(node->getFunction()), [&](const Instruction &each) {
                 return isSafepoint(each) && isOpaque(cast<CallBase>(each));
               });
      });
    }
  }

  bool areOne(const Function &one, const Function &other) const {
    return numbers_.lookup(&one) == numbers_.lookup(&other);
  }

  // Whether the call may lead to a safepoint that the optimizer cannot see into, such as an
  // allocation. It has then left everything in memory for the call.
  bool isOpaque(const CallBase &call) const {
    const Function *callee = call.getCalledFunction();
    if (!callee || callee->isDeclaration()) return true;
    auto number = numbers_.find(callee);
    return number != numbers_.end() && isOpaque_[number->second];
  }

 private:
  DenseMap<const Function *, size_t> numbers_;
  std::vector<bool> isOpaque_;
};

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
               Stage stage)
      : function_(function), collector_(collector), components_(components), stage_(stage) {}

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
    return operation == Operation::kSafepoint || classify(call) == CallKind::kNative;
  }

  bool mayRecurse(const CallBase &call) const {
    if (operationOf(call) || classify(call) != CallKind::kManaged) return false;
    const Function *callee = call.getCalledFunction();
    return !callee || callee->isDeclarationForLinker() || callee->isInterposable() ||
           components_.areOne(*callee, function_);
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
      CallBase *optional = nullptr;
      for (Instruction &instruction : *block) {
        auto *call = dyn_cast<CallBase>(&instruction);
        if (!call) continue;
        if (isOptionalPoll(*call)) optional = call;
        bool needsPoll = !stop && !stopsLater && mayRecurse(*call);
        if (needsPoll && optional) makeOrdinary(*optional);
        if (needsPoll && !optional) pollBefore(*call, kindBefore(*call));
        if (needsPoll || stopsThread(*call)) stop = block;
      }
      lastStops_[block] = stop;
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
  static bool isInner(const Loop &loop) {
    return loop.isInnermost() && none_of(loop.blocks(), [](const BasicBlock *block) {
             return any_of(*block, isSafepoint);
           });
  }

  Function &function_;
  const Description &collector_;
  const Components &components_;
  Stage stage_;
  DominatorTree dominators_;
  // The nearest block that dominates this one, or is it, and that stops the thread.
  DenseMap<const BasicBlock *, const BasicBlock *> lastStops_;
  Edges latches_;
};

bool needsPolls(const Module &module, const Description &collector) {
  return collector.stopsAtSafepoints() && !usesRawReferences(module) &&
         !module.getModuleFlag(kPolledFlag);
}

void insertPolls(Module &module, const Description &collector, Stage stage) {
  Components components(module);
  TargetLibraryInfoImpl library(module.getTargetTriple());
  for (Function *function : managedFunctions(module)) {
    if (isCalledAsLeaf(*function)) continue;
    PollInserter(*function, collector, components, stage).run(library);
    if (stage == Stage::kOptimized && collector.services.longCopies) pollInLongCopies(*function);
  }
}

}  // namespace

void InsertEarlyPollsPass::transform(Module &module, const Description &collector) {
  if (!needsPolls(module, collector)) return;
  if (any_of(std::array{"tenure_barrier", "tenure_hide", "tenure_reveal"},
             [&](StringRef name) { return module.getFunction(name); })) {
    insertPolls(module, collector, Stage::kInput);
    module.setModuleFlag(Module::Max, kPolledFlag, 1);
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
