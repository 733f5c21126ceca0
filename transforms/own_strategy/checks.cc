#include "transforms/own_strategy/checks.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/GCStrategy.h"
#include "llvm/IR/IntrinsicInst.h"
#include "transforms/analysis/untyped_slots.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/operations.h"
#include "transforms/own_strategy/protection.h"

namespace tenure {
namespace {

using namespace llvm;

constexpr StringLiteral kUseReferences = "; make references ptr addrspace(1)";

// Pointers may be in any address space, as they are for a function that C defines.
void checkDeclaration(const Module &module, const std::string &name, StringRef signature,
                      Reporter &reporter) {
  const GlobalValue *symbol = name.empty() ? nullptr : module.getNamedValue(name);
  if (!symbol) return;
  std::string found;
  if (const auto *type = dyn_cast<FunctionType>(symbol->getValueType())) {
    auto spell = [](Type *part) {
      return part->isPointerTy() ? PointerType::getUnqual(part->getContext()) : part;
    };
    raw_string_ostream(found) << *FunctionType::get(
        spell(type->getReturnType()), map_to_vector(type->params(), spell), type->isVarArg());
  }
  if (found == signature && isa<Function>(symbol)) return;
  reporter.error(symbol, "the barrier " + quote(name) + " must be a function of the type " +
                             signature + ", with its pointers in any address space");
}

void checkDeclarations(const Module &module, const Barriers &barriers, Reporter &reporter) {
  checkDeclaration(module, barriers.load, "ptr (ptr, ptr)", reporter);
  checkDeclaration(module, barriers.encode, "ptr (ptr, ptr)", reporter);
  checkDeclaration(module, barriers.beforeStore, "void (ptr, ptr)", reporter);
  checkDeclaration(module, barriers.afterStore, "void (ptr, ptr)", reporter);
  checkDeclaration(module, barriers.copy, "void (ptr, ptr, i64)", reporter);
  checkDeclaration(module, barriers.clear, "void (ptr, i64)", reporter);
  for (const Function &function : module) {
    std::optional<Operation> operation = operationNamed(function.getName());
    if (operation && !isWellFormedInternal(function, *operation))
      reporter.error(&function, "the name " + quote(function.getName()) + " is reserved");
  }
}

// The address and the type of what a load, a store or an atomic operation moves.
std::pair<Value *, Type *> accessOf(Instruction &instruction) {
  if (isa<LoadInst, StoreInst>(instruction))
    return {getLoadStorePointerOperand(&instruction), getLoadStoreType(&instruction)};
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction))
    return {instruction.getOperand(0), instruction.getOperand(1)->getType()};
  auto *call = dyn_cast<IntrinsicInst>(&instruction);
  if (!call || !call->getCalledFunction()->getName().starts_with("llvm.masked.")) return {};
  bool isStore = call->getType()->isVoidTy();
  return {call->getArgOperand(isStore), (isStore ? call->getArgOperand(0) : call)->getType()};
}

class Checker {
 public:
  Checker(const Description &strategy, Reporter &reporter)
      : strategy_(strategy), llvmStrategy_(getGCStrategy(strategy.name)), reporter_(reporter) {}

  void check(Function &function) {
    bool getsBarriers = descriptionOf(function) == &strategy_;
    for (Instruction &instruction : instructions(function)) {
      std::string problem = getsBarriers ? findProblem(instruction) : findOutsider(instruction);
      if (!problem.empty()) return reporter_.error(&instruction, problem);
    }
    bool hidesReferences = getsBarriers && hasReferenceInUntypedSlot(function);
    for (const PlannedOperation &planned : planOperations(function, strategy_)) {
      std::string problem = getsBarriers ? findProblem(planned, hidesReferences) : "";
      if (!getsBarriers && planned.plan != Plan::kKeep && planned.operation.touchesHeap())
        problem = "this may move references, " + outsiderRemedy() + ", or tag it elementtype(i8)";
      if (!problem.empty()) reporter_.error(planned.operation.call, problem);
    }
  }

 private:
  std::string outsiderRemedy() const {
    return "in a function that gets no barriers; give the function gc \"" + strategy_.name +
           "\", or, in the collector's own code, address the heap through a plain ptr";
  }

  // It would have barriers only where it is inlined.
  std::string findOutsider(Instruction &instruction) const {
    auto [address, type] = accessOf(instruction);
    bool needsBarrier = address && isReference(address->getType()) && holdsReferences(type) &&
                        (instruction.getType()->isVoidTy()      ? strategy_.requiresStoreBarriers()
                         : isa<LoadInst, CallInst>(instruction) ? strategy_.requiresLoadBarriers()
                                                                : true);
    return needsBarrier ? "a reference in the heap is accessed " + outsiderRemedy() : "";
  }

  std::string findTypeProblem(Type *type) {
    if (!seen_.insert(type).second) return "";
    if (type->isPointerTy()) {
      std::optional<bool> isManaged = llvmStrategy_->isGCManagedPointer(type);
      if (isManaged.value_or(isReference(type)) == isReference(type)) return "";
      return "barriers go on references in address space 1, and the strategy " +
             quote(strategy_.name) + (isReference(type) ? " has none" : " has others") +
             " in address space " + std::to_string(type->getPointerAddressSpace()) +
             kUseReferences.str();
    }
    for (Type *part : type->subtypes()) {
      if (std::string problem = findTypeProblem(part); !problem.empty()) return problem;
    }
    return "";
  }

  std::string findProblem(Instruction &instruction) {
    auto [address, accessed] = accessOf(instruction);
    SmallVector<Type *> types = {instruction.getType()};
    for (Value *operand : instruction.operand_values()) types.push_back(operand->getType());
    for (Type *type : types) {
      if (std::string problem = findTypeProblem(type); !problem.empty()) return problem;
    }
    if (accessed && accessed->isScalableTy() && holdsReferences(accessed)) {
      return "a scalable vector of references gets no barriers; use a fixed one, and optimize with "
             "-scalable-vectorization=off";
    }
    if (std::string problem = address ? findDisguise(instruction, *address, accessed) : "";
        !problem.empty()) {
      return problem;
    }
    if (isa<FuncletPadInst>(instruction))
      return "funclet exceptions are not supported; use landingpad";
    auto *call = dyn_cast<CallBase>(&instruction);
    return call ? findProblem(*call) : "";
  }

  // An access that moves a reference in a form that gets no barrier.
  std::string findDisguise(Instruction &access, Value &address, Type *accessed) const {
    const DataLayout &layout = access.getDataLayout();
    if (!isReference(address.getType())) {
      bool isHeap = layout.isNonIntegralPointerType(address.getType()) ||
                    (address.getType()->getPointerAddressSpace() != 0 &&
                     isReference(getUnderlyingObject(&address)->getType()));
      return isHeap && (holdsReferences(accessed) || layout.isNonIntegralPointerType(accessed))
                 ? "an access through address space " +
                       std::to_string(address.getType()->getPointerAddressSpace()) +
                       " gets no barriers" + kUseReferences.str()
                 : "";
    }
    // The optimizer makes such casts only of values that were integers to begin with.
    if (barrierStageOf(*access.getFunction()) != BarrierStage::kInput) return "";
    auto wasReference = [](const Value *value) {
      return isa<PtrToIntInst>(value) && isReference(cast<User>(value)->getOperand(0)->getType());
    };
    auto becomesReference = [](const User *user) {
      return isa<IntToPtrInst>(user) && isReference(user->getType());
    };
    return (strategy_.requiresStoreBarriers() && any_of(access.operand_values(), wasReference)) ||
                   (strategy_.requiresLoadBarriers() && any_of(access.users(), becomesReference))
               ? "this moves a reference as an integer, which gets no barrier; access it as a ptr "
                 "addrspace(1), and add the barriers to code that is not yet optimized"
               : "";
  }

  static std::string findProblem(const CallBase &call) {
    Intrinsic::ID id = call.getIntrinsicID();
    if (id == Intrinsic::gcread || id == Intrinsic::gcwrite) {
      return "llvm.gcread and llvm.gcwrite get no barriers" + kUseReferences.str() +
             ", and write plain loads and stores";
    }
    if (id == Intrinsic::gcroot) {
      Type *root = declaredTypeOf(*baseOf(call.getArgOperand(0)));
      if (!root || !holdsReferences(root))
        return "this root holds a plain ptr, which gets no barriers" + kUseReferences.str();
    }
    for (const Use &argument : call.args()) {
      Type *copied = call.getParamByValType(argument.getOperandNo());
      if (copied && isReference(argument->getType()) && holdsReferences(copied))
        return "a byval argument gets no barriers; copy it to a stack slot first";
    }
    return findUnbarrieredIntrinsic(call);
  }

  static bool hasReferenceInUntypedSlot(Function &function) {
    if (barrierStageOf(function) != BarrierStage::kInput) return false;
    SmallSetVector<Value *, 8> untyped = findUntypedSlots(function);
    return any_of(instructions(function), [&](Instruction &instruction) {
      auto [address, type] = accessOf(instruction);
      return address && holdsReferences(type) &&
             untyped.contains(const_cast<Value *>(baseOf(address)));
    });
  }

  std::string findProblem(const PlannedOperation &planned, bool hidesReferences) const {
    const auto &[operation, contents, plan] = planned;
    const DataLayout &layout = operation.call->getDataLayout();
    SmallVector<Type *> types = operation.tags();
    if (types.empty()) {
      for (Value *side : operation.sides()) types.push_back(declaredTypeOf(*baseOf(side)));
    }
    if (contents.kind == Contents::kTyped) types.push_back(contents.place.type);
    for (Type *type : types) {
      // The collector's own function takes references wherever they are.
      if (!type || !holdsReferences(type) || plan == Plan::kAbstract) continue;
      std::string problem = findSlotProblem(type, layout);
      // More values of the type may follow it.
      if (problem.empty() && layout.getTypeAllocSize(type) % kWordSize != 0)
        problem = "is not a whole number of words; do not pack it";
      if (!problem.empty()) return "the type that this moves " + problem;
    }
    if (plan == Plan::kImpossible) return impossibleCopyMessage(strategy_);
    if (hidesReferences && contents.kind == Contents::kUnknown && operation.from &&
        any_of(operation.sides(), [](Value *side) { return isa<AllocaInst>(baseOf(side)); })) {
      return "this may move references to or from a stack slot whose type has none, where LLVM's "
             "statepoints would not find them; give both pointers an elementtype, or, for a union, "
             "copy the member that is in use";
    }
    return "";
  }

  const Description &strategy_;
  std::unique_ptr<GCStrategy> llvmStrategy_;
  Reporter &reporter_;
  SmallPtrSet<Type *, 32> seen_;
};

}  // namespace

const Description *findPendingStrategy(Module &module, Reporter &reporter) {
  if (isLowered(module)) return nullptr;
  if (!collectorOf(module)) checkCollectorNames(module, reporter);
  auto isInserted = [](const Function &function) {
    return barrierStageOf(function) == BarrierStage::kInserted;
  };
  const Function *first = nullptr;
  for (const Function &function : module) {
    const Description *strategy = function.isDeclaration() ? nullptr : descriptionOf(function);
    if (!strategy || !strategy->isBarriersOnly() || !strategy->requiresBarriers()) continue;
    if (const Description *collector = collectorOf(module)) {
      reporter.error(&function, quote(function.getName()) + " uses the strategy " +
                                    quote(function.getGC()) + " in a module of the collector " +
                                    quote(collector->name) + "; give each a module of its own");
      return nullptr;
    }
    if (!first) first = &function;
    if (function.getGC() != first->getGC()) {
      reporter.error(&function,
                     quote(function.getName()) + " uses the strategy " + quote(function.getGC()) +
                         "; only one strategy in a module can have barriers",
                     {{first, "this function uses another"}});
    } else if (isInserted(function) != isInserted(*first)) {
      reporter.error(&function,
                     "only one of " + quote(function.getName()) + " and " +
                         quote(first->getName()) +
                         " has its barriers already, and inlining would mix them; link modules "
                         "either before or after they get their barriers");
    }
  }
  return first && !isInserted(*first) ? descriptionOf(*first) : nullptr;
}

void checkForBarriers(Module &module, const Description &strategy, Reporter &reporter) {
  if (module.getDataLayout().getPointerSize(kReferenceAddressSpace) != kWordSize) {
    return reporter.error(nullptr,
                          "barriers need references of 64 bits; for this target, run "
                          "tenure-loop-idiom alone, and insert them yourself");
  }
  checkDeclarations(module, strategy.barriers, reporter);
  if (reporter.hasErrors()) return;
  Checker checker(strategy, reporter);
  for (Function &function : module) {
    if (!function.isDeclaration() && !isBarrier(function, strategy)) checker.check(function);
  }
}

}  // namespace tenure
