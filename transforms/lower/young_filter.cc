// Most stores are into young objects, so the slot is tested first. What is not inline is in a
// helper that keeps its caller's registers, which makes a barrier a third as long:
// - In a block that makes a call anyway, or in an unoptimized function, no test is inline.
// - In any other block of a loop, which may well fill an old array, both are.
// - Elsewhere the slot's is.

#include "transforms/lower/young_filter.h"

#include "collector/word_size.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Module.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/operations.h"
#include "transforms/ir/runtime_calls.h"

namespace tenure {
namespace {

using namespace llvm;

// Compares an offset from a range with its size. `range` counts the TenureRanges in the
// description's `youngRange`.
Value *compare(IRBuilderBase &builder, CmpInst::Predicate predicate, Value *address, uint64_t range,
               const Description &collector) {
  Type *word = builder.getInt64Ty();
  Value *ranges =
      runtimeVariable(*builder.GetInsertBlock()->getModule(), collector.barriers.youngRange);
  auto load = [&](uint64_t index) {
    return builder.CreateLoad(word, builder.CreateConstGEP1_64(word, ranges, 2 * range + index));
  };
  Value *distance = builder.CreateSub(address, load(0));
  return builder.CreateICmp(predicate, distance, load(1));
}

void beginIfOld(IRBuilderBase &builder, Value *slot, const Description &collector) {
  Value *address = builder.CreatePtrToInt(slot, builder.getInt64Ty());
  beginUnlikely(builder, compare(builder, CmpInst::ICMP_UGE, address, 0, collector));
}

void beginIfYoung(IRBuilderBase &builder, Value *value, const Description &collector) {
  Type *word = builder.getInt64Ty();
  Value *address =
      builder.CreateAnd(builder.CreatePtrToInt(value, word),
                        value->getType() == word ? kWordAddressBits : ~collector.tagging.tag_mask);
  beginUnlikely(builder, compare(builder, CmpInst::ICMP_ULT, address,
                                 collector.services.hasValueRange, collector));
}

Function &helperFor(Module &module, StringRef name, Value *slot, Value *value, bool testsSlot,
                    const Description &collector) {
  std::string own = ((testsSlot ? "tenure.filter." : "tenure.filter_value.") + name).str();
  if (Function *known = module.getFunction(own)) return *known;
  IRBuilder<> builder(module.getContext());
  Function *helper = Function::Create(
      FunctionType::get(builder.getVoidTy(), {slot->getType(), value->getType()}, false),
      GlobalValue::InternalLinkage, own, module);
  helper->setCallingConv(CallingConv::PreserveMost);
  helper->addFnAttr(Attribute::NoInline);
  helper->setUWTableKind(UWTableKind::Async);
  builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", helper));
  builder.SetInsertPoint(builder.CreateRetVoid());
  if (testsSlot) beginIfOld(builder, helper->getArg(0), collector);
  beginIfYoung(builder, helper->getArg(1), collector);
  callRuntime(builder, name, builder.getVoidTy(), {helper->getArg(0), helper->getArg(1)});
  return *helper;
}

}  // namespace

FilterChoice::FilterChoice(Function &function, const Description &collector) {
  LoopInfo loops{DominatorTree(function)};
  auto isCall = [](const Instruction &each) { return isSafepoint(each) && !operationOf(each); };
  for (BasicBlock &block : function) {
    // Only Tenure's own barrier is known to be a plain C function of the slot and the value.
    byBlock_[&block] = collector.bringsOwnHeap()                        ? InlineTests::kSlotAndValue
                       : function.hasOptNone() || any_of(block, isCall) ? InlineTests::kNone
                       : loops.getLoopFor(&block)                       ? InlineTests::kSlotAndValue
                                                                        : InlineTests::kSlot;
  }
}

StringRef filterOldToYoung(IRBuilderBase &builder, StringRef name, Value *slot, Value *value,
                           InlineTests tests, const Description &collector) {
  if (tests != InlineTests::kNone) beginIfOld(builder, slot, collector);
  if (tests != InlineTests::kSlotAndValue) {
    Module &module = *builder.GetInsertBlock()->getModule();
    return helperFor(module, name, slot, value, tests == InlineTests::kNone, collector).getName();
  }
  beginIfYoung(builder, value, collector);
  return name;
}

}  // namespace tenure
