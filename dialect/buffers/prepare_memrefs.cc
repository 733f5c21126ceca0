// Upstream's lowering would put a managed stack slot in the heap's address space, give a native
// function a buffer that may move, and copy a strided view by a native helper.

#include "dialect/buffers/passes.h"
#include "dialect/types.h"
#include "dialect/upstream/attribute_names.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;

namespace tenure::gc {
namespace {

Type unmanaged(Type type) {
  if (!isManagedMemRef(type)) return type;
  if (auto ranked = dyn_cast<MemRefType>(type))
    return MemRefType::Builder(ranked).setMemorySpace({});
  return UnrankedMemRefType::get(cast<BaseMemRefType>(type).getElementType(), Attribute());
}

// Where it can, it spares an unranked descriptor that holds references, and so is a root.
Value rawViewOf(OpBuilder &builder, Location loc, Value buffer) {
  Type type = unmanaged(buffer.getType());
  auto cast = buffer.getDefiningOp<memref::CastOp>();
  if (!cast || isa<MemRefType>(type))
    return memref::MemorySpaceCastOp::create(builder, loc, type, buffer);
  return memref::CastOp::create(builder, loc, type, rawViewOf(builder, loc, cast.getSource()));
}

// The operation gets raw views, which pin. Its own results lie outside the heap, and a reference
// may.
void makeUnmanaged(Operation *op) {
  OpBuilder builder(op);
  for (OpOperand &operand : op->getOpOperands()) {
    Value value = operand.get();
    if (isManagedMemRef(value.getType())) operand.set(rawViewOf(builder, op->getLoc(), value));
  }
  builder.setInsertionPointAfter(op);
  for (Value result : op->getResults()) {
    Type type = result.getType();
    if (!isManagedMemRef(type)) continue;
    result.setType(unmanaged(type));
    auto cast = memref::MemorySpaceCastOp::create(builder, op->getLoc(), type, result);
    result.replaceAllUsesExcept(cast, cast);
  }
}

void copyByLoops(memref::CopyOp copy) {
  OpBuilder builder(copy);
  Location loc = copy.getLoc();
  SmallVector<Value> sizes;
  for (int64_t dimension : llvm::seq(cast<MemRefType>(copy.getSource().getType()).getRank()))
    sizes.push_back(memref::DimOp::create(builder, loc, copy.getSource(), dimension));
  SmallVector<Value> zeros(sizes.size(),
                           arith::ConstantOp::create(builder, loc, builder.getIndexAttr(0)));
  SmallVector<Value> ones(sizes.size(),
                          arith::ConstantOp::create(builder, loc, builder.getIndexAttr(1)));
  scf::buildLoopNest(
      builder, loc, zeros, sizes, ones, [&](OpBuilder &body, Location, ValueRange at) {
        memref::StoreOp::create(body, loc, memref::LoadOp::create(body, loc, copy.getSource(), at),
                                copy.getTarget(), at);
      });
  copy.erase();
}

void prepareCopy(memref::CopyOp copy) {
  if (llvm::none_of(copy->getOperandTypes(), concernsCollector) ||
      llvm::all_of(copy->getOperandTypes(), isContiguousMemRef)) {
    return;
  }
  if (llvm::all_of(copy->getOperandTypes(), llvm::IsaPred<MemRefType>)) return copyByLoops(copy);
  if (!holdsReferences(getElementTypeOrSelf(copy.getSource()))) makeUnmanaged(copy);
}

}  // namespace

LogicalResult prepareMemRefs(ModuleOp module) {
  DenseSet<StringAttr> natives;
  for (auto function : module.getOps<func::FuncOp>()) {
    FunctionType type = function.getFunctionType();
    auto all = llvm::concat<const Type>(type.getInputs(), type.getResults());
    if (!function.isExternal() || collectorNameOf(function) || llvm::none_of(all, isManagedMemRef))
      continue;
    if (llvm::any_of(all, [](Type each) {
          return isManagedMemRef(each) && holdsReferences(getElementTypeOrSelf(each));
        })) {
      return emitError(function.getLoc())
             << "a native function cannot take a managed buffer of references; if '"
             << function.getName() << "' is managed, give it a " << kCollectorAttribute;
    }
    natives.insert(function.getNameAttr());
    function.setType(type.clone(llvm::map_to_vector(type.getInputs(), unmanaged),
                                llvm::map_to_vector(type.getResults(), unmanaged)));
  }
  module.walk([&](Operation *op) {
    auto call = dyn_cast<func::CallOp>(op);
    // The intrinsics for the two vector operations take only raw pointers.
    if (isa<memref::AllocaOp, vector::CompressStoreOp, vector::ExpandLoadOp>(op) ||
        (call && natives.contains(call.getCalleeAttr().getAttr()))) {
      makeUnmanaged(op);
    }
    if (auto copy = dyn_cast<memref::CopyOp>(op)) prepareCopy(copy);
  });
  module.walk([](memref::CastOp cast) {
    if (cast->use_empty()) cast.erase();
  });
  return success();
}

}  // namespace tenure::gc
