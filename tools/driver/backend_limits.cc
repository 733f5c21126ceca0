#include "tools/driver/backend_limits.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "transforms/ir/diagnostics.h"

namespace tenure::driver {
namespace {

using namespace llvm;

bool isExceptionPair(const Type *type) {
  return type->isStructTy() && type->getStructNumElements() == 2 &&
         type->getStructElementType(0)->isPointerTy() &&
         type->getStructElementType(1)->isIntOrPtrTy();
}

// Only the intrinsics that LLVM knows can take or give a value with no size.
bool passesAbstractValue(const CallBase &call) {
  auto isAbstract = [](const Type *type) { return !type->isVoidTy() && !type->isSized(); };
  return call.getIntrinsicID() == Intrinsic::not_intrinsic && !call.isInlineAsm() &&
         (isAbstract(call.getType()) || any_of(call.args(), [&](const Use &argument) {
            return isAbstract(argument->getType());
          }));
}

bool needsLowering(const CallBase &call) {
  return is_contained(
      {Intrinsic::experimental_gc_get_pointer_base, Intrinsic::experimental_gc_get_pointer_offset,
       Intrinsic::experimental_guard},
      call.getIntrinsicID());
}

}  // namespace

void checkBackendLimits(Module &module) {
  Reporter reporter(module);
  for (Function &function : module) {
    for (Instruction &instruction : instructions(function)) {
      const auto *call = dyn_cast<CallBase>(&instruction);
      const auto *pad = dyn_cast<LandingPadInst>(&instruction);
      if (call && passesAbstractValue(*call)) {
        reporter.error(call,
                       "LLVM does not know this intrinsic, and cannot pass a token or metadata "
                       "to a function; run the pass that lowers it first");
      } else if (call && needsLowering(*call)) {
        reporter.error(call,
                       "LLVM has no code for this intrinsic; run the pass that lowers it first");
      } else if (isa<ResumeInst>(instruction) &&
                 !isExceptionPair(instruction.getOperand(0)->getType())) {
        reporter.error(&instruction,
                       "only a { ptr, i32 } can be resumed; give the landing pad that type");
      } else if (pad && !pad->use_empty() && !pad->getType()->isTokenTy() &&
                 !isExceptionPair(pad->getType())) {
        reporter.error(pad, "a landing pad whose value is used must have the type { ptr, i32 }");
      }
    }
  }
  reporter.finish();
}

}  // namespace tenure::driver
