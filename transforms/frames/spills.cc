// At every point a live reference is *held*, in an SSA value that no site has passed since it was
// made, or *stored* in its place in the spill area, or both. Before a site each is stored, and
// after it none is held. A use loads a reference that is not held. So no stale value is ever read,
// and a site's table lists only places that have been written.
//
// An SSA value never changes and the collector updates its place, so what is stored stays so: a
// reference is stored once however many calls follow, and loaded only where it is used.
//
// Where paths meet, a block chooses what it expects, and each edge gets the loads and stores that
// make that true. Any choice is right. For speed, a reference is held if it may be needed before
// the next hot site, which puts the loads on the slow paths; and a loop with a hot site stores what
// it does not change before it starts.

#include "transforms/frames/spills.h"

#include <map>

#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"
#include "transforms/analysis/bases.h"
#include "transforms/frames/frame_areas.h"
#include "transforms/frames/spill_area.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/runtime_calls.h"

namespace tenure {
namespace {

using namespace llvm;

// The code generator would have no registers for more, and each costs a load on each slow path.
constexpr size_t kMaxHeld = 16;

struct Held {
  Value *value;
  bool isStored;
};

// By number. A live reference that is not here is stored.
using State = std::map<unsigned, Held>;

// How often a loop passes a hot site.
enum class Calls { kNever, kSometimes, kAlways };

DenseMap<const BasicBlock *, Calls> findCallsByHeader(ArrayRef<BasicBlock *> blocks) {
  DominatorTree dominators(*blocks.front()->getParent());
  LoopInfo loops(dominators);
  DenseMap<const BasicBlock *, Calls> calls;
  for (Loop *loop : loops.getLoopsInPreorder()) calls[loop->getHeader()] = Calls::kNever;
  if (calls.empty()) return calls;
  DenseMap<const BasicBlock *, const BasicBlock *> lastHot;
  for (BasicBlock *block : blocks) {
    DomTreeNode *above = dominators[block]->getIDom();
    bool isHot = any_of(*block, isHotSite);
    const BasicBlock *last = isHot ? block : lastHot.lookup(above ? above->getBlock() : nullptr);
    lastHot[block] = last;
    Loop *loop = isHot ? loops.getLoopFor(block) : nullptr;
    while (loop && std::exchange(calls[loop->getHeader()], Calls::kSometimes) == Calls::kNever)
      loop = loop->getParentLoop();
  }
  for (Loop *loop : loops.getLoopsInPreorder()) {
    SmallVector<BasicBlock *> latches;
    loop->getLoopLatches(latches);
    if (all_of(latches, [&](BasicBlock *latch) { return loop->contains(lastHot[latch]); }))
      calls[loop->getHeader()] = Calls::kAlways;
  }
  return calls;
}

bool canSplit(const BasicBlock &from, const BasicBlock &to) {
  return !isa<IndirectBrInst>(from.getTerminator()) && !to.isLandingPad();
}

PHINode *phiIn(const BasicBlock &block, Value *value) {
  auto *phi = dyn_cast<PHINode>(value);
  return phi && phi->getParent() == &block ? phi : nullptr;
}

class Spiller {
 public:
  Spiller(ArrayRef<BasicBlock *> blocks, const Numbering &references)
      : function_(*blocks.front()->getParent()),
        references_(references),
        live_(blocks, references, Liveness::Kind::kAnywhere),
        wanted_(blocks, references, Liveness::Kind::kInRegister),
        calls_(findCallsByHeader(blocks)),
        area_(function_, references) {
    for (BasicBlock *block : blocks) rewrite(*block);
    for (auto &[block, expected] : joins_) {
      for (BasicBlock *from : SmallSetVector<BasicBlock *, 4>(from_range, predecessors(block)))
        connect(*from, *block, expected);
    }
    listCarriedRoots();
    tidy();
    area_.finish();
  }

  SiteRoots roots;

 private:
  Value *fetch(IRBuilderBase &builder, State &state, unsigned number) {
    auto [entry, isNew] = state.try_emplace(number);
    if (isNew) entry->second = {area_.load(builder, number), true};
    return entry->second.value;
  }

  void storeAllBut(size_t kept, IRBuilderBase &builder, State &state) {
    for (; state.size() > kept; state.erase(state.begin())) {
      auto [number, held] = *state.begin();
      if (!held.isStored) area_.store(builder, number, held.value);
    }
  }

  void rewrite(BasicBlock &block) {
    SmallVector<Instruction *> body(
        make_pointer_range(make_range(block.getFirstNonPHIIt(), block.end())));
    SmallVector<std::pair<Instruction *, unsigned>> lastUses;
    NumberSet live = live_.atEnd(block);
    for (Instruction *instruction : reverse(body)) {
      live_.stepBack(*instruction, live,
                     [&](unsigned number) { lastUses.emplace_back(instruction, number); });
    }
    area_.enter(live);
    State state = stateOnEntry(block);
    IRBuilder<> builder(block.getContext());
    for (Instruction *instruction : body) {
      builder.SetInsertPoint(instruction);
      for (Use &use : instruction->operands()) {
        std::optional<unsigned> number = numberOf(use);
        if (number && !onlyKeepsAlive(*instruction)) use.set(fetch(builder, state, *number));
      }
      while (!lastUses.empty() && lastUses.back().first == instruction) {
        unsigned number = lastUses.pop_back_val().second;
        state.erase(number);
        live.reset(number);
        area_.release(number);
      }
      if (mayReturnTwice(*instruction)) {
        carryPastSetjmp(*instruction, live, state);
      } else if (isSite(*instruction)) {
        storeAllBut(0, builder, state);
        roots[cast<CallBase>(instruction)] = area_.describe();
      } else if (instruction->isTerminator()) {
        storeAllBut(kMaxHeld, builder, state);
      }
      if (std::optional<unsigned> number = numberOf(instruction)) {
        state[*number] = {instruction, false};
        live.set(*number);
        area_.define(*number);
      }
    }
    atEnd_[&block] = std::move(state);
  }

  std::optional<unsigned> numberOf(const Value *value) const {
    return isReference(value->getType()) ? references_.find(value) : std::nullopt;
  }

  State stateOnEntry(BasicBlock &block) {
    const NumberSet &live = live_.atStart(block);
    State state;
    if (block.isEntryBlock()) {
      for (unsigned number : live) state[number] = {references_[number], false};
    } else if (BasicBlock *from = block.getUniquePredecessor()) {
      state = atEnd_[from];
      std::erase_if(state, [&](const auto &entry) { return !live.test(entry.first); });
    } else {
      state = joins_[&block] = chooseAtJoin(block);
    }
    return state;
  }

  State chooseAtJoin(BasicBlock &block) {
    if (block.isLandingPad()) return {};
    SmallVector<const State *> known;
    bool isHeader = false, isSplittable = true;
    for (BasicBlock *from : predecessors(&block)) {
      auto found = atEnd_.find(from);
      isHeader |= found == atEnd_.end();
      if (found != atEnd_.end()) known.push_back(&found->second);
      isSplittable &= canSplit(*from, block);
    }
    Calls calls = isHeader ? calls_.lookup_or(&block, Calls::kSometimes) : Calls::kNever;
    const NumberSet &live = live_.atStart(block), &wanted = wanted_.atStart(block);

    State state;
    for (PHINode &phi : block.phis()) {
      std::optional<unsigned> number = numberOf(&phi);
      if (!number) continue;
      // Its place may be another's on the other edges of a branch.
      bool isHeld = !isSplittable || (wanted.test(*number) && state.size() < kMaxHeld) ||
                    (!isHeader && areInputsUnstored(phi));
      if (isHeld) {
        state[*number] = {&phi, false};
      } else {
        storedPhis_.push_back(&phi);
      }
    }
    if (calls == Calls::kAlways) return state;

    NumberSet candidates = isHeader ? wanted : NumberSet();
    for (const State *each : known) {
      for (unsigned number : make_first_range(*each)) candidates.set(number);
    }
    candidates &= live;
    for (unsigned number : candidates) {
      if (state.size() >= kMaxHeld) break;
      if (phiIn(block, references_[number])) continue;
      SmallVector<Value *> values;
      bool isStored = true;
      for (const State *each : known) {
        auto held = each->find(number);
        values.push_back(held == each->end() ? nullptr : held->second.value);
        isStored &= held == each->end() || held->second.isStored;
      }
      bool isSame = !isHeader && all_equal(values);
      if (!isSame && !wanted.test(number)) continue;
      Value *value = values.front();
      if (!isSame) value = addedPhis_.emplace_back(createPhi(block, *references_[number]));
      state[number] = {value, isStored || calls != Calls::kNever};
    }
    return state;
  }

  bool areInputsUnstored(PHINode &phi) {
    return all_of(zip(phi.incoming_values(), phi.blocks()), [&](auto input) {
      std::optional<unsigned> number = numberOf(std::get<0>(input));
      const State &state = atEnd_[std::get<1>(input)];
      return !number || (state.contains(*number) && !state.at(*number).isStored);
    });
  }

  static PHINode *createPhi(BasicBlock &block, Value &original) {
    PHINode *phi = PHINode::Create(original.getType(), 2, original.getName(), block.begin());
    for (BasicBlock *from : predecessors(&block)) phi->addIncoming(&original, from);
    return phi;
  }

  // All loads come before all stores, since a phi may take over the place of another's input.
  void connect(BasicBlock &from, BasicBlock &to, const State &expected) {
    State state = atEnd_[&from];
    const NumberSet &live = live_.atStart(to);
    auto isStored = [&](unsigned number) {
      return !state.contains(number) || state[number].isStored;
    };
    SmallVector<std::pair<unsigned, Value *>> stores;
    for (auto [number, held] : state) {
      auto entry = expected.find(number);
      if (!held.isStored && live.test(number) && !phiIn(to, references_[number]) &&
          (entry == expected.end() || entry->second.isStored)) {
        stores.emplace_back(number, references_[number]);
      }
    }
    SmallVector<std::pair<PHINode *, unsigned>> inputs;
    for (PHINode &phi : to.phis()) {
      if (!isReference(phi.getType())) continue;
      Value *input = phi.getIncomingValueForBlock(&from);
      std::optional<unsigned> own = numberOf(&phi), given = numberOf(input);
      if (!own || expected.contains(*own)) {
        if (given) inputs.emplace_back(&phi, *given);
      } else if (!given || !area_.sharePlace(*own, *given) || !isStored(*given)) {
        stores.emplace_back(*own, input);
      }
    }

    BasicBlock *edge = &from;
    bool needsCode = !stores.empty() ||
                     any_of(inputs, [&](auto input) { return !state.contains(input.second); });
    bool hasRoom = from.getUniqueSuccessor() && !isa<CallBase>(from.getTerminator());
    if (needsCode && !hasRoom && canSplit(from, to)) {
      edge = SplitKnownCriticalEdge(
          from.getTerminator(), GetSuccessorNumber(&from, &to),
          CriticalEdgeSplittingOptions().setMergeIdenticalEdges().setKeepOneInputPHIs());
    }
    IRBuilder<> builder(edge->getTerminator());
    for (auto [phi, number] : inputs)
      phi->setIncomingValueForBlock(edge, fetch(builder, state, number));
    for (Value *&value : make_second_range(stores)) {
      if (std::optional<unsigned> number = numberOf(value)) value = fetch(builder, state, *number);
    }
    for (auto [number, value] : stores) area_.store(builder, number, value);
  }

  // The places in the spill area may be reused before setjmp returns again. So each reference gets
  // a slot that is this call's own, and a root throughout the function. No reference may be read
  // before tenure_resume.
  void carryPastSetjmp(Instruction &call, const NumberSet &live, State &state) {
    Instruction *resume = call.getNextNode();
    while (!isa<CallBase>(resume) && !resume->isTerminator()) resume = resume->getNextNode();
    bool isResumed = isa<CallBase>(resume) &&
                     cast<CallBase>(resume)->getCalledOperand()->getName() == "tenure_resume";
    IRBuilder<> before(&call), after((isResumed ? resume : &call)->getNextNode());
    auto carry = [&](Value *value) {
      AllocaInst *slot = createSlot(function_, value->getType(), "carried");
      if (isReference(value->getType())) carried_.push_back(slot);
      before.CreateAlignedStore(value, slot, Align(kWordSize), true);
      return after.CreateAlignedLoad(value->getType(), slot, Align(kWordSize), true);
    };
    State next;
    for (unsigned number : live) {
      if (!references_.baseOf(number)) next[number] = {carry(fetch(before, state, number)), false};
    }
    for (unsigned number : live) {
      std::optional<unsigned> base = references_.baseOf(number);
      if (!base) continue;
      Value *derived = fetch(before, state, number);
      Type *integer = function_.getDataLayout().getIntPtrType(derived->getType());
      Value *distance = before.CreatePtrToInt(derived, integer);
      distance = before.CreateSub(distance, before.CreatePtrToInt(state[*base].value, integer));
      next[number] = {after.CreatePtrAdd(next[*base].value, carry(distance)), false};
    }
    state = std::move(next);
  }

  void listCarriedRoots() {
    IRBuilder<> builder(&function_.front(), function_.front().getFirstNonPHIOrDbgOrAlloca());
    builder.SetCurrentDebugLocation({});
    FrameAreas areas;
    for (AllocaInst *slot : carried_) {
      Type *type = slot->getAllocatedType();
      builder.CreateAlignedStore(Constant::getNullValue(type), slot, Align(kWordSize));
      areas.add(*slot, TENURE_AREA_REFERENCES, runsOf(type, function_.getDataLayout()).front());
    }
    areas.emit(builder);
  }

  // Only other such phis, and what keeps objects alive, still use a phi that is not held.
  void tidy() {
    for (PHINode *phi : storedPhis_) {
      phi->replaceAllUsesWith(PoisonValue::get(phi->getType()));
      phi->eraseFromParent();
    }
    SmallVector<WeakVH> phis(addedPhis_.begin(), addedPhis_.end());
    foldTrivialChoices(addedPhis_);
    for (Value *phi : reverse(phis)) {
      if (phi && phi->use_empty()) RecursivelyDeleteDeadPHINode(cast<PHINode>(phi));
    }
  }

  Function &function_;
  const Numbering &references_;
  Liveness live_;
  Liveness wanted_;
  DenseMap<const BasicBlock *, Calls> calls_;
  SpillArea area_;
  DenseMap<const BasicBlock *, State> atEnd_;
  MapVector<BasicBlock *, State> joins_;
  SmallVector<Instruction *> addedPhis_;
  SmallVector<PHINode *> storedPhis_;
  SmallVector<AllocaInst *> carried_;
};

}  // namespace

SiteRoots spillReferences(ArrayRef<BasicBlock *> blocks, const Numbering &references) {
  return std::move(Spiller(blocks, references).roots);
}

}  // namespace tenure
