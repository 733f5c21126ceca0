#include "transforms/analysis/reference_users.h"

#include "transforms/analysis/addresses.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/operations.h"

namespace tenure {
namespace {

using namespace llvm;

bool callsUnknownManagedCode(const Instruction &instruction) {
  const auto *call = dyn_cast<CallBase>(&instruction);
  if (!call || operationOf(*call) || classify(*call) != CallKind::kManaged) return false;
  const Function *callee = call->getCalledFunction();
  return !callee || callee->isDeclarationForLinker() || callee->isInterposable();
}

const Value *findEvidence(const Function &function) {
  // With llvm.gcroot, any pointer may be a reference.
  if (usesRawReferences(*function.getParent())) return &function;
  if (const Instruction *use = findReferenceUse(function)) return use;
  auto body = instructions(function);
  auto call = find_if(body, callsUnknownManagedCode);
  return call == body.end() ? nullptr : &*call;
}

}  // namespace

ReferenceUsers findReferenceUsers(Module &module) {
  ReferenceUsers users;
  for (const Function *function : managedFunctions(module)) {
    if (const Value *evidence = findEvidence(*function)) users[function] = evidence;
  }
  for (size_t next = 0; next < users.size();) {
    for (const Use &use : users.begin()[next++].first->uses()) {
      const auto *call = dyn_cast<CallBase>(use.getUser());
      if (call && call->isCallee(&use)) users.insert({call->getFunction(), call});
    }
  }
  return users;
}

}  // namespace tenure
