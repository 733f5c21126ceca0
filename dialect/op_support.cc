#include "dialect/op_support.h"

#include "collector/description.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/LoopLikeInterface.h"

using namespace mlir;

namespace tenure::gc {
namespace {

Type requireReferent(Type address, EmitError emitError) {
  Type referent = referentOf(address);
  if (!referent) emitError() << "expected a !gc.ref, !gc.ptr or !gc.heap, but got " << address;
  return referent;
}

// Unreachable code may use a value before it is defined, and so make a chain into a cycle.
template <typename Step>
Value follow(Value value, Step step) {
  Value slow = value;
  for (bool advanceSlow = false; Value next = step(value); advanceSlow = !advanceSlow) {
    if (next == slow) break;
    value = next;
    if (advanceSlow) slow = step(slow);
  }
  return value;
}

}  // namespace

Type accessedType(Type address, EmitError emitError) {
  Type referent = requireReferent(address, emitError);
  auto box = dyn_cast_if_present<BoxType>(referent);
  if (!box || box.isKnown()) return referent;
  emitError() << "cannot load or store a !gc.box of unknown rank or type; use gc.rebox first";
  return {};
}

Type completeReferent(Type address, EmitError emitError) {
  Type referent = requireReferent(address, emitError);
  return referent && succeeded(verifyComplete(referent, emitError)) ? referent : Type();
}

std::optional<unsigned> addressSpaceOf(Type type) {
  if (isa<RefType>(type)) return kReferenceAddressSpace;
  if (isa<PtrType, HeapType>(type)) return 0;
  if (auto pointer = dyn_cast<LLVM::LLVMPointerType>(type)) return pointer.getAddressSpace();
  return std::nullopt;
}

std::optional<int64_t> constantOf(Value value) {
  APInt bits;
  if (!value.getType().isIntOrIndex() || !matchPattern(value, m_ConstantInt(&bits))) return {};
  // An llvm.mlir.constant may have a wider attribute than type.
  if (value.getType().isInteger()) bits = bits.sextOrTrunc(value.getType().getIntOrFloatBitWidth());
  return bits.trySExtValue();
}

Value createZero(OpBuilder &builder, Location loc, Type type) {
  if (referentOf(type)) return NullOp::create(builder, loc, type);
  if (TypedAttr zero = builder.getZeroAttr(type))
    return arith::ConstantOp::create(builder, loc, zero);
  return ZeroOp::create(builder, loc, type);
}

bool isZero(Value value) {
  return isa_and_present<NullOp, ZeroOp>(value.getDefiningOp()) || matchPattern(value, m_Zero()) ||
         matchPattern(value, m_PosZeroFloat());
}

Value sourceOf(Value value) {
  Operation *op = value.getDefiningOp();
  bool isDerived = isa_and_present<BoxBaseOp, BoxElementOp, CastOp, ElementOp, EmboxOp, FieldOp,
                                   OffsetOp, ReboxOp, SliceOp>(op);
  return isDerived ? op->getOperand(0) : Value();
}

Value rootOf(Value value) { return follow(value, sourceOf); }

Value stripCasts(Value address) {
  return follow(address, [](Value value) {
    auto cast = value.getDefiningOp<CastOp>();
    return cast ? cast.getAddress() : Value();
  });
}

LogicalResult verifyYields(Region &region) {
  Operation *op = region.getParentOp();
  for (Block &block : region) {
    Operation &last = block.back();
    if (last.getNumSuccessors() != 0 || isa<LLVM::UnreachableOp>(last)) continue;
    if (!isa<YieldOp>(last)) {
      return last.emitOpError() << "cannot leave a " << op->getName() << "; use gc.yield";
    }
    if (last.getOperandTypes() != op->getResultTypes()) {
      return last.emitOpError() << "gives (" << last.getOperandTypes() << "), but the "
                                << op->getName() << " has (" << op->getResultTypes() << ")";
    }
  }
  return success();
}

bool runsOneRegionOnce(Operation *op) {
  return isa<PinOp, SwitchOp, scf::ExecuteRegionOp, scf::IfOp, scf::IndexSwitchOp>(op);
}

Block *frameEntryOf(Operation *op) {
  auto isSequential = [](Operation *parent) {
    return isa_and_present<PinOp, SwitchOp, RegionBranchOpInterface>(parent) &&
           !parent->hasTrait<OpTrait::HasParallelRegion>() &&
           !parent->hasTrait<OpTrait::IsIsolatedFromAbove>();
  };
  while (isSequential(op->getParentOp())) op = op->getParentOp();
  return &op->getParentRegion()->front();
}

}  // namespace tenure::gc
