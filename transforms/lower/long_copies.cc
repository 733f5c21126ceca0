// The call is a safepoint where the verifier has seen none. So it goes only where nothing that the
// function has done since its last safepoint could be broken by another:
// - It has taken no object's address.
// - In a module that uses words it has stored nothing, so no variant is half written.
//
// A copy of references to raw memory is checked after it has ended, and one that involves a stack
// slot must stay in sight of the passes that follow such slots. Neither gets the call.

#include "transforms/lower/long_copies.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Support/KnownBits.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "transforms/analysis/copies.h"
#include "transforms/analysis/new_safepoints.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/operations.h"
#include "transforms/ir/runtime_calls.h"
#include "transforms/ir/traits.h"

namespace tenure {
namespace {

using namespace llvm;

bool deservesPolls(const BulkOperation &operation) {
  bool isPlain = !operationOf(*operation.call);
  return operation.touchesHeap() && !operation.isVolatile &&
         (isPlain ? operation.atomicSize == 0 : isReference(operation.to->getType())) &&
         computeKnownBits(operation.size, operation.call->getDataLayout())
             .getMaxValue()
             .ugt(TENURE_LONG_COPY) &&
         none_of(operation.sides(), [](Value *side) { return isa<AllocaInst>(baseOf(side)); }) &&
         mayAddSafepointBefore(*operation.call, [](const Instruction &write) {
           return usesWords(*write.getModule());
         });
}

void addLongBranch(const BulkOperation &operation) {
  IRBuilder<> builder(operation.call);
  Value *size = builder.CreateZExt(operation.size, builder.getInt64Ty());
  Instruction *whenLong, *whenShort;
  SplitBlockAndInsertIfThenElse(builder.CreateICmpUGT(size, builder.getInt64(TENURE_LONG_COPY)),
                                operation.call->getIterator(), &whenLong, &whenShort,
                                MDBuilder(builder.getContext()).createUnlikelyBranchWeights());
  operation.call->moveBefore(whenShort->getIterator());
  builder.SetInsertPoint(whenLong->getParent(), whenLong->getIterator());
  Value *source =
      operation.from ? operation.from : builder.CreateZExt(operation.byte, builder.getInt32Ty());
  callRuntime(builder, operation.from ? "tenure_long_copy" : "tenure_long_fill",
              builder.getVoidTy(), {operation.to, source, size}, false)
      ->addFnAttr(Attribute::Cold);
}

}  // namespace

void pollInLongCopies(Function &function) {
  SmallVector<BulkOperation> operations;
  for (Instruction &instruction : instructions(function)) {
    std::optional<BulkOperation> operation = BulkOperation::of(instruction);
    if (operation && deservesPolls(*operation)) operations.push_back(*operation);
  }
  if (!operations.empty()) hoistStaticSlots(function);
  for (const BulkOperation &operation : reverse(operations)) addLongBranch(operation);
}

}  // namespace tenure
