// Moves each small allocation up to the one before it, so that both take one test of the buffer.
//
// It does so only within a basic block, with no safepoint in between. An object of a constant
// layout and size depends on nothing, and is all zeros until its first store, so making it early
// only takes a safepoint away. All objects of a group are young until the next one, so the stores
// that link them need no barriers.

#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "transforms/analysis/allocations.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/operations.h"
#include "transforms/passes.h"

namespace tenure {
namespace {

using namespace llvm;

// What is left of a buffer when a group does not fit is wasted.
constexpr uint64_t kMaxGroupSize = 512;

void mergeIn(BasicBlock &block, uint64_t most, OptimizationRemarkEmitter &remarks) {
  Instruction *last = nullptr;
  uint64_t total = 0;
  for (Instruction &instruction : make_early_inc_range(block)) {
    if (!isSafepoint(instruction)) continue;
    auto &call = cast<CallBase>(instruction);
    std::optional<Cell> cell = constantCellOf(call);
    if (cell && last && total + cell->size <= most) {
      // Without a tail the count is ignored, and may be computed in between.
      if (!cell->count)
        call.setArgOperand(1, ConstantInt::get(call.getArgOperand(1)->getType(), 0));
      call.moveAfter(last);
      call.addFnAttr(Attribute::get(call.getContext(), kMergedAttribute));
      total += cell->size;
      remarks.emit([&] {
        return OptimizationRemark("tenure-merge-allocations", "Merged", &call)
               << "this object is allocated together with the one before it";
      });
    } else {
      total = cell ? cell->size : 0;
    }
    last = cell ? &call : nullptr;
  }
}

}  // namespace

void MergeAllocationsPass::transform(Module &module, const Description &collector) {
  if (!collector.services.reserves || !module.getFunction(kAllocFunction)) return;
  uint64_t most = std::min(kMaxGroupSize, collector.elisions.youngObjectsUpTo);
  for (Function *function : managedFunctions(module)) {
    if (function->hasOptNone()) continue;
    OptimizationRemarkEmitter remarks(function, nullptr);
    for (BasicBlock &block : *function) mergeIn(block, most, remarks);
  }
}

}  // namespace tenure
