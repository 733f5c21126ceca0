#include "transforms/analysis/allocations.h"

#include "transforms/analysis/places.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/operations.h"

namespace tenure {

using namespace llvm;

std::optional<Cell> constantCellOf(const CallBase &call) {
  Type *type = operationOf(call) == Operation::kAlloc ? declaredTypeOf(call) : nullptr;
  const DataLayout &layout = call.getDataLayout();
  if (!type || layout.getABITypeAlign(type) > kWordSize) return std::nullopt;
  ObjectShape shape = shapeOf(type, false, layout);
  if (!shape.element) return Cell{kWordSize + shape.fixedSize, shape.fixedSize, std::nullopt};
  auto *count = dyn_cast<ConstantInt>(call.getArgOperand(1));
  if (!count || !count->getValue().isIntN(31)) return std::nullopt;
  uint64_t payload = alignTo(
      shape.fixedSize + count->getZExtValue() * layout.getTypeAllocSize(shape.element), kWordSize);
  return Cell{2 * kWordSize + payload, payload, count->getZExtValue()};
}

}  // namespace tenure
