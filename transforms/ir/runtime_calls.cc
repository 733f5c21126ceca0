#include "transforms/ir/runtime_calls.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/target/target.h"

namespace tenure {

using namespace llvm;

CallInst *callRuntime(IRBuilderBase &builder, StringRef name, Type *result,
                      ArrayRef<Value *> arguments, bool isLeaf) {
  auto *type = FunctionType::get(
      result, map_to_vector(arguments, [](Value *value) { return value->getType(); }), false);
  Function &caller = *builder.GetInsertBlock()->getParent();
  CallInst *call =
      builder.CreateCall(caller.getParent()->getOrInsertFunction(name, type), arguments);
  // The module may declare or define a collector's function itself.
  if (const auto *callee = dyn_cast<Function>(call->getCalledOperand())) {
    call->setCallingConv(callee->getCallingConv());
    DISubprogram *scope = caller.getSubprogram();
    if (scope && callee->getSubprogram() && !call->getDebugLoc())
      call->setDebugLoc(DILocation::get(caller.getContext(), 0, 0, scope));
  }
  call->setDoesNotThrow();
  if (isLeaf) markLeaf(*call);
  return call;
}

bool becomesStatepoint(const CallBase &call) {
  return call.getIntrinsicID() == Intrinsic::not_intrinsic && !call.hasFnAttr(kLeafAttribute);
}

bool maySearchFrames(const CallBase &call) {
  StringRef name = call.getCalledOperand()->getName();
  return name.starts_with("tenure_check_") || name == "tenure_recover";
}

Constant *runtimeVariable(Module &module, StringRef name) {
  if (GlobalValue *declared = module.getNamedValue(name)) return declared;
  return new GlobalVariable(module, Type::getInt64Ty(module.getContext()), false,
                            GlobalValue::ExternalLinkage, nullptr, name);
}

Value *runtimeThreadLocal(IRBuilderBase &builder, StringRef name, size_t size) {
  Module &module = *builder.GetInsertBlock()->getModule();
  auto *type = ArrayType::get(builder.getInt8Ty(), size);
  Constant *global = module.getOrInsertGlobal(name, type, [&] {
    auto *variable = new GlobalVariable(
        module, type, false, GlobalValue::ExternalLinkage, nullptr, name, nullptr,
        isInExecutable(module) ? GlobalValue::LocalExecTLSModel : GlobalValue::InitialExecTLSModel);
    variable->setAlignment(Align(kWordSize));
    return variable;
  });
  return builder.CreateThreadLocalAddress(global);
}

Value *threadField(IRBuilderBase &builder, size_t offset) {
  Value *thread = runtimeThreadLocal(builder, "tenure_thread", sizeof(TenureThread));
  return builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), thread, offset);
}

BasicBlock *beginUnlikely(IRBuilderBase &builder, Value *condition) {
  MDNode *weights = MDBuilder(builder.getContext()).createUnlikelyBranchWeights();
  Instruction *end = SplitBlockAndInsertIfThen(condition, builder.GetInsertPoint(), false, weights);
  builder.SetInsertPoint(end->getParent(), end->getIterator());
  return end->getSuccessor(0);
}

BasicBlock::iterator pointAfter(CallBase &call) {
  auto *invoke = dyn_cast<InvokeInst>(&call);
  if (!invoke) return std::next(call.getIterator());
  BasicBlock *next = invoke->getNormalDest();
  if (!next->getSinglePredecessor() || isa<PHINode>(next->front())) {
    BasicBlock *edge = BasicBlock::Create(call.getContext(), "", call.getFunction(), next);
    BranchInst::Create(next, edge)->setDebugLoc(call.getDebugLoc());
    next->replacePhiUsesWith(invoke->getParent(), edge);
    invoke->setNormalDest(edge);
  }
  return invoke->getNormalDest()->begin();
}

AllocaInst *createSlot(Function &function, Type *type, const Twine &name) {
  return new AllocaInst(type, 0, nullptr, Align(kWordSize), name, function.getEntryBlock().begin());
}

void hoistStaticSlots(Function &function) {
  BasicBlock &entry = function.getEntryBlock();
  BasicBlock::iterator body = entry.getFirstNonPHIOrDbgOrAlloca();
  for (Instruction &instruction : make_early_inc_range(make_range(body, entry.end()))) {
    auto *slot = dyn_cast<AllocaInst>(&instruction);
    if (slot && slot->isStaticAlloca()) slot->moveBefore(entry.begin());
  }
}

Function *createHelper(Function &caller, FunctionType *type, const Twine &name) {
  Function *helper = Function::Create(type, GlobalValue::InternalLinkage, name, caller.getParent());
  for (StringRef key : {"target-cpu", "target-features", "tune-cpu", "min-legal-vector-width"}) {
    if (caller.hasFnAttribute(key)) helper->addFnAttr(caller.getFnAttribute(key));
  }
  helper->addFnAttr("frame-pointer", "all");
  helper->addFnAttr(Attribute::NoInline);
  helper->setUWTableKind(UWTableKind::Async);
  return helper;
}

void setPersonality(Function &helper, StringRef name) {
  auto *type = FunctionType::get(Type::getInt32Ty(helper.getContext()), true);
  helper.setPersonalityFn(
      cast<Constant>(helper.getParent()->getOrInsertFunction(name, type).getCallee()));
}

AttributeList passingAttributes(LLVMContext &context, AttributeList attributes,
                                unsigned argumentCount) {
  auto keep = [&](AttributeSet set) {
    AttrBuilder kept(context);
    for (Attribute::AttrKind kind :
         {Attribute::ByVal, Attribute::InReg, Attribute::Nest, Attribute::SExt,
          Attribute::StackAlignment, Attribute::StructRet, Attribute::SwiftSelf, Attribute::ZExt}) {
      if (set.hasAttribute(kind)) kept.addAttribute(set.getAttribute(kind));
    }
    if (set.hasAttribute(Attribute::ByVal)) kept.addAlignmentAttr(set.getAlignment());
    return AttributeSet::get(context, kept);
  };
  SmallVector<AttributeSet> arguments;
  for (unsigned index : seq(argumentCount))
    arguments.push_back(keep(attributes.getParamAttrs(index)));
  return AttributeList::get(context, {}, keep(attributes.getRetAttrs()), arguments);
}

CallInst *forwardArguments(IRBuilderBase &builder, Function &callee, ArrayRef<Value *> extra) {
  SmallVector<Value *> arguments(make_pointer_range(builder.GetInsertBlock()->getParent()->args()));
  append_range(arguments, extra);
  CallInst *call = builder.CreateCall(&callee, arguments);
  call->setCallingConv(callee.getCallingConv());
  call->setAttributes(
      passingAttributes(builder.getContext(), callee.getAttributes(), callee.arg_size()));
  return call;
}

void createReturn(IRBuilderBase &builder, Value *result) {
  result->getType()->isVoidTy() ? builder.CreateRetVoid() : builder.CreateRet(result);
}

}  // namespace tenure
