// Makes each call at which a thread may stop look to the optimizer as if it used all escaped
// memory.
//
// It does, since a collection calls the program's trace functions, and those read and write what
// they like. But a front end may say that a function is pure, and LLVM infers as much of the C
// library and of native definitions. A native call lets other threads collect however little the
// callee does.
//
// The native code that managed code calls is treated too, since it may be inlined.

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/AttributeMask.h"
#include "transforms/analysis/endless_loops.h"
#include "transforms/ir/c_library.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/operations.h"
#include "transforms/passes.h"

namespace tenure {
namespace {

using namespace llvm;

bool mayBeCalledThroughPointer(const Function &function) {
  return function.hasAddressTaken(nullptr, false, true, true) && !function.isIntrinsic() &&
         !function.hasFnAttribute(kLeafAttribute) && !isLeafLibraryFunction(function) &&
         !operationNamed(function.getName());
}

// LLVM infers a definition's effects from its body. The operation goes once that is inlined.
void markEntry(Function &native) {
  IRBuilder<> builder(&*native.front().getFirstNonPHIOrDbgOrAlloca());
  makeFreeToInline(*createOperation(builder, Operation::kMayStop, builder.getVoidTy(), {}));
}

// Inlined, such a loop would be managed code with no poll that the optimizer has seen.
void keepEndlessLoopsNative(Function &native) {
  if (native.hasFnAttribute(Attribute::AlwaysInline)) return;
  CycleInfo cycles;
  cycles.compute(native);
  if (any_of(cycles.toplevel_cycles(), [](const Cycle *cycle) { return mayNeverReturn(*cycle); }))
    native.addFnAttr(Attribute::NoInline);
}

}  // namespace

void ExposeSafepointsPass::transform(Module &module, const Description & /*collector*/) {
  SmallSetVector<Function *, 16> reached(from_range, managedFunctions(module));
  if (reached.empty()) return;
  for (Function &function : module) {
    if (mayBeCalledThroughPointer(function)) reached.insert(&function);
  }

  AttributeMask promises;
  for (Attribute::AttrKind kind : {Attribute::Memory, Attribute::NoSync, Attribute::Speculatable})
    promises.addAttribute(kind);
  for (size_t next = 0; next < reached.size(); ++next) {
    Function &function = *reached[next];
    if (function.hasFnAttribute(kLeafAttribute)) continue;
    function.removeFnAttrs(promises);
    if (function.isDeclaration()) {
      if (isLibraryFunction(function)) function.addFnAttr(Attribute::NoBuiltin);
      continue;
    }
    for (CallBase *call : collect<CallBase>(function, isSafepoint)) {
      if (operationOf(*call) || call->getIntrinsicID() != Intrinsic::not_intrinsic) continue;
      call->removeFnAttrs(promises);
      Value *callee = call->getCalledOperand()->stripPointerCastsAndAliases();
      if (isa<Function>(callee)) reached.insert(cast<Function>(callee));
    }
    if (function.hasGC() || function.hasFnAttribute(Attribute::Naked)) continue;
    markEntry(function);
    keepEndlessLoopsNative(function);
  }
  // Other native code may call these too.
  for (Function *function : reached) {
    for (User *user : function->users()) {
      auto *call = dyn_cast<CallBase>(user);
      if (call && isSafepoint(*call) && !operationOf(*call)) call->removeFnAttrs(promises);
    }
  }
}

}  // namespace tenure
