#include "transforms/thunks.h"

#include "llvm/IR/AttributeMask.h"
#include "transforms/support/managed_ir.h"
#include "transforms/support/runtime_calls.h"

namespace tenure {
namespace {

using namespace llvm;

// runtime/threads/world.h has the protocol that these two follow.
Value *leaveManagedCode(IRBuilderBase &builder) {
  Value *frame =
      builder.CreateIntrinsic(Intrinsic::frameaddress, {builder.getPtrTy()}, {builder.getInt32(0)});
  builder.CreateStore(frame, threadField(builder, offsetof(TenureThread, exit_frame)))
      ->setAtomic(AtomicOrdering::Release);
  return frame;
}

void returnToManagedCode(IRBuilderBase &builder, Value *frame) {
  builder
      .CreateStore(builder.getInt64(0), threadField(builder, offsetof(TenureThread, exit_frame)))
      ->setAtomic(AtomicOrdering::Monotonic);
  builder.CreateFence(AtomicOrdering::SequentiallyConsistent, SyncScope::SingleThread);
  LoadInst *stop = builder.CreateLoad(builder.getInt64Ty(),
                                      threadField(builder, offsetof(TenureThread, stop_requested)));
  stop->setAtomic(AtomicOrdering::Acquire);
  BasicBlock *rest = beginUnlikely(builder, builder.CreateIsNotNull(stop));
  callRuntime(builder, "tenure_park", builder.getVoidTy(), {frame});
  builder.SetInsertPoint(rest->begin());
}

Function *createThunk(CallBase &call, FunctionType *type, AttributeList attributes,
                      AttributeList thunkAttributes, bool isNative) {
  LLVMContext &context = call.getContext();
  Value *callee = call.getCalledOperand();
  Function *thunk = createHelper(*call.getFunction(), type,
                                 (isNative ? "tenure.native." : "tenure.call.") +
                                     (isa<Constant>(callee) ? callee->getName() : "indirect"));
  thunk->setAttributes(thunkAttributes.addFnAttributes(
      context, AttrBuilder(context, thunk->getAttributes().getFnAttrs())));
  isNative ? setPersonality(*thunk, "tenure_exit_personality")
           : thunk->setSection(TENURE_THUNKS_SECTION);

  SmallVector<Value *> arguments(make_pointer_range(thunk->args()));
  Value *buffer = type->getReturnType() != call.getType() ? arguments.pop_back_val() : nullptr;
  if (!isa<Constant>(callee)) callee = arguments.pop_back_val();

  IRBuilder<> builder(BasicBlock::Create(context, "", thunk));
  Value *frame = isNative ? leaveManagedCode(builder) : nullptr;
  CallInst *result = builder.CreateCall(call.getFunctionType(), callee, arguments);
  result->setCallingConv(call.getCallingConv());
  result->setAttributes(attributes);
  if (buffer) builder.CreateAlignedStore(result, buffer, Align(kWordSize));
  buffer ? static_cast<void>(builder.CreateRetVoid()) : createReturn(builder, result);
  builder.SetInsertPoint(result->getNextNode());
  if (isNative) returnToManagedCode(builder, frame);
  return thunk;
}

}  // namespace

bool fitsInReturnRegisters(Type *type) {
  auto isInteger = [](Type *part) {
    return part->isPointerTy() || (part->isIntegerTy() && part->getIntegerBitWidth() <= 64);
  };
  auto isSimple = [&](Type *part) {
    return isInteger(part) || part->isFloatTy() || part->isDoubleTy();
  };
  if (type->isVoidTy() || isSimple(type)) return true;
  return type->isStructTy() && type->getStructNumElements() != 0 &&
         type->getStructNumElements() <= 2 && all_of(type->subtypes(), isSimple);
}

void Thunks::reroute(CallBase &call, bool isNative) {
  LLVMContext &context = call.getContext();
  SmallVector<Value *> arguments(call.args());
  if (!isa<Constant>(call.getCalledOperand())) arguments.push_back(call.getCalledOperand());
  AttributeList attributes = passingAttributes(context, call.getAttributes(), call.arg_size());
  AttributeList thunkAttributes = attributes;
  Type *result = call.getType();
  AllocaInst *buffer = nullptr;
  if (!fitsInReturnRegisters(result)) {
    // Bytes, since it holds references only between the thunk's return and the load below.
    uint64_t size = call.getDataLayout().getTypeAllocSize(result);
    buffer =
        createSlot(*call.getFunction(), ArrayType::get(Type::getInt8Ty(context), size), "result");
    arguments.push_back(buffer);
    result = Type::getVoidTy(context);
    thunkAttributes =
        attributes.removeRetAttributes(context, AttributeMask(attributes.getRetAttrs()));
  }
  // The thunk makes the aligned copy, from the caller's memory.
  for (unsigned index : seq(call.arg_size())) {
    thunkAttributes = thunkAttributes.removeParamAttribute(context, index, Attribute::ByVal)
                          .removeParamAttribute(context, index, Attribute::Alignment)
                          .removeParamAttribute(context, index, Attribute::StackAlignment);
  }
  auto *type = FunctionType::get(
      result, map_to_vector(arguments, [](Value *value) { return value->getType(); }), false);

  Function &caller = *call.getFunction();
  Function *&thunk = thunks_[{
      dyn_cast<Constant>(call.getCalledOperand()), call.getFunctionType(), type,
      attributes.getRawPointer(), caller.getFnAttribute("target-features").getRawPointer(),
      caller.getFnAttribute("target-cpu").getRawPointer(), call.getCallingConv(), isNative}];
  if (!thunk) thunk = createThunk(call, type, attributes, thunkAttributes, isNative);

  BasicBlock::iterator after = pointAfter(call);
  IRBuilder<> builder(&call);
  CallBase *replacement;
  if (auto *invoke = dyn_cast<InvokeInst>(&call)) {
    replacement =
        builder.CreateInvoke(thunk, invoke->getNormalDest(), invoke->getUnwindDest(), arguments);
  } else {
    replacement = builder.CreateCall(thunk, arguments);
  }
  replacement->setAttributes(thunkAttributes);
  if (classify(call) == CallKind::kLeaf) markLeaf(*replacement);
  builder.SetInsertPoint(after->getParent(), after);
  call.replaceAllUsesWith(
      buffer ? builder.CreateAlignedLoad(call.getType(), buffer, buffer->getAlign())
             : static_cast<Value *>(replacement));
  call.eraseFromParent();
}

}  // namespace tenure
