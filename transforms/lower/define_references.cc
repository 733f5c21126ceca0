// Replaces each undefined reference by null.
//
// A program may copy a record whose reference it never set, as it does an empty optional. The
// optimizer makes that reference undef or poison, which would be whatever a register last held; and
// the collector reads every slot of the heap.

#include "llvm/IR/Constants.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/passes.h"

namespace tenure {
namespace {

using namespace llvm;

Constant *define(Constant *constant) {
  Type *type = constant->getType();
  if (!holdsReferences(type)) return constant;
  if (isa<UndefValue>(constant)) return Constant::getNullValue(type);
  if (!isa<ConstantAggregate>(constant)) return constant;
  SmallVector<Constant *> parts = map_to_vector(
      constant->operand_values(), [](Value *part) { return define(cast<Constant>(part)); });
  if (auto *record = dyn_cast<StructType>(type)) return ConstantStruct::get(record, parts);
  if (auto *array = dyn_cast<ArrayType>(type)) return ConstantArray::get(array, parts);
  return ConstantVector::get(parts);
}

}  // namespace

void DefineReferencesPass::transform(Module &module, const Description &collector) {
  for (Function *function : functionsOf(module, collector)) {
    for (Instruction &instruction : instructions(*function)) {
      for (Use &use : instruction.operands()) {
        if (isa<UndefValue, ConstantAggregate>(use)) use.set(define(cast<Constant>(use)));
      }
    }
  }
}

}  // namespace tenure
