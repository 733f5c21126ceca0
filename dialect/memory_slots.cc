// Lets upstream's mem2reg and SROA work on gc.alloca.
//
// SROA knows a record's members by their names, and an array's by their indices as i64s.

#include "dialect/dialect.h"
#include "dialect/op_support.h"
#include "mlir/Dialect/LLVMIR/LLVMTypes.h"
#include "mlir/IR/Builders.h"

using namespace mlir;

namespace tenure::gc {
namespace {

// A longer array stays whole, since each of its elements would cost a pass over the function.
constexpr int64_t kMaxSplitLength = 16;

Attribute indexKey(MLIRContext *context, int64_t index) {
  return Builder(context).getI64IntegerAttr(index);
}

// In order. Empty if the type is not split.
SmallVector<std::pair<Attribute, Type>> membersOf(Type type) {
  SmallVector<std::pair<Attribute, Type>> members;
  if (auto record = dyn_cast<RecordType>(type)) {
    for (const Field &field : record.getFields()) members.emplace_back(field.name, field.type);
  } else if (auto array = dyn_cast<ArrayType>(type);
             array && array.getLength() <= kMaxSplitLength) {
    for (int64_t index = 0; index < array.getLength(); ++index) {
      members.emplace_back(indexKey(type.getContext(), index), array.getElementType());
    }
  }
  return members;
}

Attribute keyOf(FieldOp op) { return op.getFieldAttr(); }

Attribute keyOf(ElementOp op) {
  std::optional<int64_t> index = constantOf(op.getIndex());
  return index ? indexKey(op.getContext(), *index) : Attribute();
}

MemorySlot slotOf(Value address) { return {address, referentOf(address.getType())}; }

template <typename Op>
bool canRewireMember(Op op, const DestructurableMemorySlot &slot,
                     SmallPtrSetImpl<Attribute> &usedIndices,
                     SmallVectorImpl<MemorySlot> &mustBeSafelyUsed) {
  Attribute key = keyOf(op);
  if (!key || !slot.subelementTypes.contains(key)) return false;
  usedIndices.insert(key);
  mustBeSafelyUsed.push_back(slotOf(op));
  return true;
}

template <typename Op>
DeletionKind rewireMember(Op op, DenseMap<Attribute, MemorySlot> &subslots) {
  op.replaceAllUsesWith(subslots.at(keyOf(op)).ptr);
  return DeletionKind::Delete;
}

}  // namespace

// gc.alloca

SmallVector<MemorySlot> AllocaOp::getPromotableSlots() {
  if (getCount()) return {};
  // The value may become an operand of any branch, and the LLVM dialect's take only its own types.
  auto hasLlvmBranch = [](Block &block) {
    Operation *branch = block.mightHaveTerminator() ? block.getTerminator() : nullptr;
    return branch && branch->getNumSuccessors() != 0 &&
           branch->getName().getDialectNamespace() == "llvm";
  };
  if (!LLVM::isCompatibleType(getType().getReferent()) &&
      llvm::any_of(*(*this)->getParentRegion(), hasLlvmBranch)) {
    return {};
  }
  return {slotOf(getResult())};
}

Value AllocaOp::getDefaultValue(const MemorySlot &slot, OpBuilder &builder) {
  return createZero(builder, getLoc(), slot.elemType);
}

void AllocaOp::handleBlockArgument(const MemorySlot &, BlockArgument, OpBuilder &) {}

std::optional<PromotableAllocationOpInterface> AllocaOp::handlePromotionComplete(const MemorySlot &,
                                                                                 Value defaultValue,
                                                                                 OpBuilder &) {
  if (defaultValue && defaultValue.use_empty()) defaultValue.getDefiningOp()->erase();
  erase();
  return std::nullopt;
}

SmallVector<DestructurableMemorySlot> AllocaOp::getDestructurableSlots() {
  auto members = membersOf(getType().getReferent());
  if (members.empty()) return {};
  return {{slotOf(getResult()), {members.begin(), members.end()}}};
}

DenseMap<Attribute, MemorySlot> AllocaOp::destructure(
    const DestructurableMemorySlot &slot, const SmallPtrSetImpl<Attribute> &usedIndices,
    OpBuilder &builder, SmallVectorImpl<DestructurableAllocationOpInterface> &newAllocators) {
  builder.setInsertionPointAfter(*this);
  DenseMap<Attribute, MemorySlot> subslots;
  for (auto [key, type] : membersOf(slot.elemType)) {
    if (!usedIndices.contains(key)) continue;
    auto member = AllocaOp::create(builder, getLoc(), PtrType::get(type), Value());
    newAllocators.push_back(member);
    subslots.try_emplace(key, slotOf(member));
  }
  return subslots;
}

std::optional<DestructurableAllocationOpInterface> AllocaOp::handleDestructuringComplete(
    const DestructurableMemorySlot &, OpBuilder &) {
  erase();
  return std::nullopt;
}

// gc.load

bool LoadOp::loadsFrom(const MemorySlot &slot) { return getAddress() == slot.ptr; }

bool LoadOp::storesTo(const MemorySlot &) { return false; }

Value LoadOp::getStored(const MemorySlot &, OpBuilder &, Value, const DataLayout &) { return {}; }

bool LoadOp::canUsesBeRemoved(const MemorySlot &slot, const SmallPtrSetImpl<OpOperand *> &,
                              SmallVectorImpl<OpOperand *> &, const DataLayout &) {
  return loadsFrom(slot);
}

DeletionKind LoadOp::removeBlockingUses(const MemorySlot &, const SmallPtrSetImpl<OpOperand *> &,
                                        OpBuilder &, Value reachingDefinition, const DataLayout &) {
  getResult().replaceAllUsesWith(reachingDefinition);
  return DeletionKind::Delete;
}

LogicalResult LoadOp::ensureOnlySafeAccesses(const MemorySlot &, SmallVectorImpl<MemorySlot> &,
                                             const DataLayout &) {
  return success();
}

// gc.store

bool StoreOp::loadsFrom(const MemorySlot &) { return false; }

bool StoreOp::storesTo(const MemorySlot &slot) { return getAddress() == slot.ptr; }

Value StoreOp::getStored(const MemorySlot &, OpBuilder &, Value, const DataLayout &) {
  return getValue();
}

bool StoreOp::canUsesBeRemoved(const MemorySlot &slot, const SmallPtrSetImpl<OpOperand *> &,
                               SmallVectorImpl<OpOperand *> &, const DataLayout &) {
  return storesTo(slot) && getValue() != slot.ptr;
}

DeletionKind StoreOp::removeBlockingUses(const MemorySlot &, const SmallPtrSetImpl<OpOperand *> &,
                                         OpBuilder &, Value, const DataLayout &) {
  return DeletionKind::Delete;
}

LogicalResult StoreOp::ensureOnlySafeAccesses(const MemorySlot &slot, SmallVectorImpl<MemorySlot> &,
                                              const DataLayout &) {
  return success(getValue() != slot.ptr);
}

// Clearing the whole is clearing each member that is used.
bool StoreOp::canRewire(const DestructurableMemorySlot &slot, SmallPtrSetImpl<Attribute> &,
                        SmallVectorImpl<MemorySlot> &, const DataLayout &) {
  return storesTo(slot) && isZero(getValue());
}

DeletionKind StoreOp::rewire(const DestructurableMemorySlot &slot,
                             DenseMap<Attribute, MemorySlot> &subslots, OpBuilder &builder,
                             const DataLayout &) {
  for (auto [key, type] : membersOf(slot.elemType)) {
    auto member = subslots.find(key);
    if (member == subslots.end()) continue;
    StoreOp::create(builder, getLoc(), createZero(builder, getLoc(), type), member->second.ptr);
  }
  return DeletionKind::Delete;
}

// gc.field and gc.element. Only a cast or an offset leads out of a member, and neither is safe.

LogicalResult FieldOp::ensureOnlySafeAccesses(const MemorySlot &,
                                              SmallVectorImpl<MemorySlot> &mustBeSafelyUsed,
                                              const DataLayout &) {
  mustBeSafelyUsed.push_back(slotOf(getResult()));
  return success();
}

bool FieldOp::canRewire(const DestructurableMemorySlot &slot,
                        SmallPtrSetImpl<Attribute> &usedIndices,
                        SmallVectorImpl<MemorySlot> &mustBeSafelyUsed, const DataLayout &) {
  return canRewireMember(*this, slot, usedIndices, mustBeSafelyUsed);
}

DeletionKind FieldOp::rewire(const DestructurableMemorySlot &,
                             DenseMap<Attribute, MemorySlot> &subslots, OpBuilder &,
                             const DataLayout &) {
  return rewireMember(*this, subslots);
}

LogicalResult ElementOp::ensureOnlySafeAccesses(const MemorySlot &,
                                                SmallVectorImpl<MemorySlot> &mustBeSafelyUsed,
                                                const DataLayout &) {
  mustBeSafelyUsed.push_back(slotOf(getResult()));
  return success();
}

bool ElementOp::canRewire(const DestructurableMemorySlot &slot,
                          SmallPtrSetImpl<Attribute> &usedIndices,
                          SmallVectorImpl<MemorySlot> &mustBeSafelyUsed, const DataLayout &) {
  return canRewireMember(*this, slot, usedIndices, mustBeSafelyUsed);
}

DeletionKind ElementOp::rewire(const DestructurableMemorySlot &,
                               DenseMap<Attribute, MemorySlot> &subslots, OpBuilder &,
                               const DataLayout &) {
  return rewireMember(*this, subslots);
}

}  // namespace tenure::gc
