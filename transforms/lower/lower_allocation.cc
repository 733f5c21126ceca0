// Turns each allocation into a bump of the thread's cursor, with a call for when its buffer is
// full.
//
// The buffer is already zeroed, so the fast path writes only the header. The same code serves a
// layout that is known only at run time: for a constant one, its fields fold away.
//
// Where the collector can, the slow path for small objects of constant size only reserves memory.
// Both paths then write the headers, for one object or for a group that tenure-merge-allocations
// has made.

#include "llvm/Analysis/InstSimplifyFolder.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "transforms/analysis/allocations.h"
#include "transforms/ir/layouts.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/operations.h"
#include "transforms/ir/runtime_calls.h"
#include "transforms/ir/slots.h"
#include "transforms/passes.h"
#include "transforms/target/target.h"

namespace tenure {
namespace {

using namespace llvm;

// Element sizes have 32 bits, so below this the size cannot overflow.
constexpr uint64_t kMaxInlineCount = uint64_t{1} << 31;

// What tenure_reserve takes.
constexpr uint64_t kMaxReserved = 8192;

// Buffers lie one after another, and zeroing a new one stalls unless it is in the second-level
// cache. The next one may be in use by another thread, so the fast path fetches the one after that.
constexpr uint64_t kPrefetchDistance = uint64_t{64} << 10;

// These fields follow from the objects' type, so they hold even if the linker replaces the layout.
Value *layoutField(IRBuilderBase &builder, Value *layout, uint32_t TenureLayout::*field) {
  Type *type = objectTypeOfLayout(*layout);
  TenureLayout known = {};
  if (type) {
    known = encodeLayout(planSizesOf(type, builder.GetInsertBlock()->getDataLayout()));
    return builder.getInt64(known.*field);
  }
  size_t offset = reinterpret_cast<char *>(&(known.*field)) - reinterpret_cast<char *>(&known);
  return builder.CreateZExt(
      builder.CreateLoad(builder.getInt32Ty(),
                         builder.CreatePtrAdd(layout, builder.getInt64(offset))),
      builder.getInt64Ty());
}

CallInst *callCollector(IRBuilderBase &builder, CallBase &allocation,
                        const Description &collector) {
  return callRuntime(builder, collector.allocation.function, allocation.getType(),
                     {allocation.getArgOperand(0), allocation.getArgOperand(1)}, false);
}

Value *loadCursor(IRBuilderBase &builder, size_t field) {
  return builder.CreateLoad(builder.getInt64Ty(), threadField(builder, field));
}

// Leaves `builder` on the fast path, where the cursor has moved to `end`. Returns the slow one.
Instruction *advance(IRBuilderBase &builder, Value *fits, Value *cursor, Value *end) {
  Instruction *fast, *slow;
  SplitBlockAndInsertIfThenElse(fits, builder.GetInsertPoint(), &fast, &slow,
                                MDBuilder(builder.getContext()).createLikelyBranchWeights());
  builder.SetInsertPoint(fast);
  builder.CreateStore(end, threadField(builder, offsetof(TenureThread, cursor)));
  uint64_t distance = prefetchDistance(fast->getModule()->getTargetTriple(), kPrefetchDistance);
  Value *ahead = builder.CreateIntToPtr(builder.CreateAdd(cursor, builder.getInt64(distance)),
                                        builder.getPtrTy());
  Value *isWrite = builder.getInt32(0), *locality = builder.getInt32(2),
        *isData = builder.getInt32(1);
  builder.CreateIntrinsic(Intrinsic::prefetch, ahead->getType(),
                          {ahead, isWrite, locality, isData});
  return slow;
}

void replace(CallBase &allocation, Value *object) {
  object->takeName(&allocation);
  allocation.replaceAllUsesWith(object);
  allocation.eraseFromParent();
}

using Group = SmallVector<std::pair<CallBase *, Cell>, 2>;

// Each reference is made from a number, and so is no derived pointer. The headers and the zeroes
// are ordered before any store that publishes it, so even a thread that races sees a whole object.
void reserve(const Group &group) {
  CallBase &first = *group.front().first;
  IRBuilder<> builder(&first);
  Type *word = builder.getInt64Ty();
  uint64_t total = 0;
  for (const Cell &cell : make_second_range(group)) total += cell.size;
  Value *cursor = loadCursor(builder, offsetof(TenureThread, cursor));
  Value *end = builder.CreateAdd(cursor, builder.getInt64(total));
  Value *fits = builder.CreateICmpULE(end, loadCursor(builder, offsetof(TenureThread, limit)));
  Instruction *slow = advance(builder, fits, cursor, end);
  BasicBlock *fast = builder.GetInsertBlock();
  builder.SetInsertPoint(slow);
  // A result of this type makes it a managed call.
  CallInst *call =
      callRuntime(builder, "tenure_reserve", first.getType(), builder.getInt64(total), false);
  call->addFnAttr(Attribute::Cold);
  Value *reserved = builder.CreatePtrToInt(call, word);

  builder.SetInsertPoint(&first);
  PHINode *start = builder.CreatePHI(word, 2);
  start->addIncoming(cursor, fast);
  start->addIncoming(reserved, slow->getParent());
  uint64_t used = 0;
  auto next = [&](Type *type) {
    return builder.CreateIntToPtr(used ? builder.CreateAdd(start, builder.getInt64(used)) : start,
                                  type);
  };
  auto write = [&](Value *value) {
    builder.CreateStore(value, next(builder.getPtrTy()));
    used += kWordSize;
  };
  SmallVector<Value *, 2> objects;
  for (auto [allocation, cell] : group) {
    if (cell.count)
      write(builder.getInt64(*cell.count << TENURE_HEADER_FLAG_BITS | TENURE_COUNT_TAG));
    write(allocation->getArgOperand(0));
    objects.push_back(next(allocation->getType()));
    used += cell.payloadSize;
  }
  orderStores(builder);
  for (auto [member, object] : zip(group, objects)) replace(*member.first, object);
}

Value *bump(CallBase &allocation, const Description &collector) {
  IRBuilder builder(allocation.getContext(), InstSimplifyFolder(allocation.getDataLayout()));
  builder.SetInsertPoint(&allocation);
  Value *layout = allocation.getArgOperand(0);
  Value *flags = layoutField(builder, layout, &TenureLayout::flags);
  Value *tailWords = builder.CreateAnd(flags, TENURE_LAYOUT_TAIL);
  static_assert(TENURE_LAYOUT_TAIL == 1);
  Value *count = builder.CreateMul(allocation.getArgOperand(1), tailWords);
  Value *size = builder.CreateAdd(
      builder.CreateMul(count, layoutField(builder, layout, &TenureLayout::element_size)),
      builder.CreateAdd(layoutField(builder, layout, &TenureLayout::empty_size),
                        builder.getInt64(kWordSize - 1)));
  size = builder.CreateAnd(size, -kWordSize);

  Value *cursor = loadCursor(builder, offsetof(TenureThread, cursor));
  Value *limit = loadCursor(builder, offsetof(TenureThread, limit));
  Value *end = builder.CreateAdd(cursor, size);
  Value *isOrdinary =
      builder.CreateAnd(builder.CreateICmpULT(count, builder.getInt64(kMaxInlineCount)),
                        builder.CreateIsNull(builder.CreateAnd(flags, TENURE_LAYOUT_OVERALIGNED)));
  Value *fits = builder.CreateAnd(builder.CreateICmpULE(end, limit), isOrdinary);

  Instruction *slow = advance(builder, fits, cursor, end);
  BasicBlock *fast = builder.GetInsertBlock();
  auto at = [&](Value *address) { return builder.CreateIntToPtr(address, builder.getPtrTy()); };
  // With no tail, the header then overwrites this.
  if (tailWords != builder.getInt64(0)) {
    builder.CreateStore(
        builder.CreateOr(builder.CreateShl(count, TENURE_HEADER_FLAG_BITS), TENURE_COUNT_TAG),
        at(cursor));
  }
  Value *header =
      builder.CreateAdd(cursor, builder.CreateMul(tailWords, builder.getInt64(kWordSize)));
  builder.CreateStore(layout, at(header));
  orderStores(builder);
  Value *bumped = builder.CreateIntToPtr(builder.CreateAdd(header, builder.getInt64(kWordSize)),
                                         allocation.getType());

  builder.SetInsertPoint(slow);
  CallInst *allocated = callCollector(builder, allocation, collector);
  allocated->addFnAttr(Attribute::Cold);

  builder.SetInsertPoint(&allocation);
  PHINode *object = builder.CreatePHI(allocation.getType(), 2);
  object->addIncoming(bumped, fast);
  object->addIncoming(allocated, slow->getParent());
  return object;
}

}  // namespace

void LowerAllocationPass::transform(Module &module, const Description &collector) {
  for (Function *function : managedFunctions(module)) {
    hoistStaticSlots(*function);
    SmallVector<CallBase *> allocations = collect<CallBase>(
        *function, [](const CallBase &call) { return operationOf(call) == Operation::kAlloc; });
    Group group;
    for (CallBase *allocation : reverse(allocations)) {
      std::optional<Cell> cell = constantCellOf(*allocation);
      if (collector.services.reserves && cell && cell->size <= kMaxReserved) {
        group.insert(group.begin(), {allocation, *cell});
        if (!allocation->hasFnAttr(kMergedAttribute)) reserve(std::exchange(group, {}));
        continue;
      }
      IRBuilder<> builder(allocation);
      replace(*allocation, collector.allocation.inlineBump
                               ? bump(*allocation, collector)
                               : callCollector(builder, *allocation, collector));
    }
  }
  eraseUnusedOperations(module);
}

}  // namespace tenure
