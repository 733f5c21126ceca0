#include "transforms/optimize/strided_writes.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"
#include "transforms/ir/managed_ir.h"

namespace tenure {
namespace {

using namespace llvm;

const SCEVAddRecExpr *recurrenceOf(Value *pointer, const Loop &loop, ScalarEvolution &evolution) {
  const auto *recurrence = dyn_cast<SCEVAddRecExpr>(evolution.getSCEV(pointer));
  return recurrence && recurrence->getLoop() == &loop && recurrence->isAffine() ? recurrence
                                                                                : nullptr;
}

bool describeStore(StoreInst &store, const Loop &loop, ScalarEvolution &evolution,
                   StridedWrite &write) {
  const DataLayout &layout = store.getDataLayout();
  Value *value = store.getValueOperand();
  write.type = value->getType();
  if (write.type->isScalableTy() || !layout.typeSizeEqualsStoreSize(write.type) ||
      isStrongerThanUnordered(store.getOrdering()) ||
      store.hasMetadata(LLVMContext::MD_nontemporal)) {
    return false;
  }
  write.to = recurrenceOf(store.getPointerOperand(), loop, evolution);
  write.size = evolution.getConstant(layout.getIndexType(store.getPointerOperandType()),
                                     layout.getTypeStoreSize(write.type));
  write.toAlignment = store.getAlign();
  write.isAtomic = store.isAtomic();
  write.isVolatile = store.isVolatile();

  // Null is the only reference whose bytes mean anything.
  auto *constant = dyn_cast<Constant>(value);
  if (!holdsReferences(write.type) || (constant && constant->isNullValue())) {
    write.byte = isBytewiseValue(value, layout);
    if (write.byte && loop.isLoopInvariant(write.byte)) return true;
    write.byte = nullptr;
  }
  auto *load = dyn_cast<LoadInst>(value);
  if (!load || !loop.contains(load) || isStrongerThanUnordered(load->getOrdering())) return false;
  write.reader = load;
  write.from = recurrenceOf(load->getPointerOperand(), loop, evolution);
  write.fromAlignment = load->getAlign();
  write.isAtomic |= load->isAtomic();
  write.isVolatile |= load->isVolatile();
  return write.from != nullptr;
}

bool describeIntrinsic(MemIntrinsic &call, const Loop &loop, ScalarEvolution &evolution,
                       StridedWrite &write) {
  if (call.isForceInlined()) return false;
  write.to = recurrenceOf(call.getRawDest(), loop, evolution);
  write.size = evolution.getTruncateOrZeroExtend(
      evolution.getSCEV(call.getLength()),
      call.getDataLayout().getIndexType(call.getRawDest()->getType()));
  write.toAlignment = call.getDestAlign().valueOrOne();
  write.isVolatile = call.isVolatile();
  if (!evolution.isLoopInvariant(write.size, &loop)) return false;
  if (auto *fill = dyn_cast<MemSetInst>(&call)) {
    write.byte = fill->getValue();
    return loop.isLoopInvariant(write.byte);
  }
  auto &copy = cast<MemTransferInst>(call);
  write.reader = &call;
  write.from = recurrenceOf(copy.getRawSource(), loop, evolution);
  write.fromAlignment = copy.getSourceAlign().valueOrOne();
  return write.from != nullptr;
}

std::optional<StridedWrite> describe(Instruction &instruction, const Loop &loop,
                                     ScalarEvolution &evolution) {
  StridedWrite write = {.writer = &instruction};
  auto *store = dyn_cast<StoreInst>(&instruction);
  auto *call = dyn_cast<MemIntrinsic>(&instruction);
  bool known = store ? describeStore(*store, loop, evolution, write)
                     : call && describeIntrinsic(*call, loop, evolution, write);
  if (!known || !write.to) return std::nullopt;
  if (!write.from) return write;
  // The two sides may be in address spaces of different widths.
  const SCEV *toStep = write.to->getStepRecurrence(evolution);
  const SCEV *fromStep = write.from->getStepRecurrence(evolution);
  Type *wider = evolution.getWiderType(toStep->getType(), fromStep->getType());
  if (evolution.getNoopOrSignExtend(toStep, wider) !=
      evolution.getNoopOrSignExtend(fromStep, wider)) {
    return std::nullopt;
  }
  return write;
}

std::optional<int64_t> distance(const SCEVAddRecExpr *from, const SCEVAddRecExpr *to,
                                ScalarEvolution &evolution) {
  if (from->getType() != to->getType()) return std::nullopt;
  std::optional<APInt> bytes =
      evolution.computeConstantDifference(to->getStart(), from->getStart());
  return bytes ? bytes->trySExtValue() : std::nullopt;
}

// The group of `writes`, if they fill the stride.
std::optional<WriteGroup> asGroup(ArrayRef<StridedWrite> writes, const SCEV *size, const Loop &loop,
                                  ScalarEvolution &evolution) {
  const SCEV *step = writes.front().to->getStepRecurrence(evolution);
  if (size->isZero()) return std::nullopt;
  for (bool isBackwards : {false, true}) {
    const SCEV *stride = isBackwards ? evolution.getNegativeSCEV(step) : step;
    if (stride == size ||
        (!isa<SCEVConstant>(size) &&
         evolution.applyLoopGuards(stride, &loop) == evolution.applyLoopGuards(size, &loop))) {
      return WriteGroup{SmallVector<StridedWrite, 1>(writes), size, isBackwards};
    }
  }
  return std::nullopt;
}

// `writes` are of constant size, with the same stride and base.
void groupNeighbours(ArrayRef<StridedWrite> writes, const Loop &loop, ScalarEvolution &evolution,
                     SmallVectorImpl<WriteGroup> &groups) {
  SmallVector<std::pair<int64_t, StridedWrite>> placed;
  for (const StridedWrite &write : writes) {
    if (auto offset = distance(writes.front().to, write.to, evolution))
      placed.emplace_back(*offset, write);
  }
  stable_sort(placed, less_first());

  SmallVector<StridedWrite> run;
  int64_t start = 0, size = 0;
  for (const auto &[offset, write] : placed) {
    bool continues = !run.empty() && offset == start + size && write.byte == run.front().byte &&
                     (!write.from || distance(run.front().from, write.from, evolution) == size);
    if (!continues) {
      run.clear();
      start = offset;
      size = 0;
    }
    run.push_back(write);
    size += cast<SCEVConstant>(write.size)->getAPInt().getSExtValue();
    if (auto group =
            asGroup(run, evolution.getConstant(write.size->getType(), size), loop, evolution)) {
      groups.push_back(std::move(*group));
      run.clear();
    }
  }
}

}  // namespace

SmallVector<WriteGroup, 1> findWriteGroups(Loop &loop, LoopStandardAnalysisResults &results) {
  ScalarEvolution &evolution = results.SE;
  SmallVector<BasicBlock *> ends;
  loop.getExitingBlocks(ends);
  loop.getLoopLatches(ends);

  SmallVector<WriteGroup, 1> groups;
  MapVector<std::pair<const SCEV *, const SCEV *>, SmallVector<StridedWrite>> partial;
  for (BasicBlock *block : loop.blocks()) {
    if (results.LI.getLoopFor(block) != &loop ||
        !all_of(ends, [&](BasicBlock *end) { return results.DT.dominates(block, end); })) {
      continue;
    }
    for (Instruction &instruction : *block) {
      std::optional<StridedWrite> write = describe(instruction, loop, evolution);
      if (!write) continue;
      if (auto group = asGroup(*write, write->size, loop, evolution)) {
        groups.push_back(std::move(*group));
      } else if (isa<SCEVConstant>(write->size)) {
        partial[{evolution.getPointerBase(write->to), write->to->getStepRecurrence(evolution)}]
            .push_back(*write);
      }
    }
  }
  for (const auto &[key, writes] : partial) groupNeighbours(writes, loop, evolution, groups);
  return groups;
}

}  // namespace tenure
