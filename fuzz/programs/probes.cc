#include "fuzz/programs/probes.h"

#include "fuzz/programs/programs.h"
#include "llvm/IR/IRBuilder.h"
#include "transforms/ir/managed_ir.h"

namespace tenure::fuzz {

using namespace llvm;

void collectAtEachPoll(Module &module, StringRef runtimeFunction) {
  Function *poll = module.getFunction(runtimeFunction);
  if (!poll) return;
  for (User *call : poll->users()) {
    BasicBlock *slow = cast<Instruction>(call)->getParent();
    auto *test = cast<BranchInst>(slow->getSinglePredecessor()->getTerminator());
    test->setCondition(ConstantInt::getBool(module.getContext(), test->getSuccessor(0) == slow));
  }
  poll->replaceAllUsesWith(
      module.getOrInsertFunction("fuzz_poll", poll->getFunctionType()).getCallee());
}

void countMarkedStores(Module &module) {
  auto mayBeMarked = [&](const StoreInst &store) {
    Type *type = store.getValueOperand()->getType();
    return store.isVolatile() &&
           (type->isPointerTy() || type->isIntegerTy(64) || type->isDoubleTy());
  };
  for (Function &function : module) {
    for (StoreInst *store : collect<StoreInst>(function, mayBeMarked)) {
      IRBuilder<> builder(store);
      Type *word = builder.getInt64Ty();
      Value *bits = builder.CreateBitOrPointerCast(store->getValueOperand(), word);
      Value *isMarked = builder.CreateICmpEQ(bits, builder.getInt64(kMarkedValue));
      Value *count = module.getOrInsertGlobal("fuzz_marked_stores", word);
      builder.CreateStore(
          builder.CreateAdd(builder.CreateLoad(word, count), builder.CreateZExt(isMarked, word)),
          count);
    }
  }
}

}  // namespace tenure::fuzz
