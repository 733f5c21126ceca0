#include "transforms/frames/thunks.h"

#include "llvm/IR/AttributeMask.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/runtime_calls.h"
#include "transforms/target/target.h"

namespace tenure {
namespace {

using namespace llvm;

// runtime/threads/safepoints/safepoints.h has the protocol that these two follow.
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

// Bytes, since they hold references only while no collection can happen.
AllocaInst *createBuffer(Function &function, Type *type, const Twine &name) {
  uint64_t size = function.getDataLayout().getTypeAllocSize(type);
  return createSlot(function, ArrayType::get(Type::getInt8Ty(type->getContext()), size), name);
}

FunctionType *typeOf(Type *result, ArrayRef<Value *> arguments) {
  return FunctionType::get(
      result, map_to_vector(arguments, [](Value *value) { return value->getType(); }), false);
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
  for (auto [argument, given] : zip_equal(arguments, call.args())) {
    if (argument->getType() == given->getType()) continue;
    argument = builder.CreateAlignedLoad(given->getType(), argument, Align(kWordSize));
  }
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

void Thunks::reroute(CallBase &call, bool isNative) {
  LLVMContext &context = call.getContext();
  Function &caller = *call.getFunction();
  SmallVector<Value *> arguments(call.args());
  if (!isa<Constant>(call.getCalledOperand())) arguments.push_back(call.getCalledOperand());
  AttributeList attributes = passingAttributes(context, call.getAttributes(), call.arg_size());
  AttributeList thunkAttributes = attributes;
  Type *result = call.getType();
  AllocaInst *buffer = nullptr;
  if (!fitsInReturnRegisters(result)) {
    buffer = createBuffer(caller, result, "result");
    arguments.push_back(buffer);
    result = Type::getVoidTy(context);
    thunkAttributes =
        attributes.removeRetAttributes(context, AttributeMask(attributes.getRetAttrs()));
  }
  FunctionType *givenType = typeOf(result, arguments);
  IRBuilder<> builder(&call);
  // The thunk makes each aligned copy, from the caller's memory.
  for (unsigned index : seq(call.arg_size())) {
    if (Value *value = arguments[index];
        call.getDataLayout().getABITypeAlign(value->getType()) > kStackAlignment) {
      arguments[index] = createBuffer(caller, value->getType(), "argument");
      builder.CreateAlignedStore(value, arguments[index], Align(kWordSize));
      thunkAttributes = thunkAttributes.removeParamAttributes(context, index);
    }
    thunkAttributes = thunkAttributes.removeParamAttribute(context, index, Attribute::ByVal)
                          .removeParamAttribute(context, index, Attribute::Alignment)
                          .removeParamAttribute(context, index, Attribute::StackAlignment);
  }

  Function *&thunk = thunks_[{
      dyn_cast<Constant>(call.getCalledOperand()), call.getFunctionType(), givenType,
      attributes.getRawPointer(), caller.getFnAttribute("target-features").getRawPointer(),
      caller.getFnAttribute("target-cpu").getRawPointer(), call.getCallingConv(), isNative}];
  if (!thunk)
    thunk = createThunk(call, typeOf(result, arguments), attributes, thunkAttributes, isNative);

  BasicBlock::iterator after = pointAfter(call);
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
