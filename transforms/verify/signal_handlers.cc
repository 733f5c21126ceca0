// Refuses a signal handler that handles references.
//
// A signal may arrive at any instruction, such as halfway through an allocation or a barrier. This
// finds the handlers that a function installs by name. The runtime stops any other as it starts.

#include "llvm/IR/IntrinsicInst.h"
#include "transforms/analysis/reference_users.h"
#include "transforms/analysis/slot_pointers.h"
#include "transforms/verify/checks.h"

namespace tenure {
namespace {

using namespace llvm;

void addFunctionsIn(const Value *value, SmallVectorImpl<const Function *> &functions) {
  if (const auto *function = dyn_cast<Function>(value)) return functions.push_back(function);
  const auto *global = dyn_cast<GlobalVariable>(value);
  if (global && global->hasInitializer()) value = global->getInitializer();
  // A handler is the first member of a struct sigaction.
  if (isa<ConstantAggregate>(value)) addFunctionsIn(cast<User>(value)->getOperand(0), functions);
}

// Those of a struct sigaction that is a constant, or lies in the function's frame.
void addFunctionsAt(Value *action, SmallVectorImpl<const Function *> &functions) {
  auto *slot = dyn_cast<AllocaInst>(action);
  if (!slot) return addFunctionsIn(action, functions);
  for (const Value *pointer : pointersInto(*slot)) {
    for (const User *user : pointer->users()) {
      if (isa<StoreInst>(user) && isa<Function>(user->getOperand(0)))
        addFunctionsIn(user->getOperand(0), functions);
      const auto *copy = dyn_cast<MemTransferInst>(user);
      if (copy && copy->getDest() == slot) addFunctionsIn(copy->getSource(), functions);
    }
  }
}

}  // namespace

void checkSignalHandlers(Module &module, Reporter &reporter) {
  std::optional<ReferenceUsers> users;
  for (StringRef name : {"sigaction", "signal", "bsd_signal", "sysv_signal", "__sysv_signal"}) {
    Function *installer = module.getFunction(name);
    if (!installer || !installer->isDeclaration() || installer->hasGC()) continue;
    for (User *user : installer->users()) {
      auto *call = dyn_cast<CallBase>(user);
      if (!call || call->getCalledOperand() != installer || call->arg_size() < 2) continue;
      SmallVector<const Function *> handlers;
      addFunctionsAt(call->getArgOperand(1), handlers);
      for (const Function *handler : handlers) {
        if (!users) users = findReferenceUsers(module);
        const Value *evidence = users->lookup(handler);
        if (!evidence) continue;
        reporter.error(call,
                       "the signal handler " + quote(handler->getName()) +
                           " may handle references, and a signal can interrupt an allocation or a "
                           "barrier; set a flag in the handler, and act on it outside",
                       {{evidence, "it may handle one here"}});
      }
    }
  }
}

}  // namespace tenure
