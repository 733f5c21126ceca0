// Puts the input in one normal form, so that what the later passes find does not depend on how a
// front end spells it.
//
// - A value has no second name: no alias, and no cast, offset or choice that does nothing.
// - The C library's copies and fills are LLVM's intrinsics.
// - The payload of a sum type that holds a reference has a marked type.
// - A pointer to a function with references in its signature points to managed code, since that is
//   how a call through it is made.
// - What the description asks of the heap is among the module's traits.

#include "transforms/analysis/normal_form.h"
#include "transforms/ir/c_library.h"
#include "transforms/ir/global_roots.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/runtime_calls.h"
#include "transforms/ir/traits.h"
#include "transforms/passes.h"
#include "transforms/target/target.h"
#include "transforms/verify/find_words.h"
#include "transforms/verify/memory_intrinsics.h"

namespace tenure {
namespace {

using namespace llvm;

bool isFinal(const GlobalValue &global) { return global.isDSOLocal() && !global.isInterposable(); }

void resolveAliases(Module &module) {
  for (GlobalAlias &alias : module.aliases()) {
    auto *object = dyn_cast<GlobalObject>(alias.getAliasee());
    if (!object || !isFinal(alias) || !isFinal(*object)) continue;
    alias.replaceUsesWithIf(object, [](Use &use) { return isa<Instruction>(use.getUser()); });
  }
}

bool isNativeWithReferences(const Function &function) {
  return !function.hasGC() && !function.isVarArg() &&
         any_of(function.getFunctionType()->params(), isReference) &&
         (function.hasFnAttribute(kNativeAttribute) || isLibraryFunction(function));
}

// The linker keeps one for each function, so that two pointers to it are equal. A JIT's modules may
// be removed, and keep their own.
Function *createManagedCaller(Function &native, const Description &collector) {
  Module &module = *native.getParent();
  Function *caller = Function::Create(native.getFunctionType(), GlobalValue::InternalLinkage,
                                      "tenure.via." + native.getName(), module);
  if (!module.getModuleFlag(kRegisteredByHostFlag)) {
    caller->setLinkage(GlobalValue::LinkOnceODRLinkage);
    caller->setVisibility(GlobalValue::HiddenVisibility);
  }
  caller->setGC(collector.name);
  caller->setCallingConv(native.getCallingConv());
  caller->setAttributes(
      passingAttributes(module.getContext(), native.getAttributes(), native.arg_size()));
  IRBuilder<> builder(BasicBlock::Create(module.getContext(), "", caller));
  createReturn(builder, forwardArguments(builder, native));
  return caller;
}

// A weak function's address may be null, and is there to be tested.
void pointAtManagedCode(Function &native, const Description &collector) {
  if (native.hasExternalWeakLinkage() ||
      !native.hasAddressTaken(nullptr, false, true, true, false, true))
    return;
  native.replaceUsesWithIf(createManagedCaller(native, collector), [](Use &use) {
    const auto *call = dyn_cast<CallBase>(use.getUser());
    return !isa<GlobalAlias>(use.getUser()) && !(call && call->isCallee(&use));
  });
}

}  // namespace

void NormalizePass::transform(Module &module, const Description &collector) {
  if (collector.interiorPointersInHeap && collector.moves && !collector.bringsOwnHeap())
    addTraits(module, TENURE_TRAIT_INTERIOR);
  resolveAliases(module);
  for (Function &function : module) {
    if (!function.isDeclaration()) dropRepetitions(function);
  }
  for (Function *function : to_vector(make_pointer_range(module))) {
    if (isNativeWithReferences(*function)) pointAtManagedCode(*function, collector);
  }
  for (Function &function : module) useMemoryIntrinsics(function);
  findWordTypes(module, collector);
}

}  // namespace tenure
