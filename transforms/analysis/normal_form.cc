#include "transforms/analysis/normal_form.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Operator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "transforms/analysis/places.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/operations.h"

namespace tenure {
namespace {

using namespace llvm;

// The type in an address may be all that shows where the references are. Stack slots and globals
// have types of their own.
bool isPlainZeroOffset(GetElementPtrInst &address) {
  return address.hasAllZeroIndices() && (!holdsReferences(address.getSourceElementType()) ||
                                         isa<AllocaInst, GlobalValue>(address.getPointerOperand()));
}

// A reference that is cast and cast back may have moved in between, so those casts stay.
Value *rawPointerCastBack(CastInst &conversion) {
  auto *inner = dyn_cast<Operator>(conversion.getOperand(0));
  if (!inner || !conversion.getType()->isPointerTy() || isReference(conversion.getType())) {
    return nullptr;
  }
  bool isThroughInteger = isa<PtrToIntOperator>(inner) && inner->getType()->isIntegerTy(64);
  bool isThroughReference =
      isa<AddrSpaceCastOperator>(inner) && isa<AllocaInst, GlobalValue>(baseOf(inner));
  return isThroughInteger || isThroughReference ? inner->getOperand(0) : nullptr;
}

// Freezing one changes nothing.
bool isDefinedPointer(const Value &value) {
  return value.getType()->isPointerTy() &&
         (isAllocation(operationOf(value)) || isGuaranteedNotToBeUndefOrPoison(&value));
}

bool isElsewhere(const InsertValueInst &insertion, ArrayRef<unsigned> path) {
  return any_of(zip(insertion.getIndices(), path),
                [](auto indices) { return std::get<0>(indices) != std::get<1>(indices); });
}

// A pointer in a frozen aggregate is frozen by itself, if it has to be. Nothing else may then see
// the frozen one, which could differ.
Value *insertedMember(ExtractValueInst &member) {
  Value *whole = member.getAggregateOperand();
  FreezeInst *frozen = nullptr;
  bool isShared = false, isFrozenShared = false;
  for (;; whole = cast<User>(whole)->getOperand(0)) {
    auto *insertion = dyn_cast<InsertValueInst>(whole);
    if (insertion ? !isElsewhere(*insertion, member.getIndices()) : !isa<FreezeInst>(whole)) break;
    isShared |= !whole->hasOneUse();
    if (insertion) continue;
    frozen = cast<FreezeInst>(whole);
    isFrozenShared = isShared;
  }
  Value *inserted = FindInsertedValue(whole, member.getIndices());
  if (!frozen || !inserted || isDefinedPointer(*inserted)) return inserted;
  if (!inserted->getType()->isPointerTy() || isFrozenShared) return nullptr;
  return new FreezeInst(inserted, "", frozen->getIterator());
}

// The result counts only if it has the instruction's type.
Value *repeatedValue(Instruction &instruction) {
  if (isa<BitCastInst>(instruction)) return instruction.getOperand(0);
  if (auto *conversion = dyn_cast<CastInst>(&instruction)) return rawPointerCastBack(*conversion);
  if (auto *address = dyn_cast<GetElementPtrInst>(&instruction)) {
    return isPlainZeroOffset(*address) ? address->getPointerOperand() : nullptr;
  }
  if (auto *phi = dyn_cast<PHINode>(&instruction)) return phi->hasConstantValue();
  if (auto *choice = dyn_cast<SelectInst>(&instruction)) {
    if (auto *condition = dyn_cast<ConstantInt>(choice->getCondition())) {
      return condition->isOne() ? choice->getTrueValue() : choice->getFalseValue();
    }
    return choice->getTrueValue() == choice->getFalseValue() ? choice->getTrueValue() : nullptr;
  }
  if (auto *member = dyn_cast<ExtractValueInst>(&instruction)) {
    return insertedMember(*member);
  }
  if (!isa<FreezeInst>(instruction)) return nullptr;
  return isDefinedPointer(*instruction.getOperand(0)) ? instruction.getOperand(0) : nullptr;
}

// What is left of a detour would still count as a use of the value that took it.
bool isDeadDetour(const Instruction &instruction) {
  if (!instruction.use_empty()) return false;
  return isa<InsertValueInst, FreezeInst>(instruction) ||
         (isa<CastInst>(instruction) && isa<AllocaInst>(instruction.getOperand(0)));
}

}  // namespace

void dropRepetitions(Function &function) {
  // Code that cannot be reached may define a value by itself.
  EliminateUnreachableBlocks(function);
  SmallVector<Instruction *> all;
  for (BasicBlock *block : ReversePostOrderTraversal(&function))
    append_range(all, make_pointer_range(*block));

  SmallSetVector<Instruction *, 16> pending(all.rbegin(), all.rend());
  SmallPtrSet<Instruction *, 16> dropped;
  while (!pending.empty()) {
    Instruction *instruction = pending.pop_back_val();
    Value *earlier = repeatedValue(*instruction);
    if (!earlier || earlier == instruction || earlier->getType() != instruction->getType())
      continue;
    for (User *user : instruction->users()) {
      auto *later = cast<Instruction>(user);
      if (!dropped.contains(later)) pending.insert(later);
    }
    instruction->replaceAllUsesWith(earlier);
    dropped.insert(instruction);
  }
  for (Instruction *instruction : reverse(all)) {
    if (dropped.contains(instruction) || isDeadDetour(*instruction)) instruction->eraseFromParent();
  }
}

}  // namespace tenure
