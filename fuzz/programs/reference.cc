#include "fuzz/programs/reference.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

namespace tenure::fuzz {
namespace {

using namespace llvm;

// The element of the zero-length array that `type` ends in, or null.
Type *tailOf(Type *type) {
  if (type->isStructTy() && !type->isEmptyTy()) return tailOf(type->subtypes().back());
  return type->isArrayTy() && type->getArrayNumElements() == 0 ? type->getArrayElementType()
                                                               : nullptr;
}

void replaceLayout(GlobalVariable &layout) {
  const DataLayout &data = layout.getDataLayout();
  IRBuilder<> builder(layout.getContext());
  Type *object = layout.getValueType()->getStructElementType(1)->getArrayElementType();
  Type *tail = tailOf(object);
  layout.replaceInitializer(ConstantStruct::getAnon(
      {layout.getInitializer()->getAggregateElement(0U),
       builder.getInt64(data.getTypeAllocSize(object)),
       builder.getInt64(tail ? data.getTypeAllocSize(tail).getFixedValue() : 0)}));
  layout.setSection("");
}

}  // namespace

void removeCollector(Module &module) {
  for (GlobalVariable &global : module.globals()) {
    if (global.getSection() == "tenure.layout") replaceLayout(global);
  }
  for (Function &function : module) {
    function.clearGC();
    // The stack stays small without tail calls, and the plain call is the simpler to get right.
    function.setCallingConv(CallingConv::C);
    for (Instruction &instruction : make_early_inc_range(instructions(function))) {
      auto *call = dyn_cast<CallBase>(&instruction);
      if (!call) continue;
      call->setCallingConv(CallingConv::C);
      if (auto *plain = dyn_cast<CallInst>(call)) plain->setTailCallKind(CallInst::TCK_None);
      if (call->getIntrinsicID() == Intrinsic::gcroot) call->eraseFromParent();
    }
  }
}

}  // namespace tenure::fuzz
