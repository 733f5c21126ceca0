// Verifies generators and exceptions.

#include "dialect/dialect.h"
#include "dialect/op_support.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;

namespace tenure::gc {
namespace {

// Null after an error.
Type productOfFunction(Operation *op) {
  auto function = op->getParentOfType<func::FuncOp>();
  Type product = function && function.getNumResults() == 1
                     ? productOf(function.getResultTypes().front())
                     : Type();
  if (!product) op->emitOpError("must be in a 'func.func' whose one result is a !gc.ref<() -> T>");
  return product && succeeded(verifyFixedSize(product, errorAt(op))) ? product : Type();
}

}  // namespace

LogicalResult ProduceOp::verify() {
  Type product = productOfFunction(*this);
  if (!product || product == getValue().getType()) return success(product != nullptr);
  return emitOpError() << "gives a " << getValue().getType() << ", but its function produces "
                       << product;
}

LogicalResult FinishOp::verify() {
  if (isa<func::FuncOp>((*this)->getParentOp()))
    return success(productOfFunction(*this) != nullptr);
  return emitOpError("must be in the body of a 'func.func' itself; branch to it with 'cf'");
}

LogicalResult ResumeOp::verify() {
  Type product = getValue().getType();
  if (productOf(getGenerator().getType()) == product)
    return verifyFixedSize(product, errorAt(*this));
  return emitOpError() << "needs a !gc.ref<() -> T> whose T is " << product << ", but got "
                       << getGenerator().getType();
}

LogicalResult TryOp::verifyRegions() {
  Type any = RefType::get(NoneType::get(getContext()));
  if (getBody().getNumArguments() != 0 ||
      !llvm::equal(getHandler().getArgumentTypes(), ArrayRef(any)))
    return emitOpError("needs a body with no argument, and a handler with one !gc.ref<none>");
  return success(succeeded(verifyYields(getBody())) && succeeded(verifyYields(getHandler())));
}

}  // namespace tenure::gc
