// Keeps the optimizer from carrying an object's address across a safepoint.
//
// To LLVM a cast is a pure function of its operand, to be merged and hoisted. The address of a
// moving object is not. So:
// - A difference of two references becomes one operation. Both move together, so that is pure.
// - An access through the raw address of a reference goes through the reference.
// - Any other cast to an address, and back, becomes an operation with a side effect.
// Reading tag bits stays a plain cast: no move changes those.

#include "llvm/IR/PatternMatch.h"
#include "transforms/passes.h"
#include "transforms/support/addresses.h"
#include "transforms/support/managed_ir.h"
#include "transforms/support/operations.h"
#include "transforms/support/raw_accesses.h"

namespace tenure {
namespace {

using namespace llvm;
using namespace llvm::PatternMatch;

void joinDifferences(Function &function) {
  for (BinaryOperator *difference : collect<BinaryOperator>(function)) {
    Value *left, *right;
    if (!match(difference, m_Sub(m_PtrToInt(m_Value(left)), m_PtrToInt(m_Value(right)))) ||
        !isReference(left->getType()) || !isReference(right->getType())) {
      continue;
    }
    IRBuilder<> builder(difference);
    Value *joined =
        createOperation(builder, Operation::kDifference, difference->getType(), {left, right});
    joined->takeName(difference);
    difference->replaceAllUsesWith(joined);
    difference->eraseFromParent();
  }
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
  AddressFlow flow(function);
  SmallVector<CastInst *> ways = collect<CastInst>(function, [&](const CastInst &conversion) {
    // The address may also come from a caller or a callee, and meet this cast after inlining.
    Value *operand = conversion.getOperand(0);
    return makesReference(conversion) &&
           (flow.contains(operand) || isa<Argument, CallBase, LoadInst>(operand)) &&
           !isKnownImmediate(*operand, collector, function.getDataLayout());
  });
  for (CastInst *conversion : ways) replaceByOperation(*conversion, Operation::kReference);
  for (CastInst *conversion : collect<CastInst>(function, takesAddress)) {
    if (!all_of(conversion->uses(), ignoresAddress)) {
      replaceByOperation(*conversion, Operation::kAddress);
    }
  }
}

}  // namespace

void ProtectAddressesPass::transform(Module &module, const Description &collector) {
  for (Function *function : managedFunctions(module)) {
    useMemoryIntrinsics(*function);
    if (none_of(instructions(*function), [](const Instruction &instruction) {
          return takesAddress(instruction) || makesReference(instruction);
        })) {
      continue;
    }
    promoteLocals(*function);
    joinDifferences(*function);
    accessThroughReferences(*function);
    pinCasts(*function, collector);
  }
}

}  // namespace tenure
