#include "transforms/frames/liveness.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IntrinsicInst.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/runtime_calls.h"

namespace tenure {

using namespace llvm;

bool isSite(const Instruction &instruction) {
  const auto *call = dyn_cast<CallBase>(&instruction);
  return call && becomesStatepoint(*call) && !call->isInlineAsm();
}

bool isHotSite(const Instruction &instruction) {
  return isSite(instruction) && !cast<CallBase>(instruction).hasFnAttr(Attribute::Cold);
}

bool mayReturnTwice(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  return call && call->canReturnTwice();
}

bool onlyKeepsAlive(const Instruction &instruction) {
  const auto *call = dyn_cast<IntrinsicInst>(&instruction);
  return call && call->getIntrinsicID() == Intrinsic::var_annotation;
}

Liveness::Liveness(ArrayRef<BasicBlock *> blocks, const Numbering &references, Kind kind)
    : references_(references), kind_(kind) {
  DenseMap<const BasicBlock *, unsigned> positions;
  for (BasicBlock *block : blocks) {
    positions.try_emplace(block, positions.size());
    atStart_.try_emplace(block);
  }
  BitVector pending(blocks.size(), true);
  while (pending.any()) {
    for (int next = pending.find_last(); next >= 0; next = pending.find_prev(next)) {
      pending.reset(next);
      BasicBlock &block = *blocks[next];
      NumberSet live = atEnd(block);
      for (Instruction &instruction : reverse(make_range(block.getFirstNonPHIIt(), block.end())))
        stepBack(instruction, live);
      bool hasGrown = atStart_[&block] |= live;
      if (!hasGrown) continue;
      for (BasicBlock *from : predecessors(&block)) pending.set(positions[from]);
    }
  }
}

NumberSet Liveness::atEnd(const BasicBlock &block) const {
  NumberSet live;
  SmallPtrSet<const BasicBlock *, 4> seen;
  for (const BasicBlock *next : successors(&block)) {
    if (!seen.insert(next).second) continue;
    NumberSet onEdge = atStart(*next);
    SmallVector<const Value *> inputs;
    for (const PHINode &phi : next->phis()) {
      if (!isReference(phi.getType())) continue;
      std::optional<unsigned> number = references_.find(&phi);
      if (!number || onEdge.test(*number)) inputs.push_back(phi.getIncomingValueForBlock(&block));
      if (number) onEdge.reset(*number);
    }
    for (const Value *input : inputs) use(input, onEdge, {});
    live |= onEdge;
  }
  return live;
}

void Liveness::stepBack(const Instruction &instruction, NumberSet &live,
                        function_ref<void(unsigned)> onLastUse) const {
  if (isReference(instruction.getType())) {
    if (std::optional<unsigned> number = references_.find(&instruction)) live.reset(*number);
  }
  if (kind_ == Kind::kInRegister) {
    if (onlyKeepsAlive(instruction)) return;
    if (isHotSite(instruction)) live.clear();
  }
  for (const Value *operand : instruction.operand_values()) use(operand, live, onLastUse);
}

void Liveness::use(const Value *value, NumberSet &live,
                   function_ref<void(unsigned)> onLastUse) const {
  if (!isReference(value->getType())) return;
  for (std::optional<unsigned> number = references_.find(value); number;) {
    if (live.test_and_set(*number) && onLastUse) onLastUse(*number);
    number = kind_ == Kind::kAnywhere ? references_.baseOf(*number) : std::nullopt;
  }
}

}  // namespace tenure
