// Finds addresses that are used after their object may have moved.
//
// It is an error to access memory through a stale address, to make a reference of one, or to hand
// any raw address to a call that may collect. Using one as a number is not.

#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/IntrinsicInst.h"
#include "transforms/analysis/slot_pointers.h"
#include "transforms/analysis/stale_addresses.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/operations.h"
#include "transforms/ir/traits.h"
#include "transforms/verify/checks.h"

namespace tenure {
namespace {

using namespace llvm;

class Checker {
 public:
  Checker(const Function &function, const AddressFlow &flow, const Description &collector,
          Reporter &reporter)
      : flow_(flow), collector_(collector), reporter_(reporter), stale_(function, flow) {
    if (usesRawReferences(*function.getParent())) findRooted(function);
  }

  void run() {
    for (const auto &[value, address] : flow_.all()) {
      for (const Use &use : value->uses()) {
        if (!isRooted(address.source) && !mayBeWord(*value) && isUsedAsAddress(use, collector_))
          check(use, address);
        checkDifference(use, address);
      }
    }
  }

 private:
  void check(const Use &use, const AddressFlow::Address &address) {
    const auto *user = cast<Instruction>(use.getUser());
    Reporter::Note origin = {address.source,
                             "the address is taken here; keep the reference, or pin the object"};
    if (const Instruction *safepoint = stale_.findSafepoint(use)) {
      reporter_.error(
          user, "the address of an object is used after the collector may have moved it",
          {{safepoint, isa<CallBase>(safepoint) ? "this call may collect"
                                                : "this loop may collect as it repeats"},
           origin});
    } else if (isSafepoint(*user) && !takesRawReferences(cast<CallBase>(*user))) {
      reporter_.error(user,
                      "the address of an object is passed to a call that may collect; pin the "
                      "object (in C, with TENURE_PIN), pass the reference to a function marked "
                      "\"tenure-native\", or mark the callee \"gc-leaf-function\"",
                      origin);
    }
  }

  void checkDifference(const Use &use, const AddressFlow::Address &address) {
    const Instruction *safepoint = stale_.findInDifference(use);
    if (!safepoint) return;
    reporter_.error(
        use.getUser(),
        "these two addresses are from before and after a possible move; take both here",
        {{safepoint, "this may collect"}, {address.source, "the earlier one is taken here"}});
  }

  // With llvm.gcroot, a raw pointer that a root holds stays good, and managed functions root their
  // raw arguments themselves.
  void findRooted(const Function &function) {
    hasRawReferences_ = true;
    for (const Instruction &instruction : instructions(function)) {
      const auto *root = dyn_cast<IntrinsicInst>(&instruction);
      if (!root || root->getIntrinsicID() != Intrinsic::gcroot) continue;
      for (const Value *pointer : pointersInto(*root->getArgOperand(0))) {
        for (const User *user : pointer->users()) {
          const auto *store = dyn_cast<StoreInst>(user);
          if (store && flow_.contains(store->getValueOperand())) {
            rooted_.insert(flow_.all().lookup(store->getValueOperand()).source);
          }
        }
      }
    }
  }

  // A word pins its object, and tenure-expose-addresses sees to any other number.
  static bool mayBeWord(const Value &value) {
    return value.getType()->isIntOrIntVectorTy() &&
           usesWords(*cast<Instruction>(value).getModule());
  }

  bool isRooted(const Instruction *source) const { return rooted_.contains(source); }

  bool takesRawReferences(const CallBase &call) const {
    return hasRawReferences_ && classify(call) == CallKind::kManaged;
  }

  const AddressFlow &flow_;
  const Description &collector_;
  Reporter &reporter_;
  StaleAddresses stale_;
  DenseSet<const Instruction *> rooted_;
  bool hasRawReferences_ = false;
};

}  // namespace

void checkScopedPins(Function &function, Reporter &reporter) {
  AddressFlow flow(function,
                   [](const Value &value) { return operationOf(value) == Operation::kPin; });
  for (const auto &[value, address] : flow.all()) {
    for (const User *user : value->users()) {
      if (!isa<ReturnInst>(user) || value->getType()->isIntOrIntVectorTy()) continue;
      reporter.error(user,
                     "this returns a pointer whose pin ends with the function; return the "
                     "reference, and pin it in the caller",
                     {{address.source, "the object is pinned here"}});
    }
  }
}

void checkHiddenAddresses(Function &function, const AddressFlow &flow, const Description &collector,
                          Reporter &reporter) {
  if (collector.moves && !flow.all().empty()) Checker(function, flow, collector, reporter).run();
}

}  // namespace tenure
