#include "transforms/analysis/waiting.h"

#include "transforms/analysis/locals.h"
#include "transforms/ir/c_library.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/operations.h"

namespace tenure {

using namespace llvm;

Waiting::Waiting(Module &module) {
  // Any function that calls through a pointer may be a caller of those found in the first round.
  for (bool isSettled = false; !isSettled;) {
    for (const Function &function : module) {
      if (any_of(instructions(function), [&](const Instruction &each) { return mayWait(each); })) {
        waiters_.insert(&function);
      }
    }
    for (size_t next = 0; next < waiters_.size();) {
      for (const User *user : waiters_[next++]->users()) {
        const auto *call = dyn_cast<CallBase>(user);
        if (call && mayWait(*call)) waiters_.insert(call->getFunction());
      }
    }
    isSettled = hasPointerToWaiter_ || none_of(waiters_, [](const Function *function) {
                  return !function->hasGC() && function->hasAddressTaken();
                });
    hasPointerToWaiter_ |= !isSettled;
  }
}

bool Waiting::mayWait(const Instruction &instruction) const {
  if (const auto *load = dyn_cast<LoadInst>(&instruction)) {
    if (load->isUnordered()) return false;
    const auto *slot = dyn_cast<AllocaInst>(load->getPointerOperand());
    return !slot || !isLocalVariable(*slot);
  }
  const auto *call = dyn_cast<CallBase>(&instruction);
  if (!call) return isa<AtomicRMWInst, AtomicCmpXchgInst, FenceInst>(instruction);
  if (call->isInlineAsm()) return call->mayReadOrWriteMemory();
  const auto *callee = dyn_cast<Function>(call->getCalledOperand()->stripPointerCastsAndAliases());
  if (operationOf(*call) || (callee && callee->isIntrinsic())) return call->isVolatile();

  CallKind kind = classify(*call);
  if (kind != CallKind::kLeaf && kind != CallKind::kNative) return false;
  if (callee && !callee->isDeclaration()) return waiters_.contains(callee);
  if (kind == CallKind::kNative) return !callee && hasPointerToWaiter_;
  // Three of the runtime's leaves read what other threads change.
  return !call->doesNotReturn() &&
         (!callee || !isLeafLibraryFunction(*callee) ||
          is_contained({"tenure_ephemeron_value", "tenure_get_handle", "tenure_weak_target"},
                       callee->getName()));
}

}  // namespace tenure
