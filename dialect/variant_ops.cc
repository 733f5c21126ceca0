// Verifies, folds and canonicalizes the operations on variants.

#include <optional>

#include "dialect/dialect.h"
#include "dialect/op_support.h"
#include "llvm/ADT/DenseSet.h"
#include "mlir/IR/PatternMatch.h"

using namespace mlir;

namespace tenure::gc {
namespace {

struct KnownCase {
  StringAttr name;
  std::optional<ValueRange> payload;
};

// What is certain of `variant` at the place of `user`. The name is null if nothing is.
KnownCase knownCase(TypedValue<VariantType> variant, Operation *user) {
  if (auto make = variant.getDefiningOp<MakeOp>()) {
    return {make.getCaseNameAttr(), make.getPayload()};
  }
  for (Operation *inner = user; Operation *outer = inner->getParentOp(); inner = outer) {
    auto around = dyn_cast<SwitchOp>(outer);
    if (!around || around.getVariant() != variant) continue;
    Region &arm = *inner->getParentRegion();
    if (StringAttr name = around.getCaseOf(arm)) return {name, arm.getArguments()};
  }
  ArrayRef<Case> cases = variant.getType().getCases();
  if (cases.size() == 1 || isZero(variant)) return {cases.front().name};
  return {};
}

LogicalResult verifyPayload(Operation *op, VariantType type, StringAttr name, TypeRange given) {
  const Case *found = requireCase(type, name, errorAt(op));
  if (!found) return failure();
  if (given == TypeRange(found->payload)) return success();
  return op->emitOpError() << "has (" << given << ") for case '" << name.getValue()
                           << "', whose payload is (" << found->payload << ")";
}

LogicalResult verifyArm(SwitchOp op, Region &arm) {
  if (StringAttr name = op.getCaseOf(arm)) {
    return verifyPayload(op, op.getVariant().getType(), name, arm.getArgumentTypes());
  }
  if (arm.getNumArguments() == 0) return success();
  return op.emitOpError("gives no arguments to its default region");
}

}  // namespace

LogicalResult MakeOp::verify() {
  return verifyPayload(*this, getType(), getCaseNameAttr(), getPayload().getTypes());
}

LogicalResult IsCaseOp::verify() {
  return success(requireCase(getVariant().getType(), getCaseNameAttr(), errorAt(*this)) != nullptr);
}

OpFoldResult IsCaseOp::fold(FoldAdaptor /*adaptor*/) {
  StringAttr known = knownCase(getVariant(), *this).name;
  return known ? BoolAttr::get(getContext(), known == getCaseNameAttr()) : OpFoldResult();
}

LogicalResult CaseIndexOp::verify() {
  return verifyComplete(getVariant().getType(), errorAt(*this));
}

OpFoldResult CaseIndexOp::fold(FoldAdaptor /*adaptor*/) {
  StringAttr known = knownCase(getVariant(), *this).name;
  if (!known) return {};
  return IntegerAttr::get(getType(), getVariant().getType().findCase(known)->index);
}

LogicalResult UnpackOp::verify() {
  return verifyPayload(*this, getVariant().getType(), getCaseNameAttr(), getResultTypes());
}

LogicalResult UnpackOp::fold(FoldAdaptor /*adaptor*/, SmallVectorImpl<OpFoldResult> &results) {
  auto [name, payload] = knownCase(getVariant(), *this);
  // Success with no results would mean a change in place, and so folding without end.
  if (name != getCaseNameAttr() || !payload || payload->empty()) return failure();
  if (!llvm::all_of(*payload, [&](Value each) { return !!unlessCyclic(each, *this); })) {
    return failure();
  }
  llvm::append_range(results, *payload);
  return success();
}

LogicalResult UnpackOp::canonicalize(UnpackOp op, PatternRewriter &rewriter) {
  StringAttr known = knownCase(op.getVariant(), op).name;
  if (!known || (known == op.getCaseNameAttr() && !isZero(op.getVariant()))) return failure();
  rewriter.replaceOp(op, llvm::map_to_vector(op.getResultTypes(), [&](Type type) {
                       return createZero(rewriter, op.getLoc(), type);
                     }));
  return success();
}

StringAttr SwitchOp::getCaseOf(Region &arm) {
  ArrayAttr names = getCaseNames();
  unsigned position = arm.getRegionNumber();
  return position < names.size() ? cast<StringAttr>(names[position]) : StringAttr();
}

ValueRange SwitchOp::unpackFor(Region &arm, OpBuilder &builder) {
  if (arm.getNumArguments() == 0) return {};
  return UnpackOp::create(builder, getLoc(), arm.getArgumentTypes(), getVariant(), getCaseOf(arm))
      .getPayload();
}

LogicalResult SwitchOp::verifyRegions() {
  size_t count = getCaseNames().size();
  if (count == 0) return emitOpError("needs at least one case");
  bool hasDefault = getArms().size() == count + 1;
  if (!hasDefault && getArms().size() != count) {
    return emitOpError("needs a region for each of its cases, and at most one default");
  }
  DenseSet<StringAttr> named;
  for (Region &arm : getArms()) {
    if (failed(verifyArm(*this, arm)) || failed(verifyYields(arm))) return failure();
    StringAttr name = getCaseOf(arm);
    if (name && !named.insert(name).second) {
      return emitOpError() << "has two regions for case '" << name.getValue() << "'";
    }
  }
  for (const Case &each : getVariant().getType().getCases()) {
    if (hasDefault || named.contains(each.name)) continue;
    return emitOpError() << "has no region for case '" << each.name.getValue()
                         << "'; add one, or a default";
  }
  return success();
}

LogicalResult SwitchOp::canonicalize(SwitchOp op, PatternRewriter &rewriter) {
  StringAttr known = knownCase(op.getVariant(), op).name;
  if (!known) return failure();
  // With no match this is the default's position.
  ArrayAttr names = op.getCaseNames();
  Region &arm = op.getArms()[llvm::find(names, known) - names.begin()];
  auto yield = dyn_cast<YieldOp>(arm.front().getTerminator());
  if (!yield || !arm.hasOneBlock()) return failure();
  // In unreachable code it may yield its own result.
  if (!llvm::all_of(yield.getValues(), [&](Value each) { return !!unlessCyclic(each, op); })) {
    return failure();
  }
  rewriter.inlineBlockBefore(&arm.front(), op, op.unpackFor(arm, rewriter));
  SmallVector<Value> results = yield.getValues();
  rewriter.eraseOp(yield);
  rewriter.replaceOp(op, results);
  return success();
}

}  // namespace tenure::gc
