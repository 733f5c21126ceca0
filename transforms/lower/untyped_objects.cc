#include "transforms/lower/untyped_objects.h"

#include "llvm/IR/IntrinsicInst.h"
#include "transforms/analysis/places.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/operations.h"
#include "transforms/ir/slots.h"

namespace tenure {
namespace {

using namespace llvm;

// An allocation that may be of plain data with a tail, or a call whose callee is out of sight.
bool mayMakeBytes(const Value &origin) {
  const auto *call = dyn_cast<CallBase>(&origin);
  if (!call || isa<IntrinsicInst>(call)) return false;
  std::optional<Operation> operation = operationOf(*call);
  if (operation != Operation::kAlloc) return !operation;
  const auto *count = dyn_cast<ConstantInt>(call->getArgOperand(1));
  if (count && count->isZero()) return false;
  Type *type = declaredTypeOf(*call);
  return !type || (!holdsReferences(type) && shapeOf(type, false, call->getDataLayout()).element);
}

int64_t offsetOf(const Instruction &access) {
  const Value *address = getLoadStorePointerOperand(&access);
  APInt offset(access.getDataLayout().getIndexTypeSizeInBits(address->getType()), 0);
  address->stripAndAccumulateConstantOffsets(access.getDataLayout(), offset, true);
  return offset.getSExtValue();
}

}  // namespace

// Most arrays of bytes that are stored are strings, and their sizes vary.
UntypedObjects::UntypedObjects(Module &module, OriginAnalysis &origins) : origins_(origins) {
  for (Function *function : managedFunctions(module)) {
    for (StoreInst *store : collect<StoreInst>(*function)) {
      if (!isReference(store->getValueOperand()->getType()) ||
          isa<AllocaInst>(store->getPointerOperand()))
        continue;
      OriginAnalysis::Origins stored = origins_.ofValue(store->getValueOperand());
      if (any_of(stored, [&](const Value *origin) {
            return mayMakeBytes(*origin) && hasSizeOfRecord(cast<CallBase>(*origin));
          }))
        fields_.insert(offsetOf(*store));
    }
  }
}

bool UntypedObjects::hasSizeOfRecord(const CallBase &call) {
  return any_of(call.args(), [&](const Value *argument) {
    return argument->getType()->isIntegerTy() &&
           any_of(origins_.ofValue(argument), [](const Value *origin) {
             const auto *size = dyn_cast<ConstantInt>(origin);
             return size && !size->isZero() && size->getLimitedValue() % kWordSize == 0;
           });
  });
}

bool UntypedObjects::mayBe(const Value *reference) {
  return any_of(origins_.ofValue(reference), [&](const Value *origin) {
    const auto *load = dyn_cast<LoadInst>(origin);
    return load ? fields_.contains(offsetOf(*load)) : mayMakeBytes(*origin);
  });
}

}  // namespace tenure
