// An outer loop gives the inner one a nearer end to count to:
//
//   strip:   stop = the counter's value after kStripLength steps, or `end` if that comes first
//   header:  ...
//   latch:   if (next != stop) goto header
//   between: if (next != end) goto strip
//
// The arithmetic wraps, as the counter may.

#include "transforms/lower/strip_mining.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

namespace tenure {

using namespace llvm;

std::optional<CountedLoop> asCountedLoop(const Loop &loop, ScalarEvolution &evolution) {
  using namespace PatternMatch;
  ICmpInst *comparison = loop.getLatchCmpInst();
  BasicBlock *header = loop.getHeader(), *before = loop.getLoopPredecessor();
  if (!comparison || !comparison->isEquality() || !before ||
      !isa<BranchInst>(before->getTerminator())) {
    return std::nullopt;
  }
  auto *latch = cast<BranchInst>(loop.getLoopLatch()->getTerminator());
  bool leavesIfTrue = comparison->getPredicate() == ICmpInst::ICMP_EQ;
  // A counter that stepped over its end would have no count.
  if (latch->getSuccessor(leavesIfTrue) != header ||
      loop.contains(latch->getSuccessor(!leavesIfTrue)) ||
      isa<SCEVCouldNotCompute>(evolution.getExitCount(&loop, latch->getParent()))) {
    return std::nullopt;
  }
  for (unsigned end : {1, 0}) {
    Value *next = comparison->getOperand(1 - end), *previous;
    ConstantInt *step;
    if (!match(next, m_AddLike(m_Value(previous), m_ConstantInt(step)))) continue;
    auto *counter = dyn_cast<PHINode>(previous);
    if (counter && counter->getParent() == header &&
        counter->getIncomingValueForBlock(latch->getParent()) == next &&
        loop.isLoopInvariant(comparison->getOperand(end)) &&
        step->getValue().getSignificantBits() + Log2_32(kStripLength) < step->getBitWidth() &&
        step->getBitWidth() <= 64 && !step->isZero()) {
      return CountedLoop{header, latch, counter, step->getSExtValue(), end};
    }
  }
  return std::nullopt;
}

Instruction &stripMine(const CountedLoop &loop) {
  BasicBlock *header = loop.header, *latch = loop.latch->getParent();
  auto *comparison = cast<ICmpInst>(loop.latch->getCondition());
  unsigned exitIndex = loop.latch->getSuccessor(0) == header;
  BasicBlock *exit = loop.latch->getSuccessor(exitIndex);
  BasicBlock *before =
      *find_if(predecessors(header), [&](BasicBlock *from) { return from != latch; });
  BasicBlock *strip = SplitBlockPredecessors(header, before, ".strip");
  auto addBlock = [&](const char *name) {
    return BasicBlock::Create(header->getContext(), name, header->getParent(), exit);
  };
  BasicBlock *between = addBlock("between"), *again = addBlock("again");

  IRBuilder<> builder(strip->getTerminator());
  for (PHINode &inner : header->phis()) {
    PHINode *outer = builder.CreatePHI(inner.getType(), 2);
    for (BasicBlock *from : predecessors(strip)) {
      outer->addIncoming(inner.getIncomingValueForBlock(strip), from);
    }
    outer->addIncoming(inner.getIncomingValueForBlock(latch), again);
    inner.setIncomingValueForBlock(strip, outer);
  }

  // The loop may have left before it looked at an end that is poison.
  Value *end = builder.CreateFreeze(comparison->getOperand(loop.endOperand));
  Value *start = loop.counter->getIncomingValueForBlock(strip);
  auto constant = [&](int64_t value) { return ConstantInt::getSigned(start->getType(), value); };
  Value *distance = loop.step > 0 ? builder.CreateSub(end, start) : builder.CreateSub(start, end);
  Value *isLast = builder.CreateICmpULT(builder.CreateSub(distance, constant(1)),
                                        constant(std::abs(loop.step) * kStripLength));
  Value *stop = builder.CreateSelect(isLast, end,
                                     builder.CreateAdd(start, constant(loop.step * kStripLength)));

  builder.SetInsertPoint(loop.latch);
  Value *next = comparison->getOperand(1 - loop.endOperand);
  loop.latch->setCondition(builder.CreateICmp(comparison->getPredicate(), next, stop));
  loop.latch->setSuccessor(exitIndex, between);
  exit->replacePhiUsesWith(latch, between);
  builder.SetInsertPoint(between);
  builder.CreateCondBr(builder.CreateICmpEQ(next, end), exit, again);
  if (comparison->use_empty()) comparison->eraseFromParent();
  builder.SetInsertPoint(again);
  return *builder.CreateBr(strip);
}

}  // namespace tenure
