#include "translate/export/ranges.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "translate/residue.h"

using namespace mlir;

namespace tenure::exporting {
namespace {

std::optional<llvm::ConstantRange> decodeRange(Attribute value, unsigned width) {
  auto list = dyn_cast<ArrayAttr>(value);
  if (!list || list.size() != 2) return std::nullopt;
  SmallVector<APInt, 2> bounds;
  for (Attribute each : list) {
    auto bound = dyn_cast<IntegerAttr>(each);
    if (!bound || bound.getType().isInteger(0) || !bound.getValue().isSignedIntN(width)) {
      return std::nullopt;
    }
    bounds.push_back(bound.getValue().sextOrTrunc(width));
  }
  if (bounds[0].sge(bounds[1])) return std::nullopt;
  return llvm::ConstantRange(bounds[0], bounds[1]);
}

llvm::Constant *withRange(llvm::Constant *address, const llvm::ConstantRange &range,
                          LLVM::GEPOp source) {
  if (auto *step = dyn_cast<llvm::GEPOperator>(address)) {
    return llvm::ConstantExpr::getGetElementPtr(
        step->getSourceElementType(), cast<llvm::Constant>(step->getPointerOperand()),
        SmallVector<llvm::Value *>(step->indices()), step->getNoWrapFlags(), range);
  }
  // An offset of zero was folded away.
  llvm::LLVMContext &context = address->getContext();
  llvm::Constant *zero = llvm::ConstantInt::get(context, APInt::getZero(range.getBitWidth()));
  return llvm::ConstantExpr::getGetElementPtr(
      llvm::Type::getInt8Ty(context), address, zero,
      llvm::GEPNoWrapFlags::fromRaw(static_cast<unsigned>(source.getNoWrapFlags())), range);
}

}  // namespace

Ranges::Ranges(ModuleOp module) {
  module.walk([&](LLVM::GEPOp step) {
    if (!step->getDiscardableAttr(residue::kInRange)) return;
    OpBuilder builder(step->getBlock(), std::next(step->getIterator()));
    added_.push_back(builder.create(step.getLoc(), builder.getStringAttr(residue::kInRange),
                                    step->getResults(), step->getResultTypes()));
    step.getResult().replaceAllUsesExcept(added_.back()->getResult(0), added_.back());
  });
}

Ranges::~Ranges() {
  for (Operation *op : added_) {
    op->replaceAllUsesWith(op->getOperands());
    op->erase();
  }
}

LogicalResult Ranges::convert(Operation *op, LLVM::ModuleTranslation &translation) {
  if (op->getName().getStringRef() != residue::kInRange || op->getNumOperands() != 1) {
    return failure();
  }
  auto step = op->getOperand(0).getDefiningOp<LLVM::GEPOp>();
  Attribute stated = step ? step->getDiscardableAttr(residue::kInRange) : nullptr;
  if (!stated || op->getNumResults() != 1) return failure();
  llvm::Value *address = translation.lookupValue(step.getResult());
  std::optional<llvm::ConstantRange> range = decodeRange(
      stated,
      translation.getLLVMModule()->getDataLayout().getIndexTypeSizeInBits(address->getType()));
  if (!range) {
    return step.emitError() << "cannot export '" << residue::kInRange << "' = " << stated
                            << "; it must be a first offset and a greater one";
  }
  if (auto *constant = dyn_cast<llvm::Constant>(address))
    address = withRange(constant, *range, step);
  translation.mapValue(op->getResult(0), address);
  return success();
}

}  // namespace tenure::exporting
