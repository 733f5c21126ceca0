// Checks where references are stored, and what they are made from.
//
// These go by the types that the input shows. Where it shows none they are silent, and the
// `tenure-checked` collector finds the same faults at run time.

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "transforms/analysis/copies.h"
#include "transforms/analysis/raw_accesses.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/operations.h"
#include "transforms/verify/checks.h"

namespace tenure {
namespace {

using namespace llvm;

constexpr size_t kMaxOrigins = 32;

bool isCallTo(const Value *value, ArrayRef<StringRef> names) {
  const auto *call = dyn_cast<CallBase>(value);
  return call && call->getCalledFunction() &&
         is_contained(names, call->getCalledFunction()->getName());
}

bool isFromMalloc(const Value *pointer) {
  return isCallTo(baseOf(pointer),
                  {"aligned_alloc", "calloc", "malloc", "realloc", "_Znam", "_Znwm"});
}

bool isOnStack(const Value *pointer) { return isa<AllocaInst, Argument>(baseOf(pointer)); }

bool isGcRoot(const Value *slot) {
  return isa<AllocaInst>(slot) &&
         any_of(slot->users(), [](const User *user) { return isCallTo(user, {"llvm.gcroot"}); });
}

class Checker {
 public:
  Checker(Function &function, const AddressFlow &flow, const Description &collector,
          Reporter &reporter)
      : layout_(function.getDataLayout()),
        flow_(flow),
        collector_(collector),
        reporter_(reporter),
        hasRawReferences_(usesRawReferences(*function.getParent())),
        contents_(function) {}

  void check(Instruction &instruction) {
    auto operand = [&](unsigned index) { return instruction.getOperand(index); };
    if (isa<StoreInst>(instruction)) {
      checkStore(instruction, operand(0), operand(1));
    } else if (isa<AtomicRMWInst>(instruction)) {
      checkStore(instruction, operand(1), operand(0));
    } else if (isa<AtomicCmpXchgInst>(instruction)) {
      checkStore(instruction, operand(2), operand(0));
    } else if (isa<LoadInst>(instruction)) {
      checkRawAccess(instruction, instruction.getType(), operand(0));
    } else if (isa<AddrSpaceCastInst>(instruction) && makesReference(instruction)) {
      checkCast(instruction);
    } else if (std::optional<BulkOperation> bulk = BulkOperation::of(instruction)) {
      checkBulk(*bulk);
    } else if (isAllocation(operationOf(instruction))) {
      checkAllocation(instruction, reporter_);
    } else if (is_contained({Operation::kPin, Operation::kUnpin}, operationOf(instruction))) {
      checkPinSlot(instruction, *operand(0));
    } else if (isCallTo(&instruction, {"llvm.gcwrite"})) {
      checkTarget(instruction, referenceType(instruction.getContext()), operand(2));
    }
  }

 private:
  void checkStore(const Instruction &store, const Value *value, const Value *address) {
    Type *type = value->getType();
    const auto *object = dyn_cast<GlobalVariable>(baseOf(address));
    if (object && object->isConstant() && isReference(object->getType())) {
      return reporter_.error(&store, "the static object " + quote(object->getName()) +
                                         " is constant; make it writable");
    }
    if (holdsReferences(type)) {
      checkTarget(store, type, address);
      checkRawAccess(store, type, address);
      return;
    }
    auto carried = flow_.all().find(value);
    if (carried != flow_.all().end() && isExposed(carried->second, type, address)) return;
    if (carried == flow_.all().end() || !carried->second.isVerbatim || !collector_.moves ||
        isGcRoot(baseOf(address)) || isKnownImmediate(*value, collector_, layout_)) {
      return;
    }
    reporter_.error(&store,
                    "a reference is stored as plain bytes, where the collector cannot update it; "
                    "store it as a ptr addrspace(1)",
                    {{carried->second.source, "it is turned into bytes here"}});
  }

  // The object of a cast keeps its address from then on, so the number is right as a number. A load
  // that reads a reference as one does not tell the collector.
  bool isExposed(const AddressFlow::Address &number, Type *type, const Value *address) const {
    if (!collector_.services.exposure || type->isPtrOrPtrVectorTy() || isa<LoadInst>(number.source))
      return false;
    std::optional<Place> place = declaredPlace(address, layout_);
    if (!place) place = addressedPlace(address, layout_);
    return !place || place->kindAt(0, layout_) >= SlotKind::kData;
  }

  // A stack slot of the wrong type is handled: it pins.
  void checkTarget(const Instruction &store, Type *type, const Value *address) {
    std::optional<Place> place = declaredPlace(address, layout_);
    if (isFromMalloc(address)) {
      reporter_.error(&store,
                      "a reference is stored as plain bytes, in memory from malloc, which the "
                      "collector does not see; get the memory from tenure.alloc_block, or keep the "
                      "reference in a heap object, a global or a stack slot");
    } else if (place && !isOnStack(address) && storesReferenceAsData(type, *place, layout_)) {
      reporter_.error(&store,
                      "a reference is stored as plain bytes: the type of this memory has none at "
                      "offset " +
                          Twine(place->offset) + "; declare a ptr addrspace(1) there",
                      {{baseOf(address), "the memory gets its type here"}});
    }
  }

  // Protection turns the simple cases into accesses through the reference.
  void checkRawAccess(const Instruction &access, Type *type, const Value *address) {
    if (!holdsReferences(type) || !flow_.contains(address) || isOffsetFromReference(address))
      return;
    reporter_.error(&access,
                    "a reference in an object is accessed through a raw pointer, which gets no "
                    "barrier; compute the address from the reference",
                    {{flow_.all().lookup(address).source, "the raw pointer is made here"}});
  }

  void checkPinSlot(const Instruction &call, const Value &operand) {
    const auto *slot = dyn_cast<AllocaInst>(&operand);
    if (slot && slot->isStaticAlloca() && slot->getAllocatedType() == slot->getType()) return;
    reporter_.error(&call,
                    "a scoped pin lies in its function's frame; give it an 'alloca ptr' of the "
                    "entry block, or call tenure_pin and tenure_unpin");
  }

  void checkCast(const Instruction &conversion) {
    if (hasRawReferences_ || flow_.contains(conversion.getOperand(0)) ||
        conversion.hasMetadata(kAcceptedCastMetadata))
      return;
    SmallVector<const Value *> origins;
    getUnderlyingObjects(conversion.getOperand(0), origins, nullptr, kMaxOrigins);
    if (all_of(origins, [](const Value *origin) {
          return isa<Constant, AllocaInst>(baseOf(origin)) ||
                 isCallTo(origin, {kPinFunction, "tenure_pin", "tenure_fixed_address"});
        })) {
      return;
    }
    reporter_.error(&conversion,
                    "an unknown raw pointer is cast to a reference; keep the object as a reference "
                    "throughout, or, for an address outside the heap, use inttoptr");
  }

  void checkBulk(const BulkOperation &operation) {
    Contents contents = contents_.of(operation);
    if (planFor(operation, contents, collector_) == Plan::kImpossible) {
      return reporter_.error(operation.call, impossibleCopyMessage(collector_));
    }
    if (contents.kind != Contents::kTyped || !operation.from) return;
    for (const Value *side : {operation.to, operation.from}) {
      checkRawAccess(*operation.call, contents.place.type, side);
    }
    if (isOnStack(operation.to)) return;
    // Only the source's own type is evidence that references are in fact copied.
    std::optional<Place> source = declaredPlace(operation.from, layout_);
    bool copiesReferences = operation.call->getParamElementType(1) ||
                            (source && coversReferences(*source, operation.size, layout_));
    if (!copiesReferences) return;
    if (isFromMalloc(operation.to)) {
      reporter_.error(operation.call,
                      "references are stored as plain bytes, by a copy into memory from malloc, "
                      "which the collector does not see; get the memory from tenure.alloc_block");
    } else if (contents_.isPlain(operation.to, operation.size)) {
      reporter_.error(operation.call,
                      "references are stored as plain bytes, by a copy into memory whose type has "
                      "none; give the target the type of the source",
                      {{baseOf(operation.to), "the memory gets its type here"}});
    }
  }

  const DataLayout &layout_;
  const AddressFlow &flow_;
  const Description &collector_;
  Reporter &reporter_;
  bool hasRawReferences_;
  ContentAnalysis contents_;
};

}  // namespace

void checkAllocation(const Instruction &allocation, Reporter &reporter) {
  const Value *operand = allocation.getOperand(0);
  const auto *global = dyn_cast<GlobalVariable>(operand);
  if (isa<ConstantData, Function>(operand) ||
      (global && !global->isDeclaration() && !objectTypeOfLayout(*global) &&
       global->getSection() != kLayoutSection)) {
    reporter.error(&allocation,
                   "the first argument is not a layout; declare one as a constant of type "
                   "{ ptr, [0 x T] } in the section \"tenure.layout\"");
  }
  Type *type = objectTypeOfLayout(*operand);
  const auto *count = dyn_cast<ConstantInt>(allocation.getOperand(1));
  if (type && count && count->getZExtValue() > 1 &&
      !shapeOf(type, false, allocation.getDataLayout()).element) {
    reporter.error(&allocation,
                   "this layout has no tail, so the count would be ignored; an array's layout "
                   "has the type { ptr, [0 x [0 x T]] }");
  }
}

void checkMemory(Function &function, const AddressFlow &flow, const Description &collector,
                 Reporter &reporter) {
  Checker checker(function, flow, collector, reporter);
  for (Instruction &instruction : instructions(function)) checker.check(instruction);
}

}  // namespace tenure
