// A slot's holder is the reference from which its function has computed the slot's address. That is
// an object's start only if every argument, result and loaded reference is one. So no function may
// let a pointer into an object go where managed code could take it up again.
//
// tenure-keep-bases has run, so a local variable with such a pointer gives it back with its base.

#include "transforms/lower/holders.h"

#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"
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

// All that a number is made of, back to the addresses in it and through its tags.
SmallSetVector<const Value *, 8> partsOf(const Value &number) {
  SmallSetVector<const Value *, 8> parts;
  parts.insert(&number);
  for (size_t next = 0; next < parts.size(); ++next) {
    const auto *part = dyn_cast<Instruction>(parts[next]);
    if (!part || takesAddress(*part)) continue;
    const auto *variable =
        isa<LoadInst>(part) ? dyn_cast<AllocaInst>(part->getOperand(0)) : nullptr;
    if (variable) {
      for (const User *user : variable->users()) {
        if (isa<StoreInst>(user)) parts.insert(user->getOperand(0));
      }
    } else if (part->isBitwiseLogicOp() || isa<CastInst, FreezeInst, PHINode, SelectInst>(part)) {
      for (const Value *operand : part->operand_values()) {
        if (!operand->getType()->isIntOrIntVectorTy(1)) parts.insert(operand);
      }
    }
  }
  return parts;
}

// A small step forwards from a reference that may have a tag can also lead to its second word.
bool onlyChangesTag(const GetElementPtrInst &step, const Description &collector) {
  APInt distance(64, 0);
  return step.accumulateConstantOffset(step.getDataLayout(), distance) &&
         (distance.abs().getZExtValue() & ~collector.tagging.tag_mask) == 0 &&
         (distance.isNonPositive() || operationOf(*step.getOperand(0)) == Operation::kAlloc);
}

// Whether it may add more than a tag.
bool addsOffset(const Instruction &instruction, const Description &collector) {
  if (!isReference(instruction.getType())) return false;
  if (const auto *step = dyn_cast<GetElementPtrInst>(&instruction))
    return !onlyChangesTag(*step, collector);
  if (!makesReference(instruction)) return false;
  const Value &number = *instruction.getOperand(0);
  return !(number.getType()->isIntegerTy() &&
           isKnownImmediate(number, collector, instruction.getDataLayout())) &&
         any_of(partsOf(number), IsaPred<AddOperator, GetElementPtrInst, SubOperator>);
}

// Whether native code or a number has made it, so that it may point anywhere.
bool isForeign(const Instruction &instruction) {
  if (makesReference(instruction)) return true;
  const auto *call = dyn_cast<CallBase>(&instruction);
  const auto *callee = call ? dyn_cast<Function>(call->getCalledOperand()) : nullptr;
  return call && holdsReferences(call->getType()) &&
         (classify(*call) == CallKind::kNative || (callee && isLibraryFunction(*callee)));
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
  bases_.add(collect<Instruction>(
      function, [&](const Instruction &each) { return addsOffset(each, collector); }));
  SmallPtrSet<const MDNode *, 8> reported;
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
  for (Value *pointer : bases_.derived()) {
    for (const Use &use : make_filter_range(pointer->uses(), leaves)) {
      const MDNode *line = cast<Instruction>(use.getUser())->getDebugLoc().getAsMDNode();
      if (line && !reported.insert(line).second) continue;
      reporter.error(
          use.getUser(),
          "a pointer into an object leaves its function here, and the barriers of " +
              quote(collector.name) +
              " need the object's start; pass or store the object and an offset" +
              (collector.tagging.tag_mask != 0 ? ", and set a tag with an integer 'or'" : ""));
    }
  }
  // A small step backwards may take a tag off, or lead out of the object.
  bases_.add(offsetsIn(function));
  bases_.add(collect<Instruction>(function, isForeign));
}

Value *Holders::of(IRBuilderBase &builder, Value *slot) {
  Value *start = bases_.of(slot);
  uint64_t tags = collector_.tagging.tag_mask;
  return tags == 0 ? start
                   : builder.CreateIntrinsic(start->getType(), Intrinsic::ptrmask,
                                             {start, builder.getInt64(~tags)});
}

}  // namespace tenure
