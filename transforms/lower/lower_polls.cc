// Turns each tenure.safepoint into a test of the thread's `stop_requested`, with a call for when
// that is set. Where a thread can be stopped anywhere, it only keeps the code generator from
// hoisting loads.
//
// The load needs no ordering: a poll that misses a request only delays the collection until the
// next one, and the call synchronizes through the world's lock. Calls are legal by now, so this one
// becomes a statepoint as it is, with no thunk.

#include "transforms/ir/managed_ir.h"
#include "transforms/ir/operations.h"
#include "transforms/ir/runtime_calls.h"
#include "transforms/passes.h"

namespace tenure {
namespace {

using namespace llvm;

void createPoll(IRBuilderBase &builder, bool isDeferrable) {
  // LLVM folds a volatile load into the comparison, and not an atomic one.
  LoadInst *stop = builder.CreateLoad(builder.getInt64Ty(),
                                      threadField(builder, offsetof(TenureThread, stop_requested)));
  stop->setVolatile(true);
  beginUnlikely(builder, builder.CreateIsNotNull(stop));
  callRuntime(builder, isDeferrable ? "tenure_deferrable_poll" : "tenure_poll", builder.getVoidTy(),
              {}, false)
      ->addFnAttr(Attribute::Cold);
}

}  // namespace

void LowerPollsPass::transform(Module &module, const Description &collector) {
  for (Function *function : managedFunctions(module)) {
    SmallVector<CallInst *> polls = collect<CallInst>(
        *function, [](const CallInst &call) { return operationOf(call) == Operation::kSafepoint; });
    if (!polls.empty()) hoistStaticSlots(*function);
    for (CallInst *poll : reverse(polls)) {
      IRBuilder<> builder(poll);
      if (!collector.stopsAtSafepoints()) {
        builder.CreateFence(AtomicOrdering::SequentiallyConsistent, SyncScope::SingleThread);
      } else {
        createPoll(builder, poll->hasFnAttr(kDeferrableAttribute));
      }
      poll->eraseFromParent();
    }
  }
  eraseUnusedOperations(module);
}

}  // namespace tenure
