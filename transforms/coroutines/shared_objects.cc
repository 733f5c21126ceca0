#include "transforms/coroutines/shared_objects.h"

#include "llvm/Analysis/AliasAnalysis.h"
#include "transforms/ir/coroutines.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/runtime_calls.h"

namespace tenure {
namespace {

using namespace llvm;

constexpr StringLiteral kShareFunction = "tenure.share";

bool isShare(const User *user) {
  const auto *call = dyn_cast<CallInst>(user);
  return call && call->getCalledOperand()->getName() == kShareFunction;
}

void share(Value &value, BasicBlock::iterator place) {
  IRBuilder<> builder(place->getParent(), place);
  FunctionCallee callee = place->getModule()->getOrInsertFunction(
      kShareFunction, FunctionType::get(builder.getVoidTy(), /*isVarArg=*/true));
  CallInst *call = builder.CreateCall(callee, &value);
  call->setOnlyAccessesInaccessibleMemory();
  call->setDoesNotThrow();
  call->addFnAttr(Attribute::WillReturn);
  markLeaf(*call);
}

}  // namespace

PreservedAnalyses ShareObjectsPass::run(Function &function, FunctionAnalysisManager &) {
  if (!function.hasFnAttribute(kUnsplitAttribute)) return PreservedAnalyses::all();
  stopSharingObjects(function);
  for (ReturnInst *exit : collect<ReturnInst>(function)) {
    Value *result = exit->getReturnValue();
    if (result && holdsReferences(result->getType()) &&
        !exit->getParent()->getTerminatingMustTailCall())
      share(*result, exit->getIterator());
  }
  for (CallBase *call : collect<CallBase>(function)) {
    if (!isReference(call->getType()) || !isNoAliasCall(call) || call->isMustTailCall()) continue;
    share(*call, pointAfter(*call));
  }
  return PreservedAnalyses::none();
}

void stopSharingObjects(Function &function) {
  for (CallInst *call : collect<CallInst>(function)) {
    if (isShare(call)) call->eraseFromParent();
  }
}

}  // namespace tenure
