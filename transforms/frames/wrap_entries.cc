// Lets native code call managed functions.
//
// A function that native code can reach starts by testing whether its thread is in managed code. If
// not, it calls a wrapper, which enters managed code, calls the function again, and leaves. Managed
// callers, tail calls included, pay only for the test, and a function has one address whoever takes
// it.
//
// Functions of one signature share a wrapper, which takes the function as its last argument. It
// also says whether the function handles references, since a signal handler must not.
//
// A wrapper cannot pass on variable arguments, so the body of a variadic function first moves to
// one that takes a va_list.

#include <map>

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"
#include "transforms/analysis/places.h"
#include "transforms/analysis/reference_users.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/operations.h"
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
  Value *list = builder.CreateAlloca(vaListType(*variadic.getParent()));
  builder.CreateIntrinsic(Intrinsic::vastart, {list->getType()}, {list});
  createReturn(builder, forwardArguments(builder, *body, list));
  return *body;
}

Function &createWrapper(Function &function, bool handlesReferences) {
  SmallVector<Type *> parameters(function.getFunctionType()->params());
  parameters.push_back(function.getType());
  Function *wrapper = createHelper(
      function, FunctionType::get(function.getReturnType(), parameters, false), "tenure.enter");
  LLVMContext &context = function.getContext();
  wrapper->setCallingConv(function.getCallingConv());
  wrapper->setAttributes(
      passingAttributes(context, function.getAttributes(), function.arg_size())
          .addFnAttributes(context, AttrBuilder(context, wrapper->getAttributes().getFnAttrs())));
  setPersonality(*wrapper, "tenure_entry_personality");

  IRBuilder<> builder(BasicBlock::Create(context, "", wrapper));
  Value *entry = builder.CreateAlloca(
      ArrayType::get(builder.getInt64Ty(), sizeof(TenureEntry) / kWordSize), nullptr, "entry");
  Value *frame =
      builder.CreateIntrinsic(Intrinsic::frameaddress, {builder.getPtrTy()}, {builder.getInt32(0)});
  builder.CreateStore(
      wrapper->getArg(function.arg_size()),
      builder.CreatePtrAdd(entry, builder.getInt64(offsetof(TenureEntry, function))));
  callRuntime(builder, handlesReferences ? "tenure_enter" : "tenure_enter_plain",
              builder.getVoidTy(), {entry, frame});
  SmallVector<Value *> arguments(make_pointer_range(wrapper->args()));
  Value *callee = arguments.pop_back_val();
  CallInst *result = builder.CreateCall(function.getFunctionType(), callee, arguments);
  result->setCallingConv(function.getCallingConv());
  result->setAttributes(passingAttributes(context, function.getAttributes(), function.arg_size()));
  callRuntime(builder, "tenure_leave", builder.getVoidTy(), {});
  createReturn(builder, result);
  return *wrapper;
}

class Wrappers {
 public:
  Function &of(Function &function, bool handlesReferences) {
    AttributeList attributes =
        passingAttributes(function.getContext(), function.getAttributes(), function.arg_size());
    auto valueOf = [&](StringRef key) { return function.getFnAttribute(key).getRawPointer(); };
    Function *&wrapper = wrappers_[{function.getFunctionType(), attributes.getRawPointer(),
                                    valueOf("target-features"), valueOf("target-cpu"),
                                    valueOf("min-legal-vector-width"), function.getCallingConv(),
                                    handlesReferences}];
    if (!wrapper) wrapper = &createWrapper(function, handlesReferences);
    return *wrapper;
  }

 private:
  std::map<std::tuple<Type *, void *, void *, void *, void *, CallingConv::ID, bool>, Function *>
      wrappers_;
};

// The linker or the loader may bind the function's name to another definition, as with --wrap.
Constant *ownAddressOf(Function &function) {
  if (function.hasLocalLinkage()) return &function;
  return GlobalAlias::create(GlobalValue::PrivateLinkage, "tenure.own." + function.getName(),
                             &function);
}

// A debugger's breakpoint on the function is at the entry test, so its parameters are stored first.
BasicBlock::iterator afterParameters(BasicBlock &entry) {
  BasicBlock::iterator place = entry.getFirstNonPHIOrDbgOrAlloca();
  if (!entry.getParent()->getSubprogram()) return place;
  while (!place->getDebugLoc() &&
         (isa<CastInst, GetElementPtrInst>(place) || operationOf(*place) == Operation::kPinSlot ||
          (isa<StoreInst>(place) && isa<AllocaInst>(baseOf(place->getOperand(1)))))) {
    ++place;
  }
  return place;
}

void addEntryTest(Function &function, Function &wrapper) {
  hoistStaticSlots(function);
  BasicBlock &entry = function.getEntryBlock();
  BasicBlock *body = entry.splitBasicBlock(afterParameters(entry), "managed");
  BasicBlock *native = BasicBlock::Create(function.getContext(), "from_native", &function);
  entry.getTerminator()->eraseFromParent();

  IRBuilder<> builder(&entry);
  if (DISubprogram *scope = function.getSubprogram())
    builder.SetCurrentDebugLocation(
        DILocation::get(function.getContext(), scope->getScopeLine(), 0, scope));
  Value *exitFrame = builder.CreateLoad(builder.getInt64Ty(),
                                        threadField(builder, offsetof(TenureThread, exit_frame)));
  builder.CreateCondBr(builder.CreateIsNull(exitFrame), body, native,
                       MDBuilder(function.getContext()).createLikelyBranchWeights());

  // This frame counts as native, so the call needs no stack table.
  builder.SetInsertPoint(native);
  CallInst *call = forwardArguments(builder, wrapper, ownAddressOf(function));
  markLeaf(*call);
  call->setTailCall(!call->hasByValArgument() && !mayMoveReturnAddress(function));
  createReturn(builder, call);
}

}  // namespace

void WrapEntriesPass::transform(Module &module, const Description &collector) {
  if (!collector.stopsAtSafepoints()) return;
  Wrappers wrappers;
  ReferenceUsers users = findReferenceUsers(module);
  for (Function *function : managedFunctions(module)) {
    if (function->hasAvailableExternallyLinkage()) {
      function->deleteBody();
    } else if (isReachableFromNativeCode(*function)) {
      Function &body = function->isVarArg() ? moveBodyToVaListFunction(*function) : *function;
      addEntryTest(body, wrappers.of(body, users.contains(function)));
    }
  }
}

}  // namespace tenure
