// Splits each heap access to a vector or an aggregate that holds references into accesses of one
// reference each, so that barriers have only those to deal with.
//
// Masked loads and stores, gathers, scatters and their compressing forms become a branch for each
// lane, in the order of the lanes.

#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/runtime_calls.h"
#include "transforms/passes.h"

namespace tenure {
namespace {

using namespace llvm;

// Calls visit(index, type, offset) for each member of an aggregate, or lane of a vector.
template <typename Visit>
void forEachPart(Type *type, const DataLayout &layout, Visit visit) {
  if (auto *record = dyn_cast<StructType>(type)) {
    for (auto [index, field] : enumerate(record->elements())) {
      visit(index, field, layout.getStructLayout(record)->getElementOffset(index).getFixedValue());
    }
    return;
  }
  Type *element = type->getContainedType(0);
  uint64_t count = type->isArrayTy() ? type->getArrayNumElements()
                                     : cast<FixedVectorType>(type)->getNumElements();
  for (uint64_t index : seq(count)) visit(index, element, index * layout.getTypeAllocSize(element));
}

bool needsSplitting(Type *type) { return holdsReferences(type) && !type->isPointerTy(); }

Value *offsetBy(IRBuilderBase &builder, Value *address, uint64_t offset) {
  return offset == 0 ? address : builder.CreatePtrAdd(address, builder.getInt64(offset));
}

Value *splitLoad(IRBuilderBase &builder, LoadInst &whole, Type *type, uint64_t offset) {
  if (!needsSplitting(type)) {
    return builder.CreateAlignedLoad(type, offsetBy(builder, whole.getPointerOperand(), offset),
                                     commonAlignment(whole.getAlign(), offset), whole.isVolatile());
  }
  Value *result = PoisonValue::get(type);
  forEachPart(type, whole.getDataLayout(), [&](unsigned index, Type *part, uint64_t distance) {
    Value *value = splitLoad(builder, whole, part, offset + distance);
    result = type->isVectorTy() ? builder.CreateInsertElement(result, value, index)
                                : builder.CreateInsertValue(result, value, index);
  });
  return result;
}

void splitStore(IRBuilderBase &builder, StoreInst &whole, Value *value, uint64_t offset) {
  Type *type = value->getType();
  if (!needsSplitting(type)) {
    builder.CreateAlignedStore(value, offsetBy(builder, whole.getPointerOperand(), offset),
                               commonAlignment(whole.getAlign(), offset), whole.isVolatile());
    return;
  }
  forEachPart(type, whole.getDataLayout(), [&](unsigned index, Type *, uint64_t distance) {
    Value *part = type->isVectorTy() ? builder.CreateExtractElement(value, index)
                                     : builder.CreateExtractValue(value, index);
    splitStore(builder, whole, part, offset + distance);
  });
}

// The operands of a masked intrinsic. Its mask is its last operand, or last but the pass-through.
struct MaskedAccess {
  Value *address;
  Value *mask;
  Value *data;  // What is stored, or the pass-through of a load.
  bool isStore;
  bool isCompressed;
};

std::optional<MaskedAccess> asMaskedAccess(Instruction &instruction) {
  auto *call = dyn_cast<IntrinsicInst>(&instruction);
  if (!call) return std::nullopt;
  Intrinsic::ID id = call->getIntrinsicID();
  auto fromEnd = [&](unsigned index) { return call->getArgOperand(call->arg_size() - 1 - index); };
  switch (id) {
    case Intrinsic::masked_load:
    case Intrinsic::masked_gather:
    case Intrinsic::masked_expandload:
      return MaskedAccess{call->getArgOperand(0), fromEnd(1), fromEnd(0), false,
                          id == Intrinsic::masked_expandload};
    case Intrinsic::masked_store:
    case Intrinsic::masked_scatter:
    case Intrinsic::masked_compressstore:
      return MaskedAccess{call->getArgOperand(1), fromEnd(0), call->getArgOperand(0), true,
                          id == Intrinsic::masked_compressstore};
    default:
      return std::nullopt;
  }
}

Value *splitMasked(Instruction &call, const MaskedAccess &access) {
  IRBuilder<> builder(&call);
  Type *reference = referenceType(call.getContext());
  Value *result = access.data;
  Value *position = builder.getInt64(0);
  for (unsigned lane : seq(cast<FixedVectorType>(access.data->getType())->getNumElements())) {
    Value *isOn = builder.CreateExtractElement(access.mask, lane);
    Value *slot = access.address->getType()->isVectorTy()
                      ? builder.CreateExtractElement(access.address, lane)
                      : builder.CreateGEP(reference, access.address, position);
    position = builder.CreateAdd(position, access.isCompressed
                                               ? builder.CreateZExt(isOn, builder.getInt64Ty())
                                               : builder.getInt64(1));
    Value *laneValue = builder.CreateExtractElement(access.data, lane);
    BasicBlock *before = call.getParent();
    Instruction *taken = SplitBlockAndInsertIfThen(isOn, call.getIterator(), false);
    builder.SetInsertPoint(taken);
    Value *loaded = access.isStore ? nullptr : builder.CreateLoad(reference, slot);
    if (access.isStore) builder.CreateStore(laneValue, slot);
    builder.SetInsertPoint(&call);
    if (access.isStore) continue;
    PHINode *merged = builder.CreatePHI(reference, 2);
    merged->addIncoming(laneValue, before);
    merged->addIncoming(loaded, taken->getParent());
    result = builder.CreateInsertElement(result, merged, lane);
  }
  return result;
}

void scalarize(Instruction &instruction) {
  Value *result = nullptr;
  IRBuilder<> builder(&instruction);
  if (isa<LoadInst, StoreInst>(instruction)) {
    if (getLoadStoreAddressSpace(&instruction) != kReferenceAddressSpace ||
        !needsSplitting(getLoadStoreType(&instruction))) {
      return;
    }
    if (auto *store = dyn_cast<StoreInst>(&instruction)) {
      splitStore(builder, *store, store->getValueOperand(), 0);
    } else {
      result = splitLoad(builder, cast<LoadInst>(instruction), instruction.getType(), 0);
    }
  } else if (std::optional<MaskedAccess> access = asMaskedAccess(instruction);
             access && isReference(access->address->getType()) &&
             isReference(access->data->getType())) {
    result = splitMasked(instruction, *access);
  } else {
    return;
  }
  if (!instruction.getType()->isVoidTy()) instruction.replaceAllUsesWith(result);
  instruction.eraseFromParent();
}

}  // namespace

// LLVM merges a store of a zero aggregate into a neighbouring memset, references and all.
void ScalarizeAccessesEarlyPass::transform(Module &module, const Description &collector) {
  if (collector.barriers.beforeStore.empty() && !collector.barriers.onStores) return;
  for (Function *function : functionsOf(module, collector)) {
    for (StoreInst *store : collect<StoreInst>(*function)) scalarize(*store);
  }
}

void ScalarizeAccessesPass::transform(Module &module, const Description &collector) {
  if (!collector.requiresBarriers()) return;
  for (Function *function : functionsOf(module, collector)) {
    hoistStaticSlots(*function);
    SmallVector<Instruction *> all = collect<Instruction>(*function);
    for (Instruction *instruction : reverse(all)) scalarize(*instruction);
  }
}

}  // namespace tenure
