// Checks that an interior pointer is stored only in a slot that is marked for one.

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Operator.h"
#include "llvm/Support/KnownBits.h"
#include "transforms/analysis/places.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/operations.h"
#include "transforms/verify/checks.h"

namespace tenure {
namespace {

using namespace llvm;

constexpr size_t kMaxOrigins = 32;

bool isGlobalOrBlock(const Value &base) {
  return isa<GlobalValue>(base) || operationOf(base) == Operation::kAllocBlock;
}

struct Checker {
  void checkInterior(const Instruction &store, const Value *value, const Value *address) {
    bool isChecked = isReference(address->getType()) ? !isOnStackSlot(address)
                                                     : isGlobalOrBlock(*baseOf(address));
    if (!isChecked) return;
    std::optional<Place> place = declaredPlace(address, layout_);
    if (!place) place = addressedPlace(address, layout_);
    checkInteriorPart(store, value, place, 0, 0);
  }

  static bool isOnStackSlot(const Value *address) { return isa<AllocaInst>(baseOf(address)); }

  // `part` is stored `offset` bytes after the store's address.
  void checkInteriorPart(const Instruction &store, const Value *part,
                         const std::optional<Place> &place, uint64_t offset, size_t depth) {
    if (!holdsReferences(part->getType()) || depth == kMaxOrigins) return;
    if (const auto *insertion = dyn_cast<InsertValueInst>(part)) {
      if (!place) return checkInteriorPart(store, part, Place{part->getType(), 0, false}, 0, depth);
      checkInteriorPart(store, insertion->getAggregateOperand(), place, offset, depth + 1);
      IRBuilder<> builder(store.getContext());
      SmallVector<Value *> path = {builder.getInt32(0)};
      for (unsigned index : insertion->indices()) path.push_back(builder.getInt32(index));
      return checkInteriorPart(store, insertion->getInsertedValueOperand(), place,
                               offset + layout_.getIndexedOffsetInType(part->getType(), path),
                               depth + 1);
    }
    if (!part->getType()->isPointerTy()) return;
    if (place && place->kindAt(offset, layout_) == SlotKind::kInterior) return;
    if (const Value *offsetting = findInteriorOrigin(part)) {
      reporter_.error(
          &store,
          "an interior pointer is stored in a slot that is not marked for one; store the "
          "object and an offset, a !gc.box or a TENURE_INTERIOR, or, in LLVM IR, give the slot the "
          "type { [0 x ptr addrspace(1)], ptr addrspace(1) } and address it through that",
          {{offsetting, "it is made here"}});
    }
  }

  // The address computation, if any, that makes `value` point past the start of an object.
  const Value *findInteriorOrigin(const Value *value) const {
    SmallSetVector<const Value *, 8> origins;
    origins.insert(value);
    for (size_t i = 0; i < std::min(origins.size(), kMaxOrigins); ++i) {
      const Value *origin = origins[i];
      if (const auto *phi = dyn_cast<PHINode>(origin)) {
        for (const Value *incoming : phi->incoming_values()) origins.insert(incoming);
      } else if (const auto *choice = dyn_cast<SelectInst>(origin)) {
        origins.insert(choice->getTrueValue());
        origins.insert(choice->getFalseValue());
      } else if (isa<GetElementPtrInst>(origin) && isInterior(origin)) {
        return origin;
      } else if (isa<FreezeInst, GetElementPtrInst>(origin)) {
        const auto *offset = dyn_cast<GetElementPtrInst>(origin);
        if (!offset || offset->hasAllZeroIndices())
          origins.insert(cast<User>(origin)->getOperand(0));
      }
    }
    return nullptr;
  }

  // An offset that sets only tag bits makes no interior pointer, and a negative one may lead back
  // to the start.
  bool isInterior(const Value *pointer) const {
    const Value *base = baseOf(pointer);
    if (isa<Constant, IntToPtrInst>(base) || operationOf(*base) == Operation::kTag) return false;
    SmallMapVector<Value *, APInt, 4> variables;
    APInt constant(64, 0);
    for (; isa<GEPOperator>(pointer) && pointer != base;
         pointer = cast<User>(pointer)->getOperand(0)) {
      if (!cast<GEPOperator>(pointer)->collectOffset(layout_, 64, variables, constant))
        return false;
    }
    uint64_t addressBits = ~collector_.tagging.tag_mask;
    if (constant.isNegative() && (constant.getZExtValue() & addressBits) >> 47) return false;
    return (constant.getZExtValue() & addressBits) != 0 || any_of(variables, [&](const auto &term) {
             KnownBits index = computeKnownBits(term.first, layout_).sextOrTrunc(64);
             KnownBits offset = KnownBits::mul(index, KnownBits::makeConstant(term.second));
             return !term.second.isNegative() && (~offset.Zero.getZExtValue() & addressBits) != 0 &&
                    !isNegation(term.first);
           });
  }

  static bool isNegation(const Value *index) {
    const auto *difference = dyn_cast<SubOperator>(index);
    const auto *from = difference ? dyn_cast<Constant>(difference->getOperand(0)) : nullptr;
    return from && from->isNullValue();
  }

  const DataLayout &layout_;
  const Description &collector_;
  Reporter &reporter_;
};

}  // namespace

void checkInterior(Function &function, const Description &collector, Reporter &reporter) {
  if (collector.interiorPointersInHeap) return;
  Checker checker = {function.getDataLayout(), collector, reporter};
  for (Instruction &each : instructions(function)) {
    if (isa<StoreInst>(each)) checker.checkInterior(each, each.getOperand(0), each.getOperand(1));
    if (isa<AtomicRMWInst, AtomicCmpXchgInst>(each))
      checker.checkInterior(each, each.getOperand(each.getNumOperands() - 1), each.getOperand(0));
  }
}

}  // namespace tenure
