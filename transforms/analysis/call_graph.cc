#include "transforms/analysis/call_graph.h"

#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/CallGraph.h"
#include "transforms/ir/managed_ir.h"

namespace tenure {

using namespace llvm;

Function *certainCallee(const CallBase &call) {
  Function *callee = call.getCalledFunction();
  return callee && callee->hasExactDefinition() && callee->isDSOLocal() ? callee : nullptr;
}

Components::Components(Module &module) {
  CallGraph graph(module);
  for (auto component = scc_begin(&graph); !component.isAtEnd(); ++component) {
    size_t first = order_.size();
    for (const CallGraphNode *node : *component) {
      Function *function = node->getFunction();
      if (!function || function->isDeclaration()) continue;
      numbers_[function] = isOpaque_.size();
      order_.push_back(function);
    }
    isOpaque_.push_back(false);
    isOpaque_.back() = any_of(drop_begin(order_, first), [&](const Function *function) {
      return any_of(instructions(function), [&](const Instruction &each) {
        return isSafepoint(each) && isOpaque(cast<CallBase>(each));
      });
    });
  }
  // The search starts from what other modules can call, and so misses unused local functions.
  for (Function &function : module) {
    if (!function.isDeclaration() && numbers_.try_emplace(&function, isOpaque_.size()).second)
      order_.push_back(&function);
  }
  isOpaque_.push_back(true);
}

bool Components::mayRecurse(const CallBase &call) const {
  const Function *callee = call.getCalledFunction();
  return !callee || callee->isDeclarationForLinker() || callee->isInterposable() ||
         numbers_.lookup(callee) == numbers_.lookup(call.getFunction());
}

bool Components::isOpaque(const CallBase &call) const {
  auto number = numbers_.find(call.getCalledFunction());
  return number == numbers_.end() || isOpaque_[number->second];
}

}  // namespace tenure
