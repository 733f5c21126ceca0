// - A copy that may move references becomes typed accesses or an abstract operation, since LLVM
//   turns a short memcpy into integer accesses whatever its tags. So in a protected function, an
//   untagged copy is one of plain data.
// - References are non-integral and LLVM may not form memory intrinsics, so no new copy hides one.
// - The strategy's code is inlined only into functions that have the same protection, and its
//   loads are not promoted to arguments, which would move them into any other caller.
// - The barriers' functions stay in the module, though nothing calls them yet, and are not inlined
//   into code that would put barriers on their accesses.

#include "transforms/own_strategy/protection.h"

#include "llvm/Transforms/Utils/ModuleUtils.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/non_integral.h"
#include "transforms/ir/operations.h"
#include "transforms/ir/runtime_calls.h"

namespace tenure {
namespace {

using namespace llvm;

// Adds to `fixed` the functions whose parameters must not change.
void restrainInlining(Function &caller, const Description &strategy,
                      SetVector<GlobalValue *> &fixed) {
  bool getsBarriers = descriptionOf(caller) == &strategy;
  for (CallBase *call : collect<CallBase>(caller)) {
    auto *callee = dyn_cast<Function>(call->getCalledOperand()->stripPointerCastsAndAliases());
    if (!callee) continue;
    if (getsBarriers ? isBarrier(*callee, strategy) : descriptionOf(*callee) == &strategy) {
      call->removeFnAttr(Attribute::AlwaysInline);
      call->setIsNoInline();
      if (callee->hasLocalLinkage()) fixed.insert(callee);
    }
  }
  if (!getsBarriers) return;
  for (StringRef name : {"no-builtin-memcpy", "no-builtin-memmove", "no-builtin-memset"})
    caller.addFnAttr(name);
  // The inliner heeds those attributes, except for a function that insists.
  if (caller.hasAddressTaken()) caller.removeFnAttr(Attribute::AlwaysInline);
}

}  // namespace

SmallVector<PlannedOperation> planOperations(Function &function, const Description &strategy) {
  bool isProtected = barrierStageOf(function) != BarrierStage::kInput;
  ContentAnalysis analysis(function);
  SmallVector<PlannedOperation> planned;
  for (Instruction &instruction : instructions(function)) {
    std::optional<BulkOperation> operation = BulkOperation::of(instruction);
    if (!operation) continue;
    // LLVM leaves a volatile copy of roots where it is.
    bool isSafe = isProtected || (operation->isVolatile && !operation->touchesHeap());
    if (isSafe && operation->tags().empty()) continue;
    Contents contents = analysis.of(*operation);
    planned.push_back({*operation, contents,
                       keepsSlotWhole(*operation, contents)
                           ? Plan::kInline
                           : planFor(*operation, contents, strategy)});
  }
  return planned;
}

void protectForBarriers(Module &module, const Description &strategy) {
  makeReferencesNonIntegral(module);
  SetVector<GlobalValue *> fixed;
  for (Function &function : module) {
    if (isBarrier(function, strategy)) fixed.insert(&function);
    if (function.isDeclaration()) continue;
    if (barrierStageOf(function) == BarrierStage::kInput)
      restrainInlining(function, strategy, fixed);
    if (!isBarrier(function, strategy)) {
      hoistStaticSlots(function);
      SmallVector<PlannedOperation> planned = planOperations(function, strategy);
      for (const auto &[operation, contents, plan] : reverse(planned))
        carryOut(plan, operation, contents);
    }
    setBarrierStage(function, BarrierStage::kProtected);
  }
  if (!fixed.empty()) appendToCompilerUsed(module, fixed.getArrayRef());
}

}  // namespace tenure
