// Verifies tail calls.

#include "dialect/dialect.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;

namespace tenure::gc {

LogicalResult TailCallOp::verify() {
  auto function = dyn_cast<func::FuncOp>((*this)->getParentOp());
  if (!function) {
    return emitOpError("must be in the body of a 'func.func' itself; branch to it with 'cf'");
  }
  if (function.getFunctionType() == getCallee().getType()) return success();
  return emitOpError() << "calls a " << getCallee().getType() << " from a "
                       << function.getFunctionType()
                       << "; give both one type, and pass zeros for what one does not use";
}

}  // namespace tenure::gc
