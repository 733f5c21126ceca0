#include "transforms/frames/debug_values.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DebugProgramInstruction.h"
#include "transforms/frames/liveness.h"
#include "transforms/ir/managed_ir.h"

namespace tenure {
namespace {

using namespace llvm;

bool mayMove(const Value *value) {
  return !isa<Constant>(value) && holdsReferences(value->getType());
}

void hideIn(BasicBlock &block) {
  SmallPtrSet<const Value *, 16> fresh;
  if (block.isEntryBlock()) fresh.insert_range(make_pointer_range(block.getParent()->args()));
  MapVector<DebugVariable, DbgVariableRecord *> shown;
  for (Instruction &instruction : block) {
    for (DbgVariableRecord &record : filterDbgVars(instruction.getDbgRecordRange())) {
      if (shown.contains(DebugVariable(&record))) shown[DebugVariable(&record)] = nullptr;
      if (none_of(record.location_ops(), mayMove)) continue;
      auto isStale = [&](const Value *value) { return mayMove(value) && !fresh.contains(value); };
      if (record.isDbgValue() && none_of(record.location_ops(), isStale)) {
        shown[DebugVariable(&record)] = &record;
      } else {
        record.setKillLocation();
      }
    }
    if (isSite(instruction) || mayReturnTwice(instruction) || instruction.isTerminator()) {
      for (DbgVariableRecord *record : make_second_range(shown)) {
        if (!record) continue;
        DbgVariableRecord *end = record->clone();
        end->setKillLocation();
        block.insertDbgRecordBefore(end, instruction.getIterator());
      }
      shown.clear();
      fresh.clear();
    }
    if (mayMove(&instruction)) fresh.insert(&instruction);
  }
}

}  // namespace

void hideStaleVariables(Function &function) {
  if (!function.getSubprogram()) return;
  for (BasicBlock &block : function) hideIn(block);
}

}  // namespace tenure
