// Most stores are into young objects, so the slot is tested first. The test of the value and the
// call are in a helper that keeps its caller's registers, which makes each barrier short. In a
// loop, which may well fill an old array, that test is inline too.

#include "transforms/lower/young_filter.h"

#include "collector/word_size.h"
#include "llvm/IR/Module.h"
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

void beginIfYoung(IRBuilderBase &builder, Value *value, const Description &collector) {
  Type *word = builder.getInt64Ty();
  Value *address =
      builder.CreateAnd(builder.CreatePtrToInt(value, word),
                        value->getType() == word ? kWordAddressBits : ~collector.tagging.tag_mask);
  beginUnlikely(builder, compare(builder, CmpInst::ICMP_ULT, address,
                                 collector.services.hasValueRange, collector));
}

Function &helperFor(Module &module, StringRef name, Value *slot, Value *value,
                    const Description &collector) {
  std::string own = ("tenure.filter." + name).str();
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
  beginIfYoung(builder, helper->getArg(1), collector);
  callRuntime(builder, name, builder.getVoidTy(), {helper->getArg(0), helper->getArg(1)});
  return *helper;
}

}  // namespace

StringRef filterOldToYoung(IRBuilderBase &builder, StringRef name, Value *slot, Value *value,
                           bool isInLoop, const Description &collector) {
  Value *address = builder.CreatePtrToInt(slot, builder.getInt64Ty());
  beginUnlikely(builder, compare(builder, CmpInst::ICMP_UGE, address, 0, collector));
  if (!isInLoop && !collector.bringsOwnHeap())
    return helperFor(*builder.GetInsertBlock()->getModule(), name, slot, value, collector)
        .getName();
  beginIfYoung(builder, value, collector);
  return name;
}

}  // namespace tenure
