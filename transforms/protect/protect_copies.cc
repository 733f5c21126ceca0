// Takes each bulk copy that may move references out of the optimizer's hands.
//
// LLVM turns a short memcpy into integer loads and stores, whatever its tags, and may then keep the
// integer across a safepoint. So a short copy of known type becomes typed accesses, which optimize
// well, and any other becomes an abstract operation, which the collector carries out by the layouts
// of the objects. Only a copy that is known to be plain data stays as it is.
//
// Functions with no `gc` name are treated too: they may copy one root to another, and be inlined.

#include "transforms/analysis/copies.h"
#include "transforms/analysis/untyped_slots.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/runtime_calls.h"
#include "transforms/ir/traits.h"
#include "transforms/passes.h"

namespace tenure {
using namespace llvm;

void ProtectCopiesPass::transform(Module &module, const Description &collector) {
  for (Function &function : module) {
    if (function.isDeclaration()) continue;
    hoistStaticSlots(function);
    // All are judged before any changes, since each may be the evidence for another.
    ContentAnalysis analysis(function);
    SmallVector<std::pair<BulkOperation, Contents>> operations;
    for (Instruction &instruction : instructions(function)) {
      if (std::optional<BulkOperation> operation = BulkOperation::of(instruction)) {
        operations.emplace_back(*operation, analysis.of(*operation));
      }
    }
    for (Value *slot : analysis.untypedSlots()) {
      if (auto *allocation = dyn_cast<AllocaInst>(slot); allocation && !usesWords(module))
        markUntyped(*allocation);
    }
    for (const auto &[operation, contents] : reverse(operations)) {
      carryOut(planFor(operation, contents, collector), operation, contents);
    }
  }
}

}  // namespace tenure
