// Lowers tail calls.

#include "dialect/lower/patterns.h"

using namespace mlir;

namespace tenure::gc {
namespace {

// Several results are one struct, as upstream's conversion of the function has them.
Type packedResult(FunctionType type, const Lowering &to) {
  auto results = llvm::map_to_vector(type.getResults(),
                                     [&](Type result) { return to.types.convertType(result); });
  if (results.empty()) return LLVM::LLVMVoidType::get(type.getContext());
  if (results.size() == 1) return results.front();
  return LLVM::LLVMStructType::getLiteral(type.getContext(), results);
}

Lowered lower(TailCallOp op, TailCallOp::Adaptor operands, const Lowering &to) {
  auto type = LLVM::LLVMFunctionType::get(packedResult(op.getCallee().getType(), to),
                                          llvm::to_vector(operands.getArguments().getTypes()));
  auto call = to.create<LLVM::CallOp>(type, operands.getOperands());
  call.setTailCallKind(LLVM::TailCallKind::MustTail);
  to.create<LLVM::ReturnOp>(call.getResults());
  return {};
}

}  // namespace

void addCallPatterns(Patterns &patterns) { patterns.add<TailCallOp>(lower); }

}  // namespace tenure::gc
