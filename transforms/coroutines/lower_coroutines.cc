// Makes the frames that were not elided roots, and decides what kind of call resumes a coroutine.
//
// A handle does not say whether its coroutine is managed. A native call would be right either way,
// but is slower, and cannot be the tail call that symmetric transfer needs. So each managed
// function that resumes or destroys a coroutine follows a signature, which the caller looks for.
// The two share an aligned block of 32 bytes, so the test reads only the page that it is about to
// run.

#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/CallPromotionUtils.h"
#include "transforms/coroutines/elided_frames.h"
#include "transforms/ir/coroutines.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/operations.h"
#include "transforms/ir/packed.h"
#include "transforms/ir/runtime_calls.h"
#include "transforms/passes.h"

namespace tenure {
namespace {

using namespace llvm;

constexpr uint64_t kBlockSize = 32;
constexpr uint64_t kSignature = 0x6572'756e'6574'0b0f;  // An illegal instruction, and "tenure".

Attribute frameOf(const Function &function) {
  return function.getAttributes().getParamAttr(0, kFrameAttribute);
}

void sign(Function &resumer) {
  resumer.setAlignment(Align(kBlockSize));
  resumer.setPrefixData(
      ConstantDataArray::get(resumer.getContext(), ArrayRef<uint64_t>{kSignature, 0}));
}

bool mayResume(const CallBase &call) {
  return call.getCallingConv() == CallingConv::Fast && call.getType()->isVoidTy() &&
         call.arg_size() == 1 && classify(call) == CallKind::kNative &&
         !call.hasFnAttr(kNativeAttribute);
}

void markManaged(CallBase &call) {
  call.addFnAttr(Attribute::get(call.getContext(), kManagedAttribute));
}

void dropTailCall(CallBase &call) {
  if (call.isMustTailCall()) cast<CallInst>(call).setTailCallKind(CallInst::TCK_None);
}

void testCallee(CallBase &call) {
  IRBuilder<> builder(&call);
  Value *callee = call.getCalledOperand();
  Value *block =
      builder.CreateIntrinsic(Intrinsic::ptrmask, {callee->getType(), builder.getInt64Ty()},
                              {callee, builder.getInt64(-kBlockSize)});
  Value *isManaged = builder.CreateICmpEQ(builder.CreateLoad(builder.getInt64Ty(), block),
                                          builder.getInt64(kSignature));
  CallBase &managed =
      versionCallSite(call, callee, MDBuilder(call.getContext()).createLikelyBranchWeights());
  auto *branch = cast<BranchInst>(managed.getParent()->getSinglePredecessor()->getTerminator());
  auto *comparison = cast<Instruction>(branch->getCondition());
  branch->setCondition(isManaged);
  comparison->eraseFromParent();
  markManaged(managed);
  dropTailCall(call);
}

void lowerHold(CallBase &hold) {
  IRBuilder<> builder(&hold);
  callRuntime(builder, "tenure_add_root", builder.getVoidTy(),
              SmallVector<Value *>(drop_end(hold.args())));
  Value *isAllocated = hold.getArgOperand(3);
  if (!isa<Constant>(isAllocated) || cast<Constant>(isAllocated)->isNullValue()) {
    refuseLater(builder,
                "this coroutine's frame is elided into memory that the collector cannot "
                "find; mark the coroutine noinline");
  }
  hold.eraseFromParent();
}

}  // namespace

void LowerCoroutinesPass::transform(Module &module, const Description &collector) {
  for (Function *function : managedFunctions(module)) {
    typeElidedFrames(*function);
    if (frameOf(*function).isValid() && collector.stopsAtSafepoints()) sign(*function);
    for (CallBase *call : collect<CallBase>(*function)) {
      if (operationOf(*call) == Operation::kHoldFrame) {
        lowerHold(*call);
      } else if (mayResume(*call)) {
        !collector.stopsAtSafepoints() ? markManaged(*call)
        : call->isIndirectCall()       ? testCallee(*call)
                                       : dropTailCall(*call);
      }
    }
  }
}

// A collected frame may have no other reference while it runs. This comes before any poll.
void PinFramesPass::transform(Module &module, const Description & /*collector*/) {
  for (Function *function : managedFunctions(module)) {
    if (frameOf(*function).getValueAsString() != kCollectedFrame ||
        none_of(instructions(*function), isSafepoint)) {
      continue;
    }
    hoistStaticSlots(*function);
    IRBuilder<> builder(&*function->front().getFirstNonPHIOrDbgOrAlloca());
    Value *object = createOperation(builder, Operation::kReference,
                                    referenceType(module.getContext()), {function->getArg(0)});
    createOperation(builder, Operation::kPin, builder.getPtrTy(),
                    {createSlot(*function, builder.getPtrTy(), "frame.pin"), object});
  }
}

}  // namespace tenure
