// Turns tenure.tag, tenure.untag and tenure.is_immediate into the arithmetic that the collector's
// description implies.
//
// It runs after addresses are protected, so its casts stay plain, and the optimizer may fold, merge
// and hoist them. That is sound because no move changes an immediate, or the bits that mark one.

#include "transforms/ir/immediates.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/operations.h"
#include "transforms/passes.h"

namespace tenure {
namespace {

using namespace llvm;

Value *testMark(IRBuilderBase &builder, Value *reference, const TenureTagging &tagging) {
  Value *bits = builder.CreatePtrToInt(reference, builder.getInt64Ty());
  return builder.CreateICmp(tagging.immediate_negated ? CmpInst::ICMP_NE : CmpInst::ICMP_EQ,
                            builder.CreateAnd(bits, tagging.immediate_mask),
                            builder.getInt64(tagging.immediate_value));
}

// Returns null for any other call.
Value *expand(CallInst &call, const TenureTagging &tagging) {
  IRBuilder<> builder(&call);
  std::optional<Operation> operation = operationOf(call);
  if (operation == Operation::kIsImmediate) {
    return testMark(builder, call.getArgOperand(0), tagging);
  }
  // Without an encoding, the verifier has refused the other two.
  std::optional<IntegerEncoding> encoding = integerEncoding(tagging);
  if (!encoding) return nullptr;
  if (operation == Operation::kTag) {
    Value *shifted = builder.CreateShl(call.getArgOperand(0), encoding->shift);
    return builder.CreateIntToPtr(builder.CreateOr(shifted, encoding->mark), call.getType());
  }
  if (operation != Operation::kUntag) return nullptr;
  return builder.CreateAShr(builder.CreatePtrToInt(call.getArgOperand(0), call.getType()),
                            encoding->shift);
}

}  // namespace

void ExpandImmediatesPass::transform(Module &module, const Description &collector) {
  for (Function *function : managedFunctions(module)) {
    for (CallInst *call : collect<CallInst>(*function)) {
      Value *expanded = expand(*call, collector.tagging);
      if (!expanded) continue;
      call->replaceAllUsesWith(expanded);
      call->eraseFromParent();
    }
  }
}

}  // namespace tenure
