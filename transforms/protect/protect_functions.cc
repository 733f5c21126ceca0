// Sets the terms on which LLVM's optimizer may work on a managed module.
//
// - References are non-integral, so no pass turns one into an integer.
// - Managed functions have "no-builtins", so no pass makes an untagged memcpy of their loads and
//   stores.
// - Managed code is not inlined into native code, which would inherit the `gc` name without these.
// - Nor is a call inlined that copies references by value: the inliner would use an untagged
//   memcpy.
// - Nor is a native function inlined that has a stack map of its own.
// - The abstract operations carry the attributes that let the optimizer fold and delete them.

#include "llvm/Transforms/Utils/Local.h"
#include "transforms/analysis/endless_loops.h"
#include "transforms/analysis/untyped_slots.h"
#include "transforms/ir/coroutines.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/non_integral.h"
#include "transforms/ir/operations.h"
#include "transforms/ir/packed.h"
#include "transforms/passes.h"

namespace tenure {
namespace {

using namespace llvm;

bool mayPassReferencesByValue(const CallBase &call) {
  return any_of(seq(call.arg_size()), [&](unsigned index) {
    Type *copied = call.getParamByValType(index);
    return copied && (holdsReferences(copied) || isRawStorage(copied));
  });
}

bool isStackMap(const CallBase &call) {
  return is_contained({Intrinsic::experimental_stackmap, Intrinsic::experimental_patchpoint,
                       Intrinsic::experimental_patchpoint_void},
                      call.getIntrinsicID());
}

void protectCall(CallBase &call, bool isInManagedCode) {
  if (operationOf(call)) {
    // What a front end says of an operation may be less than is true, or more.
    if (!isOptionalPoll(call) && !call.hasFnAttr(kFileAttribute))
      call.setAttributes(call.getAttributes().removeFnAttributes(call.getContext()));
    if (auto *invoke = dyn_cast<InvokeInst>(&call)) changeToCall(invoke);
    return;
  }
  // The optimizer may put a branch between a mere `tail` call and its return.
  if (isInManagedCode && isGuaranteedTailCall(call)) {
    cast<CallInst>(call).setTailCallKind(CallInst::TCK_MustTail);
  }
  // It stays a leaf if its function is inlined into managed code.
  if (!isInManagedCode && call.getFunction()->hasFnAttribute(kLeafAttribute)) markLeaf(call);
  const auto *callee = dyn_cast<Function>(call.getCalledOperand()->stripPointerCastsAndAliases());
  if (isStackMap(call)) neverInline(*call.getFunction());
  if ((!isInManagedCode && callee && collectorOf(*callee)) || mayPassReferencesByValue(call)) {
    call.removeFnAttr(Attribute::AlwaysInline);
    call.removeFnAttr(Attribute::CoroElideSafe);
    call.setIsNoInline();
  }
}

}  // namespace

void ProtectFunctionsPass::transform(Module &module, const Description & /*collector*/) {
  makeReferencesNonIntegral(module);
  for (Function &function : make_early_inc_range(module)) {
    // In upgrading old lifetime markers LLVM 22 leaves a malformed declaration.
    if (function.isIntrinsic() && function.use_empty()) {
      function.eraseFromParent();
      continue;
    }
    if (std::optional<Operation> operation = operationNamed(function.getName())) {
      setOperationAttributes(function, *operation);
    }
    if (returnsTwice(function)) function.addFnAttr(Attribute::ReturnsTwice);
    if (function.isDeclaration()) {
      function.setSplittedCoroutine();  // LLVM would crash in trying to split it.
      // What LLVM would infer of a library function is for raw pointers.
      if (!function.isIntrinsic() && !operationNamed(function.getName()) &&
          any_of(function.getFunctionType()->params(), isReference)) {
        function.addFnAttr(Attribute::NoBuiltin);
      }
      continue;
    }
    bool isManaged = collectorOf(function) != nullptr;
    if (isManaged) {
      function.addFnAttr("no-builtins");
      if (isUnsplitCoroutine(function)) {
        function.setPresplitCoroutine();
        function.addFnAttr(kUnsplitAttribute);
      }
      // The inliner heeds that attribute, except for a function that insists: a native caller may
      // reach it through a pointer that the optimizer later resolves.
      if (function.hasAddressTaken()) function.removeFnAttr(Attribute::AlwaysInline);
    }
    for (CallBase *call : collect<CallBase>(function)) protectCall(*call, isManaged);
  }
}

}  // namespace tenure
