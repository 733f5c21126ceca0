#include "fuzz/respelling/contract.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "transforms/ir/managed_ir.h"

namespace tenure::fuzz {
namespace {

using namespace llvm;

bool isCallTo(const Value *value, StringRef name) {
  const auto *call = dyn_cast<CallBase>(value);
  return call && call->getCalledOperand()->getName() == name;
}

bool givesAddress(const Instruction &instruction) {
  if (isa<PtrToIntInst, AddrSpaceCastInst>(instruction)) {
    return isReference(instruction.getOperand(0)->getType());
  }
  return isCallTo(&instruction, "tenure_hide") || any_of(instruction.users(), [](const User *user) {
           return isCallTo(user, "tenure_reveal");
         });
}

// Only a direct call shows that its callee is a leaf, an operation or marked as native. A musttail
// call needs a callee that is known to be managed.
bool mayCallIndirectly(const CallBase &call) {
  const Function *callee = call.getCalledFunction();
  if (!callee) return !call.isInlineAsm();
  if (call.isMustTailCall()) return any_of(call.getFunctionType()->subtypes(), holdsReferences);
  return callee->hasGC() ? isSafepoint(call)
                         : is_contained({"fuzz_print", "fuzz_throw_if_odd", "fuzz_call_back",
                                         "printf", "qsort", "tenure_collect"},
                                        callee->getName());
}

// LLVM's verifier wants these to name their slot or their global, through casts at most.
bool namesItsOperand(const User *user) {
  if (isa<BitCastInst, GetElementPtrInst>(user)) return any_of(user->users(), namesItsOperand);
  const auto *call = dyn_cast<IntrinsicInst>(user);
  return call && (call->isLifetimeStartOrEnd() ||
                  is_contained({Intrinsic::gcroot, Intrinsic::threadlocal_address},
                               call->getIntrinsicID()));
}

bool leadsToReference(const User *user) {
  return isa<AddrSpaceCastInst>(user) ||
         (isa<GetElementPtrInst>(user) && any_of(user->users(), leadsToReference));
}

// An interior pointer is stored through an address whose type shows the slot's mark.
bool showsMark(const Value *address) {
  const auto *field = dyn_cast<GEPOperator>(address);
  if (!field) return false;
  Type *mark = ArrayType::get(referenceType(address->getContext()), 0);
  for (auto step = gep_type_begin(field); step != gep_type_end(field); ++step) {
    if (step.isStruct() && step.getStructType()->getElementType(0) == mark) return true;
  }
  return false;
}

// A pointer strays outside its object only by arithmetic, and then is neither used nor passed.
bool staysInObject(const Value &reference) {
  if (isa<Argument, Constant, CallBase>(reference)) return true;
  const auto *load = dyn_cast<LoadInst>(&reference);
  if (load && !isa<AllocaInst>(getUnderlyingObject(load->getPointerOperand(), 0))) return true;
  return any_of(reference.users(), [&](const User *user) {
    return isa<CallBase, ReturnInst>(user) || getLoadStorePointerOperand(user) == &reference;
  });
}

}  // namespace

DenseSet<const Instruction *> findAddressRegions(Function &function) {
  DenseSet<const Instruction *> regions;
  SmallVector<const Instruction *> pending;
  for (Instruction *source : collect<Instruction>(function, givesAddress)) {
    pending.push_back(source->getNextNode());
  }
  while (!pending.empty()) {
    const Instruction *next = pending.pop_back_val();
    if (!regions.insert(next).second || isSafepoint(*next)) continue;
    if (!next->isTerminator()) {
      pending.push_back(next->getNextNode());
      continue;
    }
    for (const BasicBlock *block : successors(next)) pending.push_back(&block->front());
  }
  return regions;
}

bool mayReplace(const Use &use) {
  const auto *user = cast<Instruction>(use.getUser());
  if (!isa<Instruction, Argument, GlobalValue>(use) || isa<PHINode>(user) || user->isEHPad()) {
    return false;
  }
  if (isa<ReturnInst>(user)) return !user->getParent()->getTerminatingMustTailCall();
  const auto *call = dyn_cast<CallBase>(user);
  return call && call->isCallee(&use) ? mayCallIndirectly(*call) : !namesItsOperand(user);
}

SmallVector<Function *> functionsToRespell(Module &module) {
  SmallVector<Function *> functions = managedFunctions(module);
  erase_if(functions, [](const Function *function) { return function->isPresplitCoroutine(); });
  return functions;
}

bool mayHideOrigin(const Use &use) {
  if (showsMark(use)) return false;
  if (!use->getType()->isPointerTy() || isReference(use->getType())) return true;
  if (leadsToReference(use.getUser())) return false;
  // The function that owns a slot must show the references that its type does not.
  const auto *slot = dyn_cast<AllocaInst>(getUnderlyingObject(use, 0));
  if (slot && slot->getName().starts_with("strays")) return false;
  return !slot ||
         (slot->getAllocatedType()->isAggregateType() && holdsReferences(slot->getAllocatedType()));
}

bool mayCrossFunctions(const Use &use) {
  return mayHideOrigin(use) &&
         (use->getType() != referenceType(use->getContext()) || staysInObject(*use));
}

}  // namespace tenure::fuzz
