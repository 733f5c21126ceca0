#include "transforms/analysis/bases.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "transforms/ir/managed_ir.h"

namespace tenure {
namespace {

using namespace llvm;

Value *onlyOutcomeOf(Instruction &choice) {
  if (auto *phi = dyn_cast<PHINode>(&choice)) return phi->hasConstantValue();
  bool isSame = isa<SelectInst>(choice) && choice.getOperand(1) == choice.getOperand(2);
  return isSame ? choice.getOperand(1) : nullptr;
}

}  // namespace

bool isStep(const Value &value) {
  const auto *call = dyn_cast<IntrinsicInst>(&value);
  return isa<GetElementPtrInst>(value) || (call && (call->getIntrinsicID() == Intrinsic::ptrmask ||
                                                    call->isLaunderOrStripInvariantGroup()));
}

bool isChoice(const Value &value) {
  return isa<ExtractElementInst, ExtractValueInst, FreezeInst, InsertElementInst, InsertValueInst,
             PHINode, SelectInst, ShuffleVectorInst>(value) &&
         holdsReferences(value.getType());
}

SmallVector<Instruction *> offsetsIn(Function &function) {
  return collect<Instruction>(function, [](const Instruction &each) {
    return isa<GetElementPtrInst>(each) && isReference(each.getType());
  });
}

void Bases::add(ArrayRef<Instruction *> sources) {
  size_t next = derived_.size();
  for (derived_.insert_range(sources); next < derived_.size(); ++next) {
    for (User *user : derived_[next]->users()) {
      if (isStep(*user) || isChoice(*user)) derived_.insert(user);
    }
  }
}

void Bases::set(Value &derived, Value &base) {
  derived_.insert(&derived);
  bases_[&derived] = &base;
}

Value *Bases::of(Value *value) {
  Value *base = begin(value);
  while (finished_ < choices_.size()) {
    for (Use &use : choices_[finished_++]->operands()) use.set(begin(use));
  }
  return base;
}

Value *Bases::begin(Value *value) {
  SmallVector<Value *> steps;
  while (derived_.contains(value) && !bases_.contains(value) && isStep(*value) &&
         cast<User>(value)->getOperand(0)->getType() == value->getType()) {
    value = cast<User>(steps.emplace_back(value))->getOperand(0);
  }
  Value *base = derived_.contains(value) ? static_cast<Value *>(bases_.lookup(value)) : value;
  if (!base) {
    auto *own = cast<Instruction>(value);
    if (isChoice(*own)) {
      base = choices_.emplace_back(own->clone());
      choices_.back()->insertBefore(own->getIterator());
    } else if (isStep(*own)) {
      ElementCount lanes = cast<VectorType>(own->getType())->getElementCount();
      base = IRBuilder<>(own).CreateVectorSplat(lanes, begin(own->getOperand(0)));
    } else {
      base = Constant::getNullValue(own->getType());
    }
    steps.push_back(value);
  }
  for (Value *step : steps) bases_[step] = base;
  return base;
}

void Bases::simplify() {
  foldTrivialChoices(std::exchange(choices_, {}));
  finished_ = 0;
}

void foldTrivialChoices(ArrayRef<Instruction *> choices) {
  SmallPtrSet<User *, 16> left(from_range, choices);
  for (SmallVector<Instruction *> pending(reverse(choices)); !pending.empty();) {
    Instruction *choice = pending.pop_back_val();
    Value *outcome = left.contains(choice) ? onlyOutcomeOf(*choice) : nullptr;
    if (!outcome) continue;
    left.erase(choice);
    for (User *user : choice->users()) {
      if (left.contains(user)) pending.push_back(cast<Instruction>(user));
    }
    choice->replaceAllUsesWith(outcome);
    choice->eraseFromParent();
  }
}

}  // namespace tenure
