// Keeps the optimizer from carrying an object's address across a safepoint.
//
// To LLVM a cast is a pure function of its operand, to be merged and hoisted. The address of a
// moving object is not. So:
// - A difference of two references becomes one operation. Both move together, so that is pure.
// - An access through the raw address of a reference goes through the reference.
// - Any other cast to an address, and back, becomes an operation with a side effect.
// Reading tag bits stays a plain cast: no move changes those. So do boxing and unboxing in a module
// that uses words, where a word that is live across a safepoint pins its object.

#include "llvm/Transforms/Utils/Local.h"
#include "transforms/analysis/addresses.h"
#include "transforms/analysis/locals.h"
#include "transforms/analysis/places.h"
#include "transforms/analysis/raw_accesses.h"
#include "transforms/analysis/words.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/operations.h"
#include "transforms/ir/traits.h"
#include "transforms/passes.h"

namespace tenure {
namespace {

using namespace llvm;

void joinDifferences(Function &function) {
  AddressFlow flow(function, takesAddress);
  SmallVector<WeakTrackingVH> replaced;
  for (BinaryOperator *difference : collect<BinaryOperator>(function)) {
    Value *left = difference->getOperand(0), *right = difference->getOperand(1);
    if (difference->getOpcode() != Instruction::Sub || !isSumWithReference(left, flow) ||
        !isSumWithReference(right, flow)) {
      continue;
    }
    IRBuilder<> builder(difference);
    left = rebuildReference(builder, left, flow);
    right = rebuildReference(builder, right, flow);
    Value *joined =
        createOperation(builder, Operation::kDifference, difference->getType(), {left, right});
    joined->takeName(difference);
    difference->replaceAllUsesWith(joined);
    replaced.emplace_back(difference);
  }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(replaced);
}

void replaceByOperation(Instruction &original, Operation operation) {
  IRBuilder<> builder(&original);
  Value *pinned = createOperation(builder, operation, original.getType(), {original.getOperand(0)});
  original.replaceUsesWithIf(
      pinned, [&](Use &use) { return operation == Operation::kReference || !ignoresAddress(use); });
  if (!original.use_empty()) return;
  pinned->takeName(&original);
  original.eraseFromParent();
}

void pinCasts(Function &function, const Description &collector) {
  bool hasWords = usesWords(*function.getParent());
  // An address may also come from a caller or a callee, and meet such a cast after inlining.
  SmallVector<CastInst *> ways = collect<CastInst>(function, [&](const CastInst &conversion) {
    Value *operand = conversion.getOperand(0);
    if (hasWords && isa<IntToPtrInst>(conversion)) return false;
    return makesReference(conversion) && !isa<Constant, AllocaInst>(baseOf(operand)) &&
           !isKnownImmediate(*operand, collector, function.getDataLayout());
  });
  for (CastInst *conversion : ways) replaceByOperation(*conversion, Operation::kReference);
  for (CastInst *conversion : collect<CastInst>(function, takesAddress)) {
    if (!all_of(conversion->uses(), ignoresAddress) && !(hasWords && isBoxing(*conversion))) {
      replaceByOperation(*conversion, Operation::kAddress);
    }
  }
}

// A volatile variable is meant to hide its value from the optimizer. It may, unless that is an
// object's address, which this pass must follow as the verifier did.
void forwardVolatileAddresses(Function &function) {
  for (size_t known = 0;;) {
    AddressFlow flow(function, takesAddress);
    if (flow.all().size() <= known) return;
    known = flow.all().size();
    forwardLocals(function, [&](const AllocaInst &variable) {
      return isVolatile(variable) && any_of(variable.users(), [&](const User *user) {
               return isa<StoreInst>(user) && flow.contains(user->getOperand(0));
             });
    });
  }
}

}  // namespace

void ProtectAddressesPass::transform(Module &module, const Description &collector) {
  for (Function *function : managedFunctions(module)) {
    forwardPuns(*function);
    bool hasCasts = any_of(instructions(*function), [](const Instruction &instruction) {
      return takesAddress(instruction) || makesReference(instruction);
    });
    // Later passes follow pointers to their slots and their bases, in any function.
    forwardLocals(*function, [&](const AllocaInst &variable) {
      return !isVolatile(variable) && (hasCasts || variable.getAllocatedType()->isPointerTy());
    });
    if (!hasCasts) continue;
    forwardVolatileAddresses(*function);
    joinDifferences(*function);
    accessThroughReferences(*function);
    pinCasts(*function, collector);
  }
}

}  // namespace tenure
