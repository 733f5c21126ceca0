// Most stores are into young objects, so the slot is tested first. What is not inline is in a
// helper that keeps its caller's registers, which makes a barrier a third as long:
// - In an unoptimized function no test is inline. Nor is one in a block that makes a call anyway,
// unless its function calls itself.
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

// Leaves `builder` in a new function that keeps its caller's registers.
Function *beginHelper(IRBuilderBase &builder, Module &module, FunctionType *type,
                      const Twine &name) {
  Function *helper = Function::Create(type, GlobalValue::InternalLinkage, name, module);
  helper->setCallingConv(CallingConv::PreserveMost);
  helper->addFnAttr(Attribute::NoInline);
  helper->setUWTableKind(UWTableKind::Async);
  builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", helper));
  builder.SetInsertPoint(builder.CreateRetVoid());
  return helper;
}

// It jumps to a second helper for the call, or LLVM would save the registers before the tests.
Function &helperFor(Module &module, StringRef name, Value *slot, Value *value, bool testsSlot,
                    const Description &collector) {
  std::string own = ((testsSlot ? "tenure.filter." : "tenure.filter_value.") + name).str();
  if (Function *known = module.getFunction(own)) return *known;
  IRBuilder<> builder(module.getContext());
  auto *type = FunctionType::get(builder.getVoidTy(), {slot->getType(), value->getType()}, false);
  Function *saver = beginHelper(builder, module, type, "tenure.saving." + name);
  callRuntime(builder, name, builder.getVoidTy(), {saver->getArg(0), saver->getArg(1)});

  Function *helper = beginHelper(builder, module, type, own);
  if (testsSlot) beginIfOld(builder, helper->getArg(0), collector);
  beginIfYoung(builder, helper->getArg(1), collector);
  callRuntime(builder, saver->getName(), builder.getVoidTy(),
              {helper->getArg(0), helper->getArg(1)})
      ->setTailCallKind(CallInst::TCK_MustTail);
  builder.CreateRetVoid()->getNextNode()->eraseFromParent();
  return *helper;
}

}  // namespace

FilterChoice::FilterChoice(Function &function, const Description &collector) {
  LoopInfo loops{DominatorTree(function)};
  auto isCall = [](const Instruction &each) { return isSafepoint(each) && !operationOf(each); };
  bool recurses = any_of(function.users(), [&](const User *user) {
    return isa<CallBase>(user) && cast<CallBase>(user)->getFunction() == &function;
  });
  for (BasicBlock &block : function) {
    // Only Tenure's own barrier is known to be a plain C function of the slot and the value.
    byBlock_[&block] = collector.bringsOwnHeap() ? InlineTests::kSlotAndValue
                       : function.hasOptNone() || (!recurses && any_of(block, isCall))
                           ? InlineTests::kNone
                       : loops.getLoopFor(&block) ? InlineTests::kSlotAndValue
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
