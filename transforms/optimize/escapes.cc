#include "transforms/optimize/escapes.h"

#include "llvm/ADT/SetVector.h"
#include "transforms/analysis/addresses.h"
#include "transforms/analysis/new_safepoints.h"
#include "transforms/analysis/places.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/marks.h"
#include "transforms/ir/operations.h"
#include "transforms/ir/traits.h"

namespace tenure {
namespace {

using namespace llvm;

constexpr uint64_t kMaxSize = 512;  // In bytes. It may become part of a recursive function's frame.
constexpr size_t kMaxMembers = 32;
constexpr size_t kMaxLiveBlocks = 256;
constexpr size_t kMaxExits = 3;  // Each is a copy of the allocation's code.

using Blocks = SmallSetVector<BasicBlock *, 16>;

bool isMerge(const Value &value) {
  return isa<PHINode, SelectInst>(value) && value.getType() == referenceType(value.getContext());
}

auto inputsOf(Instruction &merge) {
  return drop_begin(merge.operand_values(), isa<SelectInst>(merge));
}

bool isNothing(const Value *value) { return isa<ConstantPointerNull, UndefValue>(value); }

// The phis and selects that can give only those objects, or null.
SmallSetVector<Value *, 16> findMembers(ArrayRef<CallBase *> allocations) {
  SmallSetVector<Value *, 16> members(from_range, allocations);
  for (size_t next = 0; next < members.size(); ++next) {
    for (User *user : members[next]->users()) {
      if (isMerge(*user)) members.insert(user);
    }
  }
  SmallSetVector<Value *, 16> foreign;
  for (Value *merge : drop_begin(members, allocations.size())) {
    if (any_of(inputsOf(*cast<Instruction>(merge)),
               [&](Value *input) { return !members.contains(input) && !isNothing(input); })) {
      foreign.insert(merge);
    }
  }
  for (size_t next = 0; next < foreign.size(); ++next) {
    for (User *user : foreign[next]->users()) {
      if (isMerge(*user)) foreign.insert(user);
    }
  }
  members.remove_if([&](Value *member) { return foreign.contains(member); });
  return members;
}

class Planner {
 public:
  Planner(Web &web, const DominatorTree &dominators)
      : web_(web),
        dominators_(dominators),
        layout_(web.first->getDataLayout()),
        type_(declaredTypeOf(*web.first)) {
    for (Member &member : web.members) values_.insert(member.value);
  }

  const char *run() {
    if (web_.members.size() > kMaxMembers) return "it meets too many others";
    for (Member &member : web_.members) {
      const auto *call = dyn_cast<CallBase>(member.value);
      if (call && !equal(call->args(), web_.first->args())) return "it meets another type";
      findUses(member);
    }
    bool escapes = hasUse([](const ObjectUse &use) { return use.kind == ObjectUse::kEscape; });
    bool isIndexed =
        hasUse([](const ObjectUse &use) { return use.kind == ObjectUse::kAccess && !use.offset; });
    if ((escapes && web_.hasNull) || (isIndexed && (escapes || values_.size() > 1)))
      return "it escapes";
    if (!escapes && (values_.size() == 1 || isWrittenOnlyAtBirth())) return nullptr;
    for (Member &member : web_.members) {
      if (const char *problem = place(member)) return problem;
    }
    return escapes && !hasGain_ ? "it escapes" : nullptr;
  }

 private:
  bool hasUse(function_ref<bool(const ObjectUse &)> wanted) const {
    return any_of(web_.members, [&](const Member &member) { return any_of(member.uses, wanted); });
  }

  void findUses(Member &member) {
    SmallVector<std::pair<Value *, std::optional<int64_t>>> pending = {{member.value, 0}};
    while (!pending.empty()) {
      auto [pointer, offset] = pending.pop_back_val();
      for (Use &use : pointer->uses()) {
        auto *user = cast<Instruction>(use.getUser());
        if (isa<GetElementPtrInst>(user) && user->getType() == pointer->getType()) {
          APInt sum(64, offset.value_or(0), true);
          bool isKnown = offset && cast<GEPOperator>(user)->accumulateConstantOffset(layout_, sum);
          pending.emplace_back(user, isKnown ? std::optional(sum.getSExtValue()) : std::nullopt);
          continue;
        }
        auto *phi = dyn_cast<PHINode>(user);
        member.uses.push_back({kindOf(use, offset), &use, offset,
                               phi ? phi->getIncomingBlock(use)->getTerminator() : user});
      }
    }
  }

  ObjectUse::Kind kindOf(Use &use, std::optional<int64_t> offset) const {
    auto *user = cast<Instruction>(use.getUser());
    if (getLoadStorePointerOperand(user) == use.get() &&
        use.getOperandNo() == unsigned{isa<StoreInst>(user)}) {
      bool isPlain = !user->isAtomic() && !user->isVolatile();
      return isPlain && fits(getLoadStoreType(user), offset) ? ObjectUse::kAccess
                                                             : ObjectUse::kEscape;
    }
    if (!values_.contains(use.get())) return ObjectUse::kEscape;
    if (values_.contains(user)) return ObjectUse::kMerge;
    std::optional<Operation> operation = operationOf(*user);
    if (is_contained({Operation::kLayout, Operation::kWord, Operation::kLength}, operation))
      return ObjectUse::kHeader;
    return isa<ICmpInst>(user) && cast<ICmpInst>(user)->isEquality() &&
                   isa<ConstantPointerNull>(user->getOperand(1))
               ? ObjectUse::kNullTest
               : ObjectUse::kEscape;
  }

  // Each reference must end up in a register: in a stack slot it would be a root until its function
  // returns.
  bool fits(Type *accessed, std::optional<int64_t> offset) const {
    bool isOne = accessed == referenceType(accessed->getContext());
    if (!accessed->isSingleValueType() || accessed->isScalableTy() ||
        (!isOne && isReference(accessed))) {
      return false;
    }
    if (!offset) return !isOne && !holdsReferences(type_);
    uint64_t start = *offset, size = layout_.getTypeStoreSize(accessed);
    if (start >= web_.cell.payloadSize || size > web_.cell.payloadSize - start) return false;
    if (isOne) return kindAt(type_, start, layout_) < SlotKind::kData;
    return all_of(seq(start / kWordSize, divideCeil(start + size, kWordSize)), [&](uint64_t word) {
      return kindAt(type_, word * kWordSize, layout_) == SlotKind::kData;
    });
  }

  // Copies of such objects cannot be told apart, however many members have one.
  bool isWrittenOnlyAtBirth() const {
    return all_of(web_.members, [](const Member &member) {
      return all_of(member.uses, [&](const ObjectUse &store) {
        if (!isa<StoreInst>(store.use->getUser())) return true;
        BasicBlock *home = member.value->getParent();
        return isa<CallBase>(member.value) && store.point->getParent() == home &&
               none_of(member.uses, [&](const ObjectUse &merge) {
                 return merge.kind == ObjectUse::kMerge && merge.point->getParent() == home &&
                        merge.point->comesBefore(store.point);
               });
      });
    });
  }

  const char *place(Member &member) {
    BasicBlock *home = member.value->getParent();
    bool isAlone = values_.size() == 1;
    Blocks live;  // Those at whose starts it is.
    for (const ObjectUse &use : member.uses) {
      if (use.point->getParent() != home) {
        live.insert(use.point->getParent());
      } else if (isAlone && use.kind == ObjectUse::kEscape) {
        return "it escapes";
      }
    }
    for (size_t next = 0; next < live.size(); ++next) {
      if (next == kMaxLiveBlocks) return "it lives across too many branches";
      for (BasicBlock *from : predecessors(live[next])) {
        if (from != home && dominators_.isReachableFromEntry(from)) live.insert(from);
      }
    }
    if (const char *problem = findExits(member, live)) return problem;
    for (const ObjectUse &use : member.uses) {
      if (use.kind == ObjectUse::kMerge && (use.after || !isLastUse(member, use, live)))
        return "two variables may hold it at once";
    }
    hasGain_ |= mayDie(member, live);
    return nullptr;
  }

  static bool isLastUse(const Member &member, const ObjectUse &merge, const Blocks &live) {
    auto *phi = dyn_cast<PHINode>(merge.use->getUser());
    BasicBlock *block = merge.point->getParent();
    if (phi ? live.contains(phi->getParent())
            : any_of(successors(block), [&](BasicBlock *next) { return live.contains(next); })) {
      return false;
    }
    return none_of(member.uses, [&](const ObjectUse &other) {
      auto *user = cast<Instruction>(other.use->getUser());
      if (user == merge.use->getUser() || other.point->getParent() != block) return false;
      return phi ? isa<PHINode>(user) && user->getParent() == phi->getParent()
                 : merge.point->comesBefore(other.point);
    });
  }

  // Each is the last block before an escape that will do.
  const char *findExits(Member &member, const Blocks &live) {
    BasicBlock *home = member.value->getParent();
    auto exitBefore = [&](const ObjectUse &use) -> BasicBlock * {
      auto *found = find_if(member.exits, [&](BasicBlock *exit) {
        return dominators_.dominates(exit, use.point->getParent());
      });
      return found == member.exits.end() ? nullptr : *found;
    };
    for (const ObjectUse &use : member.uses) {
      if (use.kind != ObjectUse::kEscape || exitBefore(use)) continue;
      if (!dominators_.isReachableFromEntry(use.point->getParent())) return "it escapes";
      const char *problem = "it escapes";
      BasicBlock *exit = use.point->getParent();
      for (;; exit = dominators_[exit]->getIDom()->getBlock()) {
        if (exit == home && !isa<PHINode>(member.value)) return problem;
        if (exit == home || ownsTheRest(*exit, live)) {
          if (mayAllocateIn(*exit)) break;
          problem = "it escapes on a path where a collection would not be safe";
        }
        if (exit == home) return problem;
      }
      erase_if(member.exits, [&](BasicBlock *later) { return dominators_.dominates(exit, later); });
      member.exits.push_back(exit);
      if (member.exits.size() > kMaxExits) return "it escapes on too many paths";
    }
    for (ObjectUse &use : member.uses) use.after = exitBefore(use);
    return nullptr;
  }

  // Whether the object passes `exit` at most once, and no other path joins it while it lives.
  bool ownsTheRest(BasicBlock &exit, const Blocks &live) const {
    Blocks reached;
    reached.insert(&exit);
    for (size_t next = 0; next < reached.size(); ++next) {
      for (BasicBlock *block : successors(reached[next])) {
        if (!live.contains(block)) continue;
        if (!dominators_.properlyDominates(&exit, block)) return false;
        reached.insert(block);
      }
    }
    return true;
  }

  // Any store may be one that a trace function must not see yet. In the three kinds of module, a
  // number may be a reference in a form that no collection could find.
  bool mayAllocateIn(BasicBlock &block) const {
    const Module &module = *block.getModule();
    return !usesWords(module) && !hidesReferences(module) && !usesRawReferences(module) &&
           mayAddSafepointBefore(*block.getFirstInsertionPt(), [&](const Instruction &write) {
             return !isa<StoreInst>(write) || !values_.contains(baseOf(write.getOperand(1)));
           });
  }

  // Whether it may neither escape nor be merged. A path that ends the program is no gain.
  static bool mayDie(const Member &member, const Blocks &live) {
    Blocks reached;
    reached.insert(member.value->getParent());
    for (size_t next = 0; next < reached.size(); ++next) {
      BasicBlock *from = reached[next];
      if (is_contained(member.exits, from)) continue;
      if (isa<ReturnInst>(from->getTerminator())) return true;
      for (BasicBlock *block : successors(from)) {
        bool isMerged = any_of(member.uses, [&](const ObjectUse &use) {
          auto *user = cast<Instruction>(use.use->getUser());
          return use.kind == ObjectUse::kMerge && use.point->getParent() == from &&
                 isa<PHINode>(user) && user->getParent() == block;
        });
        if (live.contains(block)) {
          reached.insert(block);
        } else if (!isMerged && !isa<UnreachableInst>(block->getTerminator())) {
          return true;
        }
      }
    }
    return false;
  }

  Web &web_;
  const DominatorTree &dominators_;
  const DataLayout &layout_;
  Type *type_;
  SmallPtrSet<const Value *, 8> values_;
  bool hasGain_ = false;
};

}  // namespace

bool isElidable(const CallBase &call) {
  std::optional<Cell> cell = constantCellOf(call);
  return cell && cell->payloadSize <= kMaxSize && !holdsWords(declaredTypeOf(call));
}

Web webOfOne(CallBase &allocation) {
  return {&allocation, constantCellOf(allocation).value_or(Cell()), {{&allocation}}};
}

SmallVector<Web> findWebs(ArrayRef<CallBase *> allocations) {
  SmallSetVector<Value *, 16> members = findMembers(allocations);
  SmallPtrSet<Value *, 16> taken;
  SmallVector<Web> webs;
  for (CallBase *allocation : allocations) {
    if (!taken.insert(allocation).second) continue;
    Web &web = webs.emplace_back(webOfOne(*allocation));
    auto add = [&](Value *value) {
      if (members.contains(value) && taken.insert(value).second)
        web.members.push_back({cast<Instruction>(value)});
    };
    for (size_t next = 0; next < web.members.size(); ++next) {
      Instruction *member = web.members[next].value;
      for (User *user : member->users()) {
        if (isMerge(*user)) add(user);
      }
      if (!isMerge(*member)) continue;
      for_each(inputsOf(*member), add);
      web.hasNull |= any_of(inputsOf(*member), isNothing);
    }
  }
  return webs;
}

const char *plan(Web &web, const DominatorTree &dominators) {
  return Planner(web, dominators).run();
}

}  // namespace tenure
