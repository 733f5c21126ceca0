// A slot's holder is the reference from which its function has computed the slot's address. That is
// an object's start only if every argument, result and loaded reference is one. So no function may
// let a pointer into an object go where managed code could take it up again.
//
// tenure-keep-bases has run, so a local variable with such a pointer gives it back with its base.

#include "transforms/lower/holders.h"

#include "llvm/IR/IntrinsicInst.h"
#include "transforms/analysis/addresses.h"
#include "transforms/analysis/locals.h"
#include "transforms/analysis/places.h"
#include "transforms/analysis/slot_pointers.h"
#include "transforms/ir/c_library.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/operations.h"

namespace tenure {
namespace {

using namespace llvm;

// Whether it points into the same object as its first operand.
bool isStep(const Value &value) {
  const auto *call = dyn_cast<IntrinsicInst>(&value);
  return isa<GetElementPtrInst>(value) || (call && (call->getIntrinsicID() == Intrinsic::ptrmask ||
                                                    call->isLaunderOrStripInvariantGroup()));
}

// Whether its references are some of its operands'.
bool isChoice(const Value &value) {
  return isa<ExtractElementInst, ExtractValueInst, FreezeInst, InsertElementInst, InsertValueInst,
             PHINode, SelectInst, ShuffleVectorInst>(value) &&
         holdsReferences(value.getType());
}

// Whether it may add more than a tag.
bool addsOffset(const Instruction &instruction, const Description &collector) {
  const DataLayout &layout = instruction.getDataLayout();
  if (!isReference(instruction.getType())) return false;
  if (makesReference(instruction)) {
    const auto *sum = dyn_cast<Instruction>(instruction.getOperand(0));
    return sum &&
           is_contained<unsigned>({Instruction::Add, Instruction::Sub, Instruction::GetElementPtr},
                                  sum->getOpcode()) &&
           !(sum->getType()->isIntegerTy() && isKnownImmediate(*sum, collector, layout));
  }
  const auto *step = dyn_cast<GetElementPtrInst>(&instruction);
  APInt distance(64, 0);
  return step && (!step->accumulateConstantOffset(layout, distance) ||
                  (distance.abs().getZExtValue() & ~collector.tagging.tag_mask) != 0);
}

bool isOnlyLoadedAndStored(AllocaInst &slot) {
  return isPrivate(slot) && none_of(pointersInto(slot), [](const Value *pointer) {
           return any_of(pointer->users(), IsaPred<MemTransferInst>);
         });
}

bool isSeenByNoBarrier(const CallBase &call, const Description &collector) {
  const auto *callee = dyn_cast<Function>(call.getCalledOperand());
  return classify(call) == CallKind::kNative ||
         (callee && (isBarrier(*callee, collector) || isLibraryFunction(*callee) ||
                     (callee->isIntrinsic() && !holdsReferences(call.getType()))));
}

}  // namespace

Holders::Holders(Function &function, const Description &collector, Reporter &reporter)
    : collector_(collector) {
  findOffsets(function);
  DenseMap<const AllocaInst *, bool> isVariable;
  auto leaves = [&](const Use &use) {
    const auto *user = cast<Instruction>(use.getUser());
    if (isStep(*user) || isChoice(*user)) return false;
    if (const auto *call = dyn_cast<CallBase>(user)) return !isSeenByNoBarrier(*call, collector);
    if (isa<AtomicCmpXchgInst, AtomicRMWInst>(user)) return use.getOperandNo() != 0;
    if (!isa<StoreInst>(user) || use.getOperandNo() != 0) return isa<ReturnInst>(user);
    auto *slot = dyn_cast<AllocaInst>(const_cast<Value *>(baseOf(user->getOperand(1))));
    if (!slot) return true;
    auto [known, isNew] = isVariable.try_emplace(slot);
    if (isNew) known->second = isOnlyLoadedAndStored(*slot);
    return !known->second;
  };
  for (Value *pointer : offset_) {
    for (const Use &use : make_filter_range(pointer->uses(), leaves)) {
      reporter.error(use.getUser(),
                     "a pointer into an object leaves its function here, and the barriers of " +
                         quote(collector.name) +
                         " need the object's start; pass or store the object and an offset");
    }
  }
}

void Holders::findOffsets(Function &function) {
  offset_.insert_range(collect<Instruction>(
      function, [this](const Instruction &each) { return addsOffset(each, collector_); }));
  for (size_t next = 0; next < offset_.size(); ++next) {
    for (User *user : offset_[next]->users()) {
      if (isStep(*user) || isChoice(*user)) offset_.insert(user);
    }
  }
}

// A choice among pointers has the same choice among their starts as its own.
Value *Holders::startOf(Value *pointer) {
  SmallVector<Value *> steps;
  while (offset_.contains(pointer) && !starts_.contains(pointer) && isStep(*pointer) &&
         cast<User>(pointer)->getOperand(0)->getType() == pointer->getType()) {
    pointer = cast<User>(steps.emplace_back(pointer))->getOperand(0);
  }
  Value *start = offset_.contains(pointer) ? starts_.lookup(pointer) : pointer;
  if (!start) {
    auto *own = cast<Instruction>(pointer);
    IRBuilder<> builder(own);
    if (isChoice(*own)) {
      start = unfinished_.emplace_back(builder.Insert(own->clone()));
    } else if (isStep(*own)) {
      start = builder.CreateVectorSplat(cast<VectorType>(own->getType())->getElementCount(),
                                        startOf(own->getOperand(0)));
    } else {
      start = Constant::getNullValue(own->getType());
    }
    steps.push_back(pointer);
  }
  for (Value *step : steps) starts_[step] = start;
  return start;
}

Value *Holders::of(IRBuilderBase &builder, Value *slot) {
  Value *start = startOf(slot);
  while (!unfinished_.empty()) {
    for (Use &use : unfinished_.pop_back_val()->operands()) use.set(startOf(use));
  }
  uint64_t tags = collector_.tagging.tag_mask;
  return tags == 0 ? start
                   : builder.CreateIntrinsic(start->getType(), Intrinsic::ptrmask,
                                             {start, builder.getInt64(~tags)});
}

}  // namespace tenure
