// Lets LLVM inline a function that takes references in a `byval` argument.
//
// The inliner would copy the argument with an untagged memcpy. So where every caller is known, the
// argument becomes a plain pointer, and the function starts by making the copy itself, where
// tenure-protect-copies sees it. Nothing runs between the call and that copy, so it gets the same
// bytes. A small function that has other callers is cloned for the known ones.

#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "transforms/analysis/untyped_slots.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/passes.h"

namespace tenure {
namespace {

using namespace llvm;

// LLVM would hardly inline a longer one.
constexpr unsigned kMaxClonedSize = 300;

bool needsOwnCopy(const Argument &argument) {
  Type *type = argument.getParamByValType();
  return type && (holdsReferences(type) || isRawStorage(type));
}

bool isCandidate(const Function &function) {
  return any_of(function.args(), needsOwnCopy) && !function.isInterposable() &&
         !function.isVarArg() && !function.hasFnAttribute(Attribute::NoInline) &&
         !mayMoveReturnAddress(function) && none_of(function, [](const BasicBlock &block) {
           return block.hasAddressTaken() || block.getTerminatingMustTailCall();
         });
}

bool isKnownCall(const Use &use) {
  const auto *call = dyn_cast<CallBase>(use.getUser());
  const auto &callee = cast<Function>(*use);
  return call && call->isCallee(&use) && call->getFunctionType() == callee.getFunctionType() &&
         collectorOf(*call->getFunction()) && !call->isMustTailCall() &&
         classify(*call) != CallKind::kNative &&
         all_of(callee.args(), [&](const Argument &argument) {
           return call->getAttributes().getParamByValType(argument.getArgNo()) ==
                  argument.getParamByValType();
         });
}

void copyInCallee(Argument &argument) {
  Function &function = *argument.getParent();
  const DataLayout &layout = function.getDataLayout();
  Type *type = argument.getParamByValType();
  MaybeAlign given = argument.getParamAlign();
  IRBuilder<> builder(&function.front(), function.front().begin());
  AllocaInst *copy = builder.CreateAlloca(type, nullptr, argument.getName() + ".copy");
  copy->setAlignment(std::max(given.valueOrOne(), copy->getAlign()));
  argument.replaceAllUsesWith(copy);
  builder.SetInsertPoint(function.front().getFirstNonPHIOrDbgOrAlloca());
  builder.SetCurrentDebugLocation({});
  builder.CreateMemCpy(copy, copy->getAlign(), &argument, given, layout.getTypeAllocSize(type));

  unsigned index = argument.getArgNo();
  auto forget = [&](auto &callee) {
    for (Attribute::AttrKind kind :
         {Attribute::ByVal, Attribute::NoAlias, Attribute::ReadNone, Attribute::WriteOnly})
      callee.removeParamAttr(index, kind);
    callee.removeFnAttr(Attribute::Memory);
  };
  forget(function);
  for (User *user : function.users()) {
    forget(*cast<CallBase>(user));
    if (auto *call = dyn_cast<CallInst>(user)) call->setTailCall(false);
  }
}

}  // namespace

void ProtectByValuePass::transform(Module &module, const Description & /*collector*/) {
  for (Function *function : managedFunctions(module)) {
    if (!isCandidate(*function) || none_of(function->uses(), isKnownCall)) continue;
    if (!function->hasLocalLinkage() || !all_of(function->uses(), isKnownCall)) {
      bool isFinal = function->isDSOLocal() || function->hasLinkOnceODRLinkage();
      if (!isFinal || function->getInstructionCount() > kMaxClonedSize) continue;
      ValueToValueMapTy copies;
      Function *clone = CloneFunction(function, copies);
      clone->setLinkage(GlobalValue::InternalLinkage);
      clone->setComdat(nullptr);
      function->replaceUsesWithIf(clone, isKnownCall);
      function = clone;
    }
    for (Argument &argument : function->args()) {
      if (needsOwnCopy(argument)) copyInCallee(argument);
    }
  }
}

}  // namespace tenure
