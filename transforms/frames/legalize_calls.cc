// Leaves only calls that a statepoint can make, and marks all others as leaves.
//
// - A native call goes through a thunk that leaves managed code, and pins the references that it
//   passes.
// - A managed call that a statepoint cannot make (variadic, with a result too large for registers,
//   or with an over-aligned argument on the stack) goes through a thunk that just makes it. A
//   statepoint would not tell a variadic callee how many vector registers it is passed. Such a
//   thunk holds no reference across the call, and stack walks know it by its section.
// - A guaranteed tail call needs no statepoint: its caller's frame is gone.
// - setjmp is called directly, since it must see the frame that it returns to. Each of its returns
//   restores the thread's state.
// - So is vfork. Its child runs on the thread's stack and changes the thread's state, so no other
//   thread may collect until the parent goes on.

#include "llvm/Transforms/Utils/Local.h"
#include "transforms/frames/thunks.h"
#include "transforms/ir/aggregates.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/operations.h"
#include "transforms/ir/runtime_calls.h"
#include "transforms/passes.h"
#include "transforms/target/target.h"

namespace tenure {
namespace {

using namespace llvm;

// Managed frames are never realigned.
bool passesOveralignedArgument(const CallBase &call) {
  const DataLayout &layout = call.getDataLayout();
  return any_of(call.args(), [&](const Use &argument) {
    unsigned index = argument.getOperandNo();
    Type *inMemory = call.getParamByValType(index);
    if (!argument->getType()->isSized()) return false;  // A token, for an unknown intrinsic.
    return (inMemory && call.getParamAlign(index).valueOrOne() > kStackAlignment) ||
           layout.getABITypeAlign(inMemory ? inMemory : argument->getType()) > kStackAlignment;
  });
}

// LLVM has no statepoint for such a call.
bool usesRetpoline(const CallBase &call) {
  StringRef features = call.getFunction()->getFnAttribute("target-features").getValueAsString();
  return call.isIndirectCall() &&
         (features.contains("+retpoline-indirect-calls") || features.contains("+lvi-cfi"));
}

class FunctionLegalizer {
 public:
  FunctionLegalizer(Function &function, Thunks &thunks) : function_(function), thunks_(thunks) {}

  void legalize(CallBase &call) {
    if (call.getIntrinsicID() != Intrinsic::not_intrinsic) return;
    CallKind kind = classify(call);
    if (isGuaranteedTailCall(call)) {
      cast<CallInst>(call).setTailCallKind(CallInst::TCK_MustTail);
      markLeaf(call);
    } else if (kind == CallKind::kReturnsTwice) {
      resumeAfter(isa<InvokeInst>(call) ? *changeToCall(cast<InvokeInst>(&call)) : call);
    } else if (kind == CallKind::kNative) {
      pinArguments(call);
      thunks_.reroute(call, true);
    } else if (!call.isInlineAsm() &&
               (passesOveralignedArgument(call) ||
                (kind == CallKind::kManaged &&
                 (call.getFunctionType()->isVarArg() || usesRetpoline(call) ||
                  !fitsInReturnRegisters(call.getType()))))) {
      thunks_.reroute(call, false);
    } else if (kind == CallKind::kLeaf) {
      markLeaf(call);
    }
  }

  // A call that an exception or a longjmp has ended leaves its pins behind.
  void finish() {
    if (pins_.empty()) return;
    for (Instruction *point : collect<Instruction>(function_, [](const Instruction &each) {
           return isa<LandingPadInst>(each) || isSetjmp(each);
         })) {
      IRBuilder<> builder(point->getNextNode());
      for (AllocaInst *pin : pins_) builder.CreateStore(builder.getInt64(0), pin, true);
    }
  }

 private:
  void resumeAfter(CallBase &call) {
    markLeaf(call);
    IRBuilder<> builder(&call);
    bool isVfork = call.getCalledOperand()->getName() == "vfork" && call.getType()->isIntegerTy(32);
    if (isVfork) callRuntime(builder, "tenure_begin_vfork", builder.getVoidTy(), {}, false);
    Type *pointer = builder.getPtrTy();
    Value *saved = createSlot(function_, pointer, "entry");
    builder.CreateStore(
        builder.CreateLoad(pointer, threadField(builder, offsetof(TenureThread, entry))), saved,
        true);
    builder.SetInsertPoint(call.getParent(), pointAfter(call));
    callRuntime(builder, "tenure_resume", builder.getVoidTy(),
                {builder.CreateLoad(pointer, saved, true)});
    if (isVfork) callRuntime(builder, "tenure_end_vfork", builder.getVoidTy(), {&call});
  }

  // The pins are in the caller's frame, so they end with it however the call ends.
  void pinArguments(CallBase &call) {
    IRBuilder<> before(&call);
    SmallVector<Value *> references;
    for (Value *argument : call.args())
      append_range(references, extractReferences(before, argument));
    if (references.empty()) return;
    IRBuilder<> after(&*pointAfter(call));
    while (pins_.size() < references.size()) {
      pins_.push_back(createSlot(function_, before.getInt64Ty(), "pin"));
      markLeaf(*createOperation(before, Operation::kPinSlot, before.getVoidTy(), {pins_.back()}));
    }
    for (auto [reference, pin] : zip_first(references, pins_)) {
      before.CreateStore(reference, pin, true);
      after.CreateStore(after.getInt64(0), pin, true);
    }
  }

  Function &function_;
  Thunks &thunks_;
  SmallVector<AllocaInst *> pins_;
};

}  // namespace

void LegalizeCallsPass::transform(Module &module, const Description &collector) {
  if (!collector.stopsAtSafepoints()) return;
  Thunks thunks;
  for (Function *function : managedFunctions(module)) {
    FunctionLegalizer legalizer(*function, thunks);
    for (CallBase *call : collect<CallBase>(*function)) legalizer.legalize(*call);
    legalizer.finish();
  }
}

}  // namespace tenure
