// Turns each allocation into a bump of the thread's cursor, with a call for when its buffer is
// full.
//
// The buffer is already zeroed, so the fast path writes only the header. The same code serves a
// layout that is known only at run time: for a constant one, its fields fold away.

#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/InstSimplifyFolder.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/operations.h"
#include "transforms/ir/runtime_calls.h"
#include "transforms/ir/slots.h"
#include "transforms/passes.h"

namespace tenure {
namespace {

using namespace llvm;

// Element sizes have 32 bits, so below this the size cannot overflow.
constexpr uint64_t kMaxInlineCount = uint64_t{1} << 31;

// Buffers lie one after another, and zeroing a new one stalls unless it is in the second-level
// cache. The next one may be in use by another thread, so the fast path fetches the one after that.
constexpr uint64_t kPrefetchDistance = uint64_t{64} << 10;

// These fields follow from the objects' type, so they hold even if the linker replaces the layout.
Value *layoutField(IRBuilderBase &builder, Value *layout, size_t offset) {
  Value *field = nullptr;
  if (objectTypeOfLayout(*layout)) {
    auto *global = cast<GlobalVariable>(layout);
    field = ConstantFoldLoadFromConst(global->getInitializer(), builder.getInt32Ty(),
                                      APInt(64, offset), global->getDataLayout());
  }
  if (!field) {
    field = builder.CreateLoad(builder.getInt32Ty(),
                               builder.CreatePtrAdd(layout, builder.getInt64(offset)));
  }
  return builder.CreateZExt(field, builder.getInt64Ty());
}

CallInst *callCollector(IRBuilderBase &builder, CallBase &allocation,
                        const Description &collector) {
  return callRuntime(builder, collector.allocation.function, allocation.getType(),
                     {allocation.getArgOperand(0), allocation.getArgOperand(1)}, false);
}

Value *bump(CallBase &allocation, const Description &collector) {
  IRBuilder builder(allocation.getContext(), InstSimplifyFolder(allocation.getDataLayout()));
  builder.SetInsertPoint(&allocation);
  Type *word = builder.getInt64Ty();
  Value *layout = allocation.getArgOperand(0);
  Value *flags = layoutField(builder, layout, offsetof(TenureLayout, flags));
  Value *tailWords = builder.CreateAnd(flags, TENURE_LAYOUT_TAIL);
  static_assert(TENURE_LAYOUT_TAIL == 1);
  Value *count = builder.CreateMul(allocation.getArgOperand(1), tailWords);
  Value *size = builder.CreateAdd(
      builder.CreateMul(count, layoutField(builder, layout, offsetof(TenureLayout, element_size))),
      builder.CreateAdd(layoutField(builder, layout, offsetof(TenureLayout, empty_size)),
                        builder.getInt64(kWordSize - 1)));
  size = builder.CreateAnd(size, -kWordSize);

  Value *cursor = builder.CreateLoad(word, threadField(builder, offsetof(TenureThread, cursor)));
  Value *limit = builder.CreateLoad(word, threadField(builder, offsetof(TenureThread, limit)));
  Value *end = builder.CreateAdd(cursor, size);
  Value *isOrdinary =
      builder.CreateAnd(builder.CreateICmpULT(count, builder.getInt64(kMaxInlineCount)),
                        builder.CreateIsNull(builder.CreateAnd(flags, TENURE_LAYOUT_OVERALIGNED)));
  Value *fits = builder.CreateAnd(builder.CreateICmpULE(end, limit), isOrdinary);

  Instruction *fast, *slow;
  SplitBlockAndInsertIfThenElse(fits, allocation.getIterator(), &fast, &slow,
                                MDBuilder(allocation.getContext()).createLikelyBranchWeights());
  builder.SetInsertPoint(fast);
  builder.CreateStore(end, threadField(builder, offsetof(TenureThread, cursor)));
  auto at = [&](Value *address) { return builder.CreateIntToPtr(address, builder.getPtrTy()); };
  Value *ahead = at(builder.CreateAdd(cursor, builder.getInt64(kPrefetchDistance)));
  Value *isWrite = builder.getInt32(0), *locality = builder.getInt32(2),
        *isData = builder.getInt32(1);
  builder.CreateIntrinsic(Intrinsic::prefetch, ahead->getType(),
                          {ahead, isWrite, locality, isData});
  // With no tail, the header then overwrites this.
  if (tailWords != builder.getInt64(0)) {
    builder.CreateStore(
        builder.CreateOr(builder.CreateShl(count, TENURE_HEADER_FLAG_BITS), TENURE_COUNT_TAG),
        at(cursor));
  }
  Value *header =
      builder.CreateAdd(cursor, builder.CreateMul(tailWords, builder.getInt64(kWordSize)));
  builder.CreateStore(layout, at(header));
  Value *bumped = builder.CreateIntToPtr(builder.CreateAdd(header, builder.getInt64(kWordSize)),
                                         allocation.getType());

  builder.SetInsertPoint(slow);
  CallInst *allocated = callCollector(builder, allocation, collector);
  allocated->addFnAttr(Attribute::Cold);

  builder.SetInsertPoint(&allocation);
  PHINode *object = builder.CreatePHI(allocation.getType(), 2);
  object->addIncoming(bumped, fast->getParent());
  object->addIncoming(allocated, slow->getParent());
  return object;
}

}  // namespace

void LowerAllocationPass::transform(Module &module, const Description &collector) {
  for (Function *function : managedFunctions(module)) {
    hoistStaticSlots(*function);
    SmallVector<CallBase *> allocations = collect<CallBase>(
        *function, [](const CallBase &call) { return operationOf(call) == Operation::kAlloc; });
    for (CallBase *allocation : reverse(allocations)) {
      IRBuilder<> builder(allocation);
      Value *object = collector.allocation.inlineBump
                          ? bump(*allocation, collector)
                          : callCollector(builder, *allocation, collector);
      object->takeName(allocation);
      allocation->replaceAllUsesWith(object);
      allocation->eraseFromParent();
    }
  }
  eraseUnusedOperations(module);
}

}  // namespace tenure
