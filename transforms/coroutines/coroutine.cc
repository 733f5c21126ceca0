#include "transforms/coroutines/coroutine.h"

#include "llvm/Transforms/Utils/Local.h"
#include "transforms/ir/coroutines.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/operations.h"
#include "transforms/ir/runtime_calls.h"

namespace tenure {

using namespace llvm;

Coroutine::Coroutine(CoroBeginInst &begin) : function(*begin.getFunction()), begin(begin) {
  hoistStaticSlots(function);
  for (CallBase *call : collect<CallBase>(function)) {
    if (isa<InvokeInst>(call) && !call->use_empty()) pointAfter(*call);
    if (operationOf(*call) == Operation::kAllocFrame) object = call;
    if (isa<AnyCoroSuspendInst>(call)) suspends.push_back(cast<AnyCoroSuspendInst>(call));
    if (isa<AnyCoroEndInst>(call)) ends.push_back(call);
    if (isa<AnyCoroSuspendInst, AnyCoroEndInst>(call))
      call->getParent()->splitBasicBlock(call->getNextNode());
  }
  SmallPtrSet<const BasicBlock *, 4> last(
      from_range, map_range(ends, [](auto *end) { return end->getParent(); }));
  SmallVector<const BasicBlock *> pending;
  for (AnyCoroSuspendInst *suspend : suspends) {
    suspendIn_[suspend->getParent()] = suspend;
    pending.push_back(suspend->getParent()->getSingleSuccessor());
  }
  while (!pending.empty()) {
    const BasicBlock *block = pending.pop_back_val();
    if (resumed_.insert(block).second && !last.contains(block))
      append_range(pending, successors(block));
  }
}

Crossing Coroutine::crossingOf(Value &value) const {
  const auto *definition = dyn_cast<Instruction>(&value);
  const BasicBlock *home = definition ? definition->getParent() : &function.front();
  Crossing crossing;
  SmallVector<const BasicBlock *> pending;
  for (Use &use : value.uses()) {
    auto *user = cast<Instruction>(use.getUser());
    auto *phi = dyn_cast<PHINode>(user);
    const BasicBlock *block = phi ? phi->getIncomingBlock(use) : user->getParent();
    if (block == home || !mayBeResumed(block)) continue;
    crossing.uses.push_back(&use);
    pending.push_back(block);
  }
  while (!pending.empty()) {
    const BasicBlock *block = pending.pop_back_val();
    if (block == home || !crossing.liveIn.insert(block).second) continue;
    for (const BasicBlock *from : predecessors(block)) {
      AnyCoroSuspendInst *suspend = suspendIn_.lookup(from);
      if (suspend && suspend != &value) crossing.suspends.insert(suspend);
      pending.push_back(from);
    }
  }
  return crossing;
}

bool Coroutine::suspendsAfter(const Instruction &start,
                              function_ref<bool(const Instruction &)> ends) const {
  SmallPtrSet<const BasicBlock *, 16> seen;
  for (SmallVector<const Instruction *> pending = {start.getNextNode()}; !pending.empty();) {
    const Instruction *next = pending.pop_back_val();
    if (isa<AnyCoroSuspendInst>(next)) return true;
    if (ends(*next)) continue;
    if (!next->isTerminator()) {
      pending.push_back(next->getNextNode());
      continue;
    }
    for (const BasicBlock *block : successors(next)) {
      if (seen.insert(block).second) pending.push_back(&block->front());
    }
  }
  return false;
}

BasicBlock::iterator Coroutine::pointAfterDefinition(Value &value) const {
  auto *definition = dyn_cast<Instruction>(&value);
  if (!definition) return function.front().getFirstNonPHIOrDbgOrAlloca();
  if (isa<AnyCoroSuspendInst>(definition) || definition->isTerminator())
    return definition->getParent()->getTerminator()->getSuccessor(0)->getFirstInsertionPt();
  return isa<PHINode>(definition) ? definition->getParent()->getFirstInsertionPt()
                                  : std::next(definition->getIterator());
}

void Coroutine::refuse(const Instruction &place, StringRef message) const {
  IRBuilder<> builder(begin.getNextNode());
  if (place.getDebugLoc()) builder.SetCurrentDebugLocation(place.getDebugLoc());
  refuseLater(builder, message);
}

void replaceEach(ArrayRef<Use *> uses, function_ref<Value *(IRBuilderBase &)> make) {
  for (Use *use : uses) {
    auto *phi = dyn_cast<PHINode>(use->getUser());
    BasicBlock *from = phi ? phi->getIncomingBlock(*use) : nullptr;
    IRBuilder<> builder(from ? from->getTerminator() : cast<Instruction>(use->getUser()));
    phi ? phi->setIncomingValueForBlock(from, make(builder)) : use->set(make(builder));
  }
}

}  // namespace tenure
