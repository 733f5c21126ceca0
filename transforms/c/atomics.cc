// An __atomic or C11 builtin takes its operand from a temporary of the right type, and leaves its
// result in one. A __sync builtin casts them. Either shows that the access is to a reference; the
// plugin refuses the builtins that show nothing, other than those that only store null.

#include "transforms/c/atomics.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Operator.h"
#include "transforms/ir/managed_ir.h"

namespace tenure {
namespace {

using namespace llvm;

bool isReferenceSlot(const Value *pointer) {
  const auto *slot = dyn_cast<AllocaInst>(pointer);
  return slot && isReference(slot->getAllocatedType());
}

bool comesFromReference(const Value *value) {
  if (const auto *load = dyn_cast<LoadInst>(value))
    return isReferenceSlot(load->getPointerOperand());
  const auto *cast = dyn_cast<PtrToIntOperator>(value);
  return cast && isReference(cast->getPointerOperandType());
}

bool becomesReference(const User *user) {
  if (isa<ExtractValueInst>(user)) return any_of(user->users(), becomesReference);
  if (const auto *store = dyn_cast<StoreInst>(user)) {
    return store->getValueOperand()->getType()->isIntegerTy(64) &&
           isReferenceSlot(store->getPointerOperand());
  }
  return isa<IntToPtrInst>(user) && isReference(user->getType());
}

// The operands that are written or compared.
SmallVector<Use *, 2> valuesOf(Instruction &access) {
  if (isa<StoreInst>(access)) return {&access.getOperandUse(0)};
  return to_vector<2>(make_pointer_range(drop_begin(access.operands())));
}

bool isToReference(Instruction &access) {
  const auto *update = dyn_cast<AtomicRMWInst>(&access);
  if (!access.isAtomic() || isa<FenceInst>(access) ||
      (update && update->getOperation() != AtomicRMWInst::Xchg)) {
    return false;
  }
  SmallVector<Use *, 2> values = valuesOf(access);
  Type *type = values.empty() ? access.getType() : values.front()->get()->getType();
  return type->isIntegerTy(64) &&
         (any_of(values, [](Use *use) { return comesFromReference(*use); }) ||
          any_of(access.users(), becomesReference));
}

void retypeOperand(Use &use, Type *reference) {
  Value *integer = use;
  if (auto *load = dyn_cast<LoadInst>(integer); load && !load->isAtomic()) {
    Instruction *copy = load->clone();
    copy->mutateType(reference);
    copy->insertBefore(load->getIterator());
    use = copy;
  } else if (comesFromReference(integer)) {
    use = cast<User>(integer)->getOperand(0);
  } else {
    use = IRBuilder<>(cast<Instruction>(use.getUser())).CreateIntToPtr(integer, reference);
  }
  auto *unused = dyn_cast<Instruction>(integer);
  if (unused && unused->use_empty()) unused->eraseFromParent();
}

void retypeResult(Instruction &result, Type *reference) {
  Type *integer = result.getType();
  result.mutateType(reference);
  for (Use &use : make_early_inc_range(result.uses())) {
    auto *user = cast<Instruction>(use.getUser());
    if (isa<IntToPtrInst>(user) && user->getType() == reference) {
      user->replaceAllUsesWith(&result);
      user->eraseFromParent();
    } else if (!isa<StoreInst>(user)) {
      use = new PtrToIntInst(&result, integer, "", std::next(result.getIterator()));
    }
  }
}

}  // namespace

void retypeAtomics(Function &function) {
  Type *reference = referenceType(function.getContext());
  for (Instruction *access : collect<Instruction>(function, isToReference)) {
    for (Use *use : valuesOf(*access)) retypeOperand(*use, reference);
    if (isa<AtomicRMWInst, LoadInst>(access)) retypeResult(*access, reference);
    if (!isa<AtomicCmpXchgInst>(access)) continue;
    access->mutateType(StructType::get(reference, Type::getInt1Ty(function.getContext())));
    for (User *user : access->users()) {
      if (user->getType()->isIntegerTy(64)) retypeResult(*cast<Instruction>(user), reference);
    }
  }
}

}  // namespace tenure
