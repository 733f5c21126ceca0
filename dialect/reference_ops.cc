// Verifies and folds the operations on immediates, layouts and pins.

#include "dialect/dialect.h"
#include "dialect/op_support.h"
#include "llvm/ADT/SetVector.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"

using namespace mlir;

namespace tenure::gc {
namespace {

bool mayCarryRawAddress(Value value) {
  llvm::SetVector<Type> types;
  types.insert(value.getType());
  for (size_t next = 0; next < types.size(); ++next) {
    Type type = types[next];
    auto box = dyn_cast<BoxType>(type);
    if (box ? box.getRaw() : addressSpaceOf(type) == 0U) return true;
    if (auto variant = dyn_cast<VariantType>(type)) {
      for (const Case &each : variant.getCases()) types.insert_range(each.payload);
    }
  }
  return false;
}

// The values that may hold the address in `use` without its passing through memory or a call.
SmallVector<Value> carriersOf(OpOperand &use) {
  Operation *user = use.getOwner();
  SmallVector<Value> carriers;
  if (auto branch = dyn_cast<BranchOpInterface>(user)) {
    if (auto argument = branch.getSuccessorBlockArgument(use.getOperandNumber())) {
      carriers.push_back(*argument);
    }
  } else if (isa<RegionBranchOpInterface, RegionBranchTerminatorOpInterface, YieldOp>(user)) {
    // Structured control flow keeps the order of the values that it passes on, and any other
    // operands come first. So the position is counted from the end.
    Operation *parent = user->hasTrait<OpTrait::IsTerminator>() ? user->getParentOp() : user;
    unsigned fromEnd = user->getNumOperands() - use.getOperandNumber();
    auto take = [&](ValueRange values) {
      if (fromEnd <= values.size()) carriers.push_back(values[values.size() - fromEnd]);
    };
    if (auto loop = dyn_cast<scf::WhileOp>(parent); loop && !isa<scf::ConditionOp>(user)) {
      take(loop.getBeforeArguments());
    } else {
      take(parent->getResults());
      if (isa<LoopLikeOpInterface>(parent)) take(parent->getRegions().back().getArguments());
    }
    llvm::erase_if(carriers, [&](Value each) { return each.getType() != use.get().getType(); });
  } else if (isa<SwitchOp>(user)) {
    for (Region &arm : user->getRegions()) {
      llvm::append_range(carriers, llvm::make_filter_range(arm.getArguments(), mayCarryRawAddress));
    }
  } else if (isMemoryEffectFree(user) && user->getNumRegions() == 0) {
    llvm::append_range(carriers, llvm::make_filter_range(user->getResults(), mayCarryRawAddress));
  }
  return carriers;
}

LogicalResult verifyPointerStaysInside(PinOp pin) {
  llvm::SetVector<Value> derived;
  derived.insert(pin.getBody().getArgument(0));
  for (size_t next = 0; next < derived.size(); ++next) {
    for (OpOperand &use : Value(derived[next]).getUses()) {
      Operation *user = use.getOwner();
      if (!isa<YieldOp>(user) || user->getParentOp() != pin) {
        derived.insert_range(carriersOf(use));
        continue;
      }
      InFlightDiagnostic error = user->emitOpError()
                                 << "gives out a pinned address, which is stale once the pin ends; "
                                 << "use it inside the region, or keep the reference";
      error.attachNote(pin.getLoc()) << "the object is pinned here";
      return error;
    }
  }
  return success();
}

}  // namespace

OpFoldResult IsImmediateOp::fold(FoldAdaptor /*adaptor*/) {
  Operation *origin = stripCasts(getReference()).getDefiningOp();
  if (!isa_and_present<AddressOfOp, NewOp, TagOp>(origin)) return {};
  return BoolAttr::get(getContext(), isa<TagOp>(origin));
}

LogicalResult IsInstanceOp::verify() { return verifyComplete(getObjectType(), errorAt(*this)); }

OpFoldResult IsInstanceOp::fold(FoldAdaptor /*adaptor*/) {
  Operation *origin = stripCasts(getReference()).getDefiningOp();
  if (!isa_and_present<NewOp, NullOp, TagOp>(origin)) return {};
  auto allocation = dyn_cast<NewOp>(origin);
  return BoolAttr::get(getContext(),
                       allocation && allocation.getType().getReferent() == getObjectType());
}

LogicalResult WordOp::verify() {
  Type type = getType();
  if (type.isSignlessInteger(64) || isa<FunctionType>(type)) return success();
  if (addressSpaceOf(type) == 0U && !isa<HeapType>(type)) return success();
  return emitOpError() << "cannot give " << type << "; a layout's word is an i64, a !gc.ptr, an "
                       << "!llvm.ptr or a function";
}

LogicalResult PinOp::verifyRegions() {
  Type referent = getReference().getType().getReferent();
  if (holdsReferences(referent)) {
    return emitOpError() << "would expose the references in " << referent << "; pin a field or an "
                         << "element that holds none";
  }
  Type pointer = PtrType::get(referent);
  if (!llvm::equal(getBody().getArgumentTypes(), ArrayRef(pointer))) {
    return emitOpError() << "needs a region with one argument, of type " << pointer;
  }
  if (failed(verifyYields(getBody()))) return failure();
  return verifyPointerStaysInside(*this);
}

}  // namespace tenure::gc
