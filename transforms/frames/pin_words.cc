// Shows the collector the words that a frame holds as integers, doubles or raw pointers.
//
// Before each call that may collect, the words that are live across it go to a pin area. What they
// point to then stays in place, so the copies in registers are still right afterwards. A managed
// callee pins its own arguments, and the caller pins those of any other.
//
// An entry wrapper leaves managed code before it returns, and its caller may be the thunk of
// managed code that took the function for a native one. So it first pins its result in the thread's
// state.

#include "llvm/ADT/MapVector.h"
#include "transforms/analysis/words.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/operations.h"
#include "transforms/ir/runtime_calls.h"
#include "transforms/ir/traits.h"
#include "transforms/passes.h"

namespace tenure {
namespace {

using namespace llvm;

class LiveWords {
 public:
  explicit LiveWords(Function &function) {
    for (CallBase *call : collect<CallBase>(function, becomesStatepoint))
      safepoints_[call->getParent()].push_back(call);
  }

  bool hasSafepoints() const { return !safepoints_.empty(); }

  // Walks back from each use to the definition.
  void add(Value *word) {
    const auto *definition = dyn_cast<Instruction>(word);
    SmallPtrSet<BasicBlock *, 16> liveIn, liveOut;
    SmallVector<std::pair<BasicBlock *, Instruction *>> pending;  // With no instruction, its end.
    for (Use &use : word->uses()) {
      auto *user = cast<Instruction>(use.getUser());
      auto *call = dyn_cast<CallBase>(user);
      if (call && becomesStatepoint(*call) && call->isArgOperand(&use) && !callsManagedCode(*call))
        words[call].insert(word);
      if (auto *phi = dyn_cast<PHINode>(user)) {
        pending.emplace_back(phi->getIncomingBlock(use), nullptr);
      } else {
        pending.emplace_back(user->getParent(), user);
      }
    }
    while (!pending.empty()) {
      auto [block, end] = pending.pop_back_val();
      if (!end && !liveOut.insert(block).second) continue;
      bool isHome = definition && definition->getParent() == block;
      if (auto found = safepoints_.find(block); found != safepoints_.end()) {
        for (CallBase *call : found->second) {
          if (end && !call->comesBefore(end)) break;
          if (!isHome || definition->comesBefore(call)) words[call].insert(word);
        }
      }
      if (isHome || !liveIn.insert(block).second) continue;
      for (BasicBlock *from : predecessors(block)) pending.emplace_back(from, nullptr);
    }
  }

  MapVector<CallBase *, SmallSetVector<Value *, 4>> words;

 private:
  static bool callsManagedCode(const CallBase &call) {
    const Function *callee = call.getCalledFunction();
    return callee && callee->hasGC();
  }

  DenseMap<BasicBlock *, SmallVector<CallBase *>> safepoints_;
};

void pinWords(Function &function) {
  LiveWords liveness(function);
  if (!liveness.hasSafepoints()) return;
  for (Value *word : findWords(function)) liveness.add(word);
  if (liveness.words.empty()) return;

  Type *word = Type::getInt64Ty(function.getContext());
  AllocaInst *area = createSlot(function, word, "words");
  uint64_t size = 1;
  for (auto &[call, live] : liveness.words) {
    IRBuilder<> builder(call);
    uint64_t used = 0;
    for (Value *value : live) {
      forEachWord(builder, value, [&](uint64_t, Value *bits) {
        builder.CreateStore(bits, builder.CreateConstGEP1_64(word, area, used++), true);
      });
    }
    size = std::max(size, used);
  }
  area->setAllocatedType(ArrayType::get(word, size));
  IRBuilder<> builder(&*function.front().getFirstNonPHIOrDbgOrAlloca());
  markLeaf(*createOperation(builder, Operation::kPinSlot, builder.getVoidTy(), {area}));
}

void pinResult(CallBase &leave) {
  auto *exit = dyn_cast<ReturnInst>(leave.getParent()->getTerminator());
  if (!exit || !exit->getReturnValue()) return;
  IRBuilder<> builder(&leave);
  size_t used = 0;
  forEachWord(builder, exit->getReturnValue(), [&](uint64_t, Value *bits) {
    if (used == sizeof(TenureThread::returned)) return;
    builder.CreateStore(bits, threadField(builder, offsetof(TenureThread, returned) + used));
    used += kWordSize;
  });
}

}  // namespace

void PinWordsPass::transform(Module &module, const Description &collector) {
  if (!usesWords(module) || !collector.hasStackTables()) return;
  for (Function *function : managedFunctions(module)) pinWords(*function);
  Function *leave = module.getFunction("tenure_leave");
  if (!leave) return;
  for (User *user : leave->users()) {
    auto *call = dyn_cast<CallBase>(user);
    if (call && call->getFunction()->getName().starts_with("tenure.enter")) pinResult(*call);
  }
}

}  // namespace tenure
