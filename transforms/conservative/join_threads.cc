// Shows a conservative collector each thread and each stack that runs managed code.
//
// A function that native code can reach starts by comparing the end of its frame with a
// thread-local, which is zero in a thread that has not joined and on a stack that it has just
// switched to. So there is nothing to undo on the way out. keep_roots.cc sees to a longjmp from
// another stack.

#include "transforms/ir/managed_ir.h"
#include "transforms/ir/runtime_calls.h"
#include "transforms/passes.h"
#include "transforms/target/target.h"

namespace tenure {
namespace {

using namespace llvm;

void addEntryTest(Function &function) {
  hoistStaticSlots(function);
  BasicBlock &entry = function.getEntryBlock();
  IRBuilder<> builder(&entry, entry.getFirstNonPHIOrDbgOrAlloca());
  Value *frame = endOfFrame(builder);
  LoadInst *known = builder.CreateLoad(
      builder.getPtrTy(), runtimeThreadLocal(builder, "tenure_known_frames", kWordSize));
  known->setAtomic(AtomicOrdering::Monotonic);
  beginUnlikely(builder, builder.CreateICmpUGT(frame, known));
  callRuntime(builder, "tenure_join", builder.getVoidTy(), {frame});
}

}  // namespace

void JoinThreadsPass::transform(Module &module, const Description &collector) {
  if (collector.stopsAtSafepoints()) return;
  for (Function *function : managedFunctions(module)) {
    if (isReachableFromNativeCode(*function)) addEntryTest(*function);
  }
}

}  // namespace tenure
