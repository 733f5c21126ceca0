// Lets native code call managed functions.
//
// A function that native code can reach starts by testing whether its thread is in managed code. If
// not, it calls a wrapper, which enters managed code, calls the function again, and leaves. Managed
// callers, tail calls included, pay only for the test, and a function has one address whoever takes
// it.
//
// The wrapper also says whether the function handles references, since a signal handler must not.
//
// A wrapper cannot pass on variable arguments, so the body of a variadic function first moves to
// one that takes a va_list.

#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"
#include "transforms/analysis/reference_users.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/runtime_calls.h"
#include "transforms/passes.h"
#include "transforms/target/target.h"

namespace tenure {
namespace {

using namespace llvm;

// Returns the function that now has the body.
Function &moveBodyToVaListFunction(Function &variadic) {
  LLVMContext &context = variadic.getContext();
  SmallVector<Type *> parameters(variadic.getFunctionType()->params());
  parameters.push_back(PointerType::getUnqual(context));
  Function *body =
      Function::Create(FunctionType::get(variadic.getReturnType(), parameters, false),
                       variadic.getLinkage(), variadic.getName() + ".body", variadic.getParent());
  body->copyAttributesFrom(&variadic);
  body->setLinkage(GlobalValue::InternalLinkage);
  body->setComdat(variadic.getComdat());
  body->setSubprogram(variadic.getSubprogram());
  variadic.setSubprogram(nullptr);
  body->splice(body->end(), &variadic);
  for (auto [from, to] : zip_first(variadic.args(), body->args())) from.replaceAllUsesWith(&to);
  for (VAStartInst *start : collect<VAStartInst>(*body)) {
    IRBuilder<>(start).CreateIntrinsic(Intrinsic::vacopy, {start->getArgList()->getType()},
                                       {start->getArgList(), body->getArg(variadic.arg_size())});
    start->eraseFromParent();
  }

  IRBuilder<> builder(BasicBlock::Create(context, "", &variadic));
  Value *list = builder.CreateAlloca(vaListType(context));
  builder.CreateIntrinsic(Intrinsic::vastart, {list->getType()}, {list});
  createReturn(builder, forwardArguments(builder, *body, list));
  return *body;
}

Function &createWrapper(Function &function, bool handlesReferences) {
  Function *wrapper =
      createHelper(function, function.getFunctionType(), "tenure.enter." + function.getName());
  LLVMContext &context = function.getContext();
  wrapper->setCallingConv(function.getCallingConv());
  wrapper->setComdat(function.getComdat());
  wrapper->setAttributes(
      passingAttributes(context, function.getAttributes(), function.arg_size())
          .addFnAttributes(context, AttrBuilder(context, wrapper->getAttributes().getFnAttrs())));
  setPersonality(*wrapper, "tenure_entry_personality");

  IRBuilder<> builder(BasicBlock::Create(context, "", wrapper));
  Value *entry = builder.CreateAlloca(
      ArrayType::get(builder.getInt64Ty(), sizeof(TenureEntry) / kWordSize), nullptr, "entry");
  Value *frame =
      builder.CreateIntrinsic(Intrinsic::frameaddress, {builder.getPtrTy()}, {builder.getInt32(0)});
  callRuntime(builder, handlesReferences ? "tenure_enter" : "tenure_enter_plain",
              builder.getVoidTy(), {entry, frame});
  CallInst *result = forwardArguments(builder, function);
  // The loader may bind the function's name to another library's definition.
  if (!function.isDSOLocal()) {
    result->setCalledOperand(GlobalAlias::create(GlobalValue::PrivateLinkage,
                                                 "tenure.own." + function.getName(), &function));
  }
  callRuntime(builder, "tenure_leave", builder.getVoidTy(), {});
  createReturn(builder, result);
  return *wrapper;
}

void addEntryTest(Function &function, bool handlesReferences) {
  Function &wrapper = createWrapper(function, handlesReferences);
  hoistStaticSlots(function);
  BasicBlock &entry = function.getEntryBlock();
  BasicBlock *body = entry.splitBasicBlock(entry.getFirstNonPHIOrDbgOrAlloca(), "managed");
  BasicBlock *native = BasicBlock::Create(function.getContext(), "from_native", &function);
  entry.getTerminator()->eraseFromParent();

  IRBuilder<> builder(&entry);
  Value *exitFrame = builder.CreateLoad(builder.getInt64Ty(),
                                        threadField(builder, offsetof(TenureThread, exit_frame)));
  builder.CreateCondBr(builder.CreateIsNull(exitFrame), body, native,
                       MDBuilder(function.getContext()).createLikelyBranchWeights());

  // This frame counts as native, so the call needs no stack table.
  builder.SetInsertPoint(native);
  CallInst *call = forwardArguments(builder, wrapper);
  markLeaf(*call);
  call->setTailCall(!call->hasByValArgument() && !mayMoveReturnAddress(function));
  createReturn(builder, call);
}

}  // namespace

void WrapEntriesPass::transform(Module &module, const Description &collector) {
  if (!collector.stopsAtSafepoints()) return;
  ReferenceUsers users = findReferenceUsers(module);
  for (Function *function : managedFunctions(module)) {
    if (function->hasAvailableExternallyLinkage()) {
      function->deleteBody();
    } else if (isReachableFromNativeCode(*function)) {
      addEntryTest(function->isVarArg() ? moveBodyToVaListFunction(*function) : *function,
                   users.contains(function));
    }
  }
}

}  // namespace tenure
