// Lowers the abstract operations that need no safepoint: header reads, casts, bulk copies, blocks
// and tenure.keep_alive.
//
// No later pass moves a cast, so it may be a plain one again. A copy is one
// leaf call, so no safepoint falls between it and its barrier.

#include "transforms/analysis/copies.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/operations.h"
#include "transforms/ir/runtime_calls.h"
#include "transforms/passes.h"

namespace tenure {
namespace {

using namespace llvm;

Value *loadAt(IRBuilderBase &builder, Type *type, Value *base, int64_t offset) {
  return builder.CreateLoad(type, builder.CreatePtrAdd(base, builder.getInt64(offset)));
}

Value *loadLayout(IRBuilderBase &builder, Value *object) {
  Value *header = loadAt(builder, builder.getInt64Ty(), object, -int64_t{kWordSize});
  return builder.CreateIntToPtr(builder.CreateAnd(header, ~uint64_t{0} << TENURE_HEADER_FLAG_BITS),
                                builder.getPtrTy());
}

// An object with no tail has no count, so this reads its header again and gives zero.
Value *loadLength(IRBuilderBase &builder, Value *object) {
  Value *flags = loadAt(builder, builder.getInt32Ty(), loadLayout(builder, object),
                        offsetof(TenureLayout, flags));
  Value *hasTail = builder.CreateIsNotNull(builder.CreateAnd(flags, TENURE_LAYOUT_TAIL));
  Value *offset =
      builder.CreateSelect(hasTail, builder.getInt64(-2 * kWordSize), builder.getInt64(-kWordSize));
  Value *word = builder.CreateLoad(builder.getInt64Ty(), builder.CreatePtrAdd(object, offset));
  return builder.CreateSelect(hasTail, builder.CreateLShr(word, TENURE_HEADER_FLAG_BITS),
                              builder.getInt64(0));
}

// An annotation is a use that generates no code. llvm.fake.use would cost a load.
Value *useWithoutCode(IRBuilderBase &builder, Value *reference) {
  Constant *null = ConstantPointerNull::get(builder.getPtrTy());
  return builder.CreateIntrinsic(Intrinsic::var_annotation, {reference->getType(), null->getType()},
                                 {reference, null, null, builder.getInt32(0), null});
}

// Returns what replaces the call, or null if a later pass lowers it.
Value *lowerCall(CallBase &call, Operation operation) {
  if (call.arg_empty()) return nullptr;
  IRBuilder<> builder(&call);
  Value *operand = call.getArgOperand(0);
  Type *type = call.getType();
  switch (operation) {
    case Operation::kLayout:
      return loadLayout(builder, operand);
    case Operation::kWord:
      return loadAt(builder, type, loadLayout(builder, operand), offsetof(TenureLayout, word));
    case Operation::kLength:
      return loadLength(builder, operand);
    case Operation::kAllocBlock:
      return callRuntime(builder, "tenure_alloc_block", type, {operand, call.getArgOperand(1)});
    case Operation::kFreeBlock:
      return callRuntime(builder, "tenure_free_block", type, {operand});
    case Operation::kKeepAlive:
      return useWithoutCode(builder, operand);
    case Operation::kFrameHandle:
    case Operation::kAddress:
    case Operation::kReference:
      return builder.CreateCast(CastInst::getCastOpcode(operand, false, type, false), operand,
                                type);
    case Operation::kDifference:
      return builder.CreateSub(builder.CreatePtrToInt(operand, type),
                               builder.CreatePtrToInt(call.getArgOperand(1), type));
    default:
      return nullptr;
  }
}

}  // namespace

void LowerOperationsPass::transform(Module &module, const Description &collector) {
  for (Function &function : module) {
    if (function.isDeclaration()) continue;
    hoistStaticSlots(function);
    SmallVector<CallBase *> calls = collect<CallBase>(function);
    for (CallBase *call : reverse(calls)) {
      if (std::optional<BulkOperation> bulk = BulkOperation::of(*call)) {
        lowerBulk(*bulk, collector);
        continue;
      }
      std::optional<Operation> operation = operationOf(*call);
      if (operation == Operation::kEscape || operation == Operation::kMayStop) {
        call->eraseFromParent();
      } else if (Value *lowered = operation ? lowerCall(*call, *operation) : nullptr) {
        call->replaceAllUsesWith(lowered);
        call->eraseFromParent();
      }
    }
  }
  eraseUnusedOperations(module);
}

}  // namespace tenure
