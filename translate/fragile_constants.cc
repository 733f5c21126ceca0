#include "translate/fragile_constants.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace tenure {
namespace {

bool fitsDouble(APFloat number) {
  bool losesInfo = false;
  number.convert(APFloat::IEEEdouble(), APFloat::rmNearestTiesToEven, &losesInfo);
  return !losesInfo;
}

bool isWide(Attribute value, Type /*type*/) {
  if (auto number = dyn_cast<FloatAttr>(value)) return !fitsDouble(number.getValue());
  auto dense = dyn_cast<DenseFPElementsAttr>(value);
  return dense && dense.getElementType().getIntOrFloatBitWidth() > 64 &&
         !llvm::all_of(dense, fitsDouble);
}

bool isNegativeZeros(Attribute value, Type type) {
  auto dense = dyn_cast<DenseFPElementsAttr>(value);
  return dense && dense.isSplat() && isa<LLVM::LLVMArrayType>(type) &&
         dense.getSplatValue<APFloat>().isNegZero();
}

// Builds a `type` of the next of `bits`.
Value build(OpBuilder &builder, Location loc, Type type, ArrayRef<APInt> &bits) {
  if (auto array = dyn_cast<LLVM::LLVMArrayType>(type)) {
    Value whole = LLVM::ZeroOp::create(builder, loc, type);
    for (int64_t index : llvm::seq(static_cast<int64_t>(array.getNumElements()))) {
      Value element = build(builder, loc, array.getElementType(), bits);
      whole = LLVM::InsertValueOp::create(builder, loc, whole, element, ArrayRef(index));
    }
    return whole;
  }
  Type integer = builder.getIntegerType(bits.front().getBitWidth());
  auto vector = dyn_cast<VectorType>(type);
  ArrayRef<APInt> own = bits.take_front(vector ? vector.getNumElements() : 1);
  bits = bits.drop_front(own.size());
  TypedAttr value = vector ? TypedAttr(DenseElementsAttr::get(vector.clone(integer), own))
                           : builder.getIntegerAttr(integer, own.front());
  return LLVM::BitcastOp::create(builder, loc, type,
                                 LLVM::ConstantOp::create(builder, loc, value.getType(), value));
}

Value expand(OpBuilder &builder, Location loc, Type type, Attribute value) {
  SmallVector<APInt> bits;
  if (auto number = dyn_cast<FloatAttr>(value)) {
    bits.push_back(number.getValue().bitcastToAPInt());
  } else {
    for (const APFloat &each : cast<DenseFPElementsAttr>(value))
      bits.push_back(each.bitcastToAPInt());
  }
  ArrayRef<APInt> rest = bits;
  return build(builder, loc, type, rest);
}

// Whether `value` has one number for each of those in `type`. Upstream judges any other.
bool fits(Attribute value, Type type) {
  int64_t count = 1;
  while (auto array = dyn_cast<LLVM::LLVMArrayType>(type)) {
    count *= static_cast<int64_t>(array.getNumElements());
    type = array.getElementType();
  }
  if (auto vector = dyn_cast<VectorType>(type)) count *= vector.getNumElements();
  auto dense = dyn_cast<DenseElementsAttr>(value);
  return count == (dense ? dense.size() : 1) &&
         getElementTypeOrSelf(type) == getElementTypeOrSelf(cast<TypedAttr>(value).getType());
}

void expandAll(ModuleOp module, bool (*isFragile)(Attribute, Type)) {
  auto isWanted = [&](Attribute value, Type type) {
    return value && isFragile(value, type) && fits(value, type);
  };
  module.walk([&](Operation *op) {
    OpBuilder builder(op);
    if (auto constant = dyn_cast<LLVM::ConstantOp>(op);
        constant && isWanted(constant.getValue(), constant.getType())) {
      constant.replaceAllUsesWith(
          expand(builder, op->getLoc(), constant.getType(), constant.getValue()));
      constant.erase();
    } else if (auto global = dyn_cast<LLVM::GlobalOp>(op);
               global && isWanted(global.getValueOrNull(), global.getType())) {
      builder.createBlock(&global.getInitializerRegion());
      Value value = expand(builder, op->getLoc(), global.getType(), global.removeValueAttr());
      LLVM::ReturnOp::create(builder, op->getLoc(), value);
    }
  });
}

}  // namespace

void expandWideFloats(ModuleOp module) { expandAll(module, isWide); }

void expandNegativeZeros(ModuleOp module) { expandAll(module, isNegativeZeros); }

}  // namespace tenure
