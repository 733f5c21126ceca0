#include "translate/import/zeros.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/Constants.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace tenure::importing {
namespace {

using namespace llvm;

constexpr uint64_t kMaxZeros = 10'000;

// Upstream takes arrays of numbers whole.
bool hasLongArray(Type *type) {
  if (type->isStructTy()) return any_of(type->subtypes(), hasLongArray);
  bool isLong = false;
  for (; type->isArrayTy(); type = type->getArrayElementType()) {
    isLong |= type->getArrayNumElements() > kMaxZeros;
  }
  if (type->isIntegerTy() || type->isFloatingPointTy()) return false;
  return isLong || (type->isStructTy() && hasLongArray(type));
}

bool hasLongZeros(const Value *constant) {
  if (isa<ConstantAggregateZero>(constant)) return hasLongArray(constant->getType());
  return isa<ConstantArray, ConstantStruct>(constant) &&
         any_of(cast<User>(constant)->operand_values(), hasLongZeros);
}

void forEachPoison(Value *constant, function_ref<void(Type *)> use) {
  if (isa<PoisonValue>(constant) && constant->getType()->isAggregateType())
    use(constant->getType());
  if (!isa<ConstantArray, ConstantStruct>(constant)) return;
  for (Value *member : cast<User>(constant)->operand_values()) forEachPoison(member, use);
}

}  // namespace

void refuseLongZeros(const Constant &constant, StringRef remedy, Report &report) {
  if (!hasLongZeros(&constant)) return;
  report.refuse("MLIR cannot hold this constant's 'zeroinitializer' of more than " +
                Twine(kMaxZeros) + " members; " + remedy);
}

DisguisedZeros::Shape DisguisedZeros::shapeOf(const Type *type) {
  if (type->isArrayTy()) return {1, type->getArrayNumElements()};
  return {0, type->getStructNumElements()};
}

DisguisedZeros::DisguisedZeros(GlobalVariable &global) {
  if (!global.hasInitializer()) return;
  forEachPoison(global.getInitializer(), [&](Type *type) { poisoned_.insert(shapeOf(type)); });
  global.setInitializer(disguise(global.getInitializer()));
}

Constant *DisguisedZeros::disguise(Constant *constant) {
  Type *type = constant->getType();
  if (!type->isAggregateType()) return constant;
  if (isa<ConstantAggregateZero>(constant) && !poisoned_.contains(shapeOf(type))) {
    shapes_.insert(shapeOf(type));
    return PoisonValue::get(type);
  }
  if (!isa<ConstantAggregate>(constant)) return constant;
  auto members = map_to_vector(constant->operand_values(),
                               [&](Value *member) { return disguise(cast<Constant>(member)); });
  Constant *whole = type->isArrayTy() ? ConstantArray::get(cast<ArrayType>(type), members)
                                      : ConstantStruct::get(cast<StructType>(type), members);
  // Zeros beside real poison would merge with it.
  return isa<UndefValue>(whole) ? constant : whole;
}

void DisguisedZeros::restore(mlir::Operation *symbol) const {
  symbol->walk([&](mlir::LLVM::PoisonOp poison) {
    auto array = dyn_cast<mlir::LLVM::LLVMArrayType>(poison.getType());
    auto record = dyn_cast<mlir::LLVM::LLVMStructType>(poison.getType());
    if (!array && !record) return;
    if (!shapes_.contains(array ? Shape(1, array.getNumElements())
                                : Shape(0, record.getBody().size()))) {
      return;
    }
    mlir::OpBuilder builder(poison);
    poison.replaceAllUsesWith(
        mlir::LLVM::ZeroOp::create(builder, poison.getLoc(), poison.getType()).getResult());
    poison.erase();
  });
}

}  // namespace tenure::importing
