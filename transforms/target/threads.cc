// What threads need of each processor.

#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsAArch64.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"
#include "transforms/target/target.h"

namespace tenure {
namespace {

using namespace llvm;

// Unlike llvm.thread.pointer, no pass merges or moves this.
CallInst *readThreadPointer(IRBuilderBase &builder) {
  auto *type = FunctionType::get(builder.getPtrTy(), false);
  CallInst *read = builder.CreateCall(InlineAsm::get(type, "mrs $0, TPIDR_EL0", "=r", true));
  read->setDoesNotThrow();
  return read;
}

// The thread-local's address from the function's entry serves until the first switch. Its distance
// from the thread pointer is the same in every thread, since it is in the static block.
class AddressRewriter {
 public:
  AddressRewriter(Function &function, GlobalValue &variable,
                  const SmallPtrSetImpl<const Instruction *> &resumptions)
      : function_(function), variable_(variable), resumptions_(resumptions) {}

  void run(ArrayRef<Instruction *> addresses) {
    IRBuilder<> entry(&function_.front(), function_.front().getFirstNonPHIOrDbgOrAlloca());
    entry.SetCurrentDebugLocation({});
    Value *first = entry.CreateThreadLocalAddress(&variable_);
    Value *thread = entry.CreateIntrinsic(entry.getPtrTy(), Intrinsic::thread_pointer, {});
    Value *distance = entry.CreatePtrDiff(entry.getInt8Ty(), first, thread);
    SmallPtrSet<Instruction *, 16> old(from_range, addresses);
    SmallVector<std::pair<Instruction *, Value *>> replacements;
    SmallVector<Instruction *> reread;
    SSAUpdater updater;
    updater.Initialize(first->getType(), "thread");
    for (BasicBlock &block : function_) {
      Value *current = block.isEntryBlock() ? first : nullptr;
      for (Instruction &instruction : block) {
        if (resumptions_.contains(&instruction)) {
          IRBuilder<> builder(&instruction);
          current = builder.CreatePtrAdd(readThreadPointer(builder), distance);
          reread.push_back(cast<Instruction>(current));
        }
        if (old.contains(&instruction)) replacements.emplace_back(&instruction, current);
      }
      if (current) updater.AddAvailableValue(&block, current);
    }
    for (auto [address, current] : replacements) {
      address->replaceAllUsesWith(current ? current
                                          : updater.GetValueInMiddleOfBlock(address->getParent()));
      address->eraseFromParent();
    }
    for (Instruction *address : reread) {
      if (!address->use_empty()) continue;
      auto *read = cast<Instruction>(address->getOperand(0));
      address->eraseFromParent();
      read->eraseFromParent();
    }
    RecursivelyDeleteTriviallyDeadInstructions(distance);
  }

 private:
  Function &function_;
  GlobalValue &variable_;
  const SmallPtrSetImpl<const Instruction *> &resumptions_;
};

}  // namespace

// x86-64 does not reorder stores. A reader needs no barrier on either, since its loads depend on
// the reference's address.
void orderStores(IRBuilderBase &builder) {
  constexpr int kInnerShareableStores = 10;
  if (builder.GetInsertBlock()->getModule()->getTargetTriple().isAArch64())
    builder.CreateIntrinsic(Intrinsic::aarch64_dmb, builder.getInt32(kInnerShareableStores));
}

// x86-64 reads the thread pointer in each access, through %fs.
bool keepsThreadPointerInRegister(const Triple &triple) { return triple.isAArch64(); }

void rereadThreadLocals(Function &function, ArrayRef<Instruction *> resumptions) {
  MapVector<GlobalValue *, SmallVector<Instruction *>> addresses;
  for (Instruction &instruction : instructions(function)) {
    auto *address = dyn_cast<IntrinsicInst>(&instruction);
    if (!address || address->getIntrinsicID() != Intrinsic::threadlocal_address) continue;
    auto *variable = cast<GlobalValue>(address->getArgOperand(0));
    if (variable->getName().starts_with("tenure_")) addresses[variable].push_back(address);
  }
  SmallPtrSet<const Instruction *, 16> places(from_range, resumptions);
  for (auto &[variable, uses] : addresses) {
    // The rewriting erases them.
    for (Instruction *use : uses) {
      if (places.erase(use))
        places.insert(new FreezeInst(PoisonValue::get(use->getType()), "", use->getIterator()));
    }
  }
  for (auto &[variable, uses] : addresses) AddressRewriter(function, *variable, places).run(uses);
}

}  // namespace tenure
