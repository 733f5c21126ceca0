#include "translate/import/ranges.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Operator.h"
#include "translate/residue.h"

namespace tenure::importing {
namespace {

using namespace llvm;

class Wrapper {
 public:
  explicit Wrapper(function_ref<Type *(const ConstantRange &)> typeFor) : typeFor_(typeFor) {}

  void wrapOperands(User &user) {
    for (Use &operand : user.operands()) {
      if (auto *constant = dyn_cast_if_present<Constant>(operand.get())) operand = wrap(constant);
    }
  }

 private:
  Constant *wrap(Constant *constant) {
    if (!isa<ConstantAggregate, ConstantExpr>(constant)) return constant;
    if (Constant *known = wrapped_.lookup(constant)) return known;
    auto parts = map_to_vector(constant->operand_values(),
                               [&](Value *part) { return wrap(cast<Constant>(part)); });
    Constant *whole =
        equal(parts, constant->operand_values()) ? constant : rebuild(constant, parts);
    const auto *step = dyn_cast<GEPOperator>(whole);
    if (std::optional<ConstantRange> range = step ? step->getInRange() : std::nullopt) {
      whole = ConstantExpr::getGetElementPtr(
          typeFor_(*range), whole, ConstantInt::get(Type::getInt32Ty(whole->getContext()), 1));
    }
    return wrapped_[constant] = whole;
  }

  static Constant *rebuild(Constant *like, ArrayRef<Constant *> parts) {
    if (auto *expression = dyn_cast<ConstantExpr>(like)) return expression->getWithOperands(parts);
    if (auto *array = dyn_cast<ArrayType>(like->getType())) return ConstantArray::get(array, parts);
    auto *record = dyn_cast<StructType>(like->getType());
    return record ? ConstantStruct::get(record, parts) : ConstantVector::get(parts);
  }

  function_ref<Type *(const ConstantRange &)> typeFor_;
  DenseMap<Constant *, Constant *> wrapped_;
};

}  // namespace

void Ranges::take(Module &module, mlir::Builder builder) {
  auto typeFor = [&](const ConstantRange &range) -> Type * {
    StructType *type = StructType::create(Type::getInt8Ty(module.getContext()), "hidden.range");
    mlir::Type index = builder.getIntegerType(range.getBitWidth());
    byTypeName_[type->getName()] =
        builder.getArrayAttr({builder.getIntegerAttr(index, range.getLower()),
                              builder.getIntegerAttr(index, range.getUpper())});
    return type;
  };
  Wrapper wrapper(typeFor);
  for (GlobalValue &symbol : module.global_values()) wrapper.wrapOperands(symbol);
  for (Function &function : module) {
    for (Instruction &instruction : instructions(function)) wrapper.wrapOperands(instruction);
  }
}

bool Ranges::restore(mlir::LLVM::GEPOp step) const {
  auto type = dyn_cast<mlir::LLVM::LLVMStructType>(step.getElemType());
  mlir::ArrayAttr range =
      type && type.isIdentified() ? byTypeName_.lookup(type.getName()) : nullptr;
  if (!range) return false;
  step.getBase().getDefiningOp()->setDiscardableAttr(residue::kInRange, range);
  step.replaceAllUsesWith(step.getBase());
  step.erase();
  return true;
}

}  // namespace tenure::importing
