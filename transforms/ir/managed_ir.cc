#include "transforms/ir/managed_ir.h"

#include "collector/strategy.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/IntrinsicInst.h"
#include "transforms/ir/c_library.h"
#include "transforms/ir/coroutines.h"
#include "transforms/ir/operations.h"
#include "transforms/ir/packed.h"

namespace tenure {
namespace {

using namespace llvm;

constexpr StringLiteral kBarrierStageAttribute = "tenure-barriers";

// The set keeps this linear for a type that names the same parts many times over.
bool holdsReferences(const Type *type, SmallPtrSetImpl<const Type *> &seen) {
  if (!type->isAggregateType()) return isReference(type);
  return seen.insert(type).second &&
         any_of(type->subtypes(), [&](const Type *part) { return holdsReferences(part, seen); });
}

bool signatureHasReferences(const CallBase &call) {
  FunctionType *type = call.getFunctionType();
  if (any_of(type->subtypes(), [](Type *part) { return tenure::holdsReferences(part); })) {
    return true;
  }
  return any_of(seq(type->getNumParams()), [&](unsigned index) {
    Type *inMemory = call.getParamByValType(index);
    if (!inMemory) inMemory = call.getParamStructRetType(index);
    return inMemory && tenure::holdsReferences(inMemory);
  });
}

}  // namespace

PointerType *referenceType(LLVMContext &context) {
  return PointerType::get(context, kReferenceAddressSpace);
}

bool isReference(const Type *type) {
  return type->isPtrOrPtrVectorTy() && type->getPointerAddressSpace() == kReferenceAddressSpace;
}

bool holdsReferences(const Type *type) {
  SmallPtrSet<const Type *, 8> seen;
  return holdsReferences(type, seen);
}

bool ReferenceTypes::includes(const Type *type) {
  if (!type->isAggregateType()) return isReference(type);
  if (auto found = known_.find(type); found != known_.end()) return found->second;
  bool holds = any_of(type->subtypes(), [&](const Type *part) { return includes(part); });
  return known_[type] = holds;
}

void neverInline(Function &function) {
  function.removeFnAttr(Attribute::AlwaysInline);
  function.addFnAttr(Attribute::NoInline);
}

const Description *collectorOf(const Function &function) {
  return function.hasGC() ? findCollector(function.getGC()) : nullptr;
}

const Description *collectorOf(const Module &module) {
  if (isLowered(module) || isPacked(module)) return nullptr;
  for (const Function &function : module) {
    if (const Description *collector = collectorOf(function)) return collector;
  }
  if (const auto *name = dyn_cast_or_null<MDString>(module.getModuleFlag(kCollectorFlag))) {
    return findCollector(name->getString());
  }
  bool usesTenure =
      any_of(publicOperationNames(), [&](StringRef name) { return module.getFunction(name); }) ||
      any_of(module.globals(),
             [](const GlobalVariable &global) { return global.getSection() == kLayoutSection; });
  return usesTenure ? findCollector(kDefaultCollector) : nullptr;
}

void setCollectorFlag(Module &module, StringRef name) {
  module.setModuleFlag(Module::Error, kCollectorFlag, MDString::get(module.getContext(), name));
}

void adoptModuleOfRoots(Module &module) {
  auto isRoot = [](const GlobalVariable &global) {
    return !global.isDeclaration() &&
           (isReference(global.getType()) || holdsReferences(global.getValueType()));
  };
  if (isLowered(module) || isPacked(module) || collectorOf(module) ||
      none_of(module.globals(), isRoot) || any_of(module, [](const Function &function) {
        return function.hasGC() || findReferenceUse(function);
      })) {
    return;
  }
  setCollectorFlag(module, kDefaultCollector);
}

bool isLowered(const Module &module) { return module.getModuleFlag(kLoweredFlag) != nullptr; }

SmallVector<Function *> managedFunctions(Module &module) {
  SmallVector<Function *> functions;
  for (Function &function : module) {
    if (!function.isDeclaration() && collectorOf(function)) functions.push_back(&function);
  }
  return functions;
}

bool isBarrier(const Function &function, const Description &description) {
  const Barriers &barriers = description.barriers;
  return function.hasName() &&
         is_contained<StringRef>({barriers.load, barriers.encode, barriers.beforeStore,
                                  barriers.afterStore, barriers.copy, barriers.clear},
                                 function.getName());
}

const Description *descriptionOf(const Function &function) {
  const Description *description = function.hasGC() ? findDescription(function.getGC()) : nullptr;
  bool isExempt = description && description->isBarriersOnly() && isBarrier(function, *description);
  return isExempt ? nullptr : description;
}

SmallVector<Function *> functionsOf(Module &module, const Description &description) {
  SmallVector<Function *> functions;
  for (Function &function : module) {
    if (!function.isDeclaration() && descriptionOf(function) == &description)
      functions.push_back(&function);
  }
  return functions;
}

BarrierStage barrierStageOf(const Function &function) {
  Attribute stage = function.getFnAttribute(kBarrierStageAttribute);
  if (!stage.isValid()) return BarrierStage::kInput;
  return stage.getValueAsString() == "inserted" ? BarrierStage::kInserted
                                                : BarrierStage::kProtected;
}

void setBarrierStage(Function &function, BarrierStage stage) {
  function.addFnAttr(kBarrierStageAttribute,
                     stage == BarrierStage::kInserted ? "inserted" : "protected");
}

const Instruction *findReferenceUse(const Function &function) {
  for (const Instruction &instruction : instructions(function)) {
    const auto *slot = dyn_cast<AllocaInst>(&instruction);
    const auto *call = dyn_cast<CallBase>(&instruction);
    if (holdsReferences(slot ? slot->getAllocatedType() : instruction.getType()) ||
        (call && signatureHasReferences(*call)) ||
        any_of(instruction.operands(),
               [](const Use &use) { return holdsReferences(use->getType()); })) {
      return &instruction;
    }
  }
  return nullptr;
}

CallKind classify(const CallBase &call) {
  const auto *callee = dyn_cast<Function>(call.getCalledOperand()->stripPointerCastsAndAliases());
  auto marked = [&](StringRef attribute) {
    return call.hasFnAttr(attribute) || (callee && callee->hasFnAttribute(attribute));
  };
  if (callee && callee->isIntrinsic())
    return switchesCoroutine(call) ? CallKind::kNative : CallKind::kLeaf;
  if (call.isInlineAsm()) return CallKind::kLeaf;
  if (std::optional<Operation> operation = operationOf(call)) {
    bool mayCollect =
        is_contained({Operation::kAlloc, Operation::kAllocFrame, Operation::kSafepoint}, operation);
    return mayCollect ? CallKind::kManaged : CallKind::kLeaf;
  }
  if (call.hasFnAttr(Attribute::ReturnsTwice) || (callee && returnsTwice(*callee))) {
    return CallKind::kReturnsTwice;
  }
  if (marked(kLeafAttribute)) return CallKind::kLeaf;
  if (marked(kNativeAttribute)) return CallKind::kNative;
  if (callee && isLeafLibraryFunction(*callee)) return CallKind::kLeaf;
  if (callee ? callee->hasGC() : call.hasFnAttr(kManagedAttribute)) return CallKind::kManaged;
  return signatureHasReferences(call) && !(callee && isLibraryFunction(*callee))
             ? CallKind::kManaged
             : CallKind::kNative;
}

bool isReachableFromNativeCode(const Function &function) {
  return !function.hasLocalLinkage() || any_of(function.uses(), [](const Use &use) {
    const auto *call = dyn_cast<CallBase>(use.getUser());
    return !call || !call->isCallee(&use) || !collectorOf(*call->getFunction()) ||
           classify(*call) == CallKind::kNative;
  });
}

bool returnsTwice(const Function &function) {
  return function.hasFnAttribute(Attribute::ReturnsTwice) ||
         (function.isDeclaration() && is_contained(kSetjmps, function.getName()));
}

bool isSetjmp(const Instruction &instruction) {
  const auto *call = dyn_cast<CallBase>(&instruction);
  return call && classify(*call) == CallKind::kReturnsTwice;
}

bool isSafepoint(const Instruction &instruction) {
  const auto *call = dyn_cast<CallBase>(&instruction);
  return call && classify(*call) != CallKind::kLeaf;
}

bool isGuaranteedTailCall(const CallBase &call) {
  if (call.isMustTailCall()) return true;
  const auto *exit = dyn_cast_or_null<ReturnInst>(call.getNextNode());
  return call.isTailCall() && exit &&
         (exit->getReturnValue() ? exit->getReturnValue() == &call : call.getType()->isVoidTy()) &&
         mayMoveReturnAddress(*call.getFunction()) &&
         call.getCallingConv() == call.getFunction()->getCallingConv() &&
         is_contained({CallKind::kManaged, CallKind::kLeaf}, classify(call));
}

bool mayMoveReturnAddress(const Function &function) {
  return is_contained({CallingConv::Tail, CallingConv::SwiftTail}, function.getCallingConv());
}

void markLeaf(CallBase &call) { call.addFnAttr(Attribute::get(call.getContext(), kLeafAttribute)); }

std::string findUnbarrieredIntrinsic(const CallBase &call) {
  bool movesReferences =
      isa<VPIntrinsic>(call) && call.mayReadOrWriteMemory() &&
      (isReference(call.getType()) ||
       (call.getType()->isVoidTy() && isReference(call.getArgOperand(0)->getType())));
  bool fillsWithReferences = call.getIntrinsicID() == Intrinsic::experimental_memset_pattern &&
                             holdsReferences(call.getArgOperand(1)->getType());
  if (!movesReferences && !fillsWithReferences) return "";
  return (call.getCalledFunction()->getName() +
          " gets no barriers; use plain or llvm.masked loads and stores")
      .str();
}

}  // namespace tenure
