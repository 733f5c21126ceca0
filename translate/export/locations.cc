#include "translate/export/locations.h"

#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"
#include "translate/residue.h"

namespace tenure::exporting {
namespace {

using namespace llvm;

// Null if the verifier would not take `location` in `function`.
DILocation *ifValidIn(const Function &function, DILocation *location) {
  const DISubprogram *own = function.getSubprogram();
  return location && (!own || location->getInlinedAtScope()->getSubprogram() == own) ? location
                                                                                     : nullptr;
}

mlir::LogicalResult refuseLocation(mlir::Operation *op, StringRef wanted) {
  return op->emitError() << "cannot export the location of '" << op->getName()
                         << "'; its index must be that of a " << wanted << " in '"
                         << residue::kNodes << "'";
}

}  // namespace

DILocation *LocationWriter::inlinedAt(DILocation *location, DILocation *call) {
  if (!call) return location;
  DILocation *outer = call;
  SmallVector<DILocation *> frames;
  for (DILocation *frame = location; frame; frame = frame->getInlinedAt()) {
    if (DILocation *known = inlined_.lookup({frame, call})) {
      outer = known;
      break;
    }
    frames.push_back(frame);
  }
  for (DILocation *frame : reverse(frames)) {
    TempDILocation copy = DILocation::getTemporary(
        frame->getContext(), frame->getLine(), frame->getColumn(), frame->getScope(), outer,
        frame->isImplicitCode(), frame->getAtomGroup(), frame->getAtomRank());
    outer = frame->isDistinct() ? MDNode::replaceWithDistinct(std::move(copy))
                                : MDNode::replaceWithUniqued(std::move(copy));
    inlined_[{frame, call}] = outer;
  }
  return outer;
}

LocationWriter::Place LocationWriter::placeOf(mlir::Location loc) {
  if (auto known = places_.find(loc); known != places_.end()) return known->second;
  Place place = computePlace(loc);
  return places_[loc] = place;
}

LocationWriter::Place LocationWriter::computePlace(mlir::Location loc) {
  if (auto named = dyn_cast<mlir::NameLoc>(loc)) return placeOf(named.getChildLoc());
  if (auto site = dyn_cast<mlir::CallSiteLoc>(loc)) {
    Place callee = placeOf(site.getCallee()), caller = placeOf(site.getCaller());
    if (callee.isMalformed) return callee;
    if (!caller.location) return caller;
    return {inlinedAt(callee.location, caller.location), inlinedAt(callee.call, caller.location)};
  }
  auto fused = dyn_cast<mlir::FusedLoc>(loc);
  if (!fused) return {};
  if (table_.isIndex(fused.getMetadata())) {
    MDNode *node = table_.at(fused.getMetadata());
    // A pass may give a new operation the location of its function.
    return {.location = dyn_cast_if_present<DILocation>(node),
            .isMalformed = !isa_and_present<DILocation, DISubprogram>(node)};
  }
  for (mlir::Location part : fused.getLocations()) {
    if (Place place = placeOf(part); place.location || place.isMalformed) return place;
  }
  return {};
}

mlir::LogicalResult LocationWriter::write(mlir::Operation *op, Function &function) {
  auto fused = dyn_cast<mlir::FusedLoc>(op->getLoc());
  if (!fused || !table_.isIndex(fused.getMetadata())) return mlir::success();
  auto *subprogram = dyn_cast_if_present<DISubprogram>(table_.at(fused.getMetadata()));
  if (!subprogram) return refuseLocation(op, "DISubprogram");
  // A pass may have removed the body, or copied the function.
  if (function.isDeclaration()
          ? !subprogram->isDistinct()
          : subprogram->isDistinct() && definitions_.try_emplace(subprogram, &function).second) {
    function.setSubprogram(subprogram);
  }
  return mlir::success();
}

// Each inlined copy of a loop or an assignment is another, and a loop's node has locations too.
void LocationWriter::separateCopies(Instruction &instruction, DILocation *call) {
  Function *function = instruction.getFunction();
  if (MDNode *assignment = instruction.getMetadata(LLVMContext::MD_DIAssignID)) {
    MDNode *&copy = copies_[{assignment, function, call}];
    if (!copy) copy = DIAssignID::getDistinct(instruction.getContext());
    instruction.setMetadata(LLVMContext::MD_DIAssignID, copy);
  }
  MDNode *loop = instruction.getMetadata(LLVMContext::MD_loop);
  auto mustChange = [&](Metadata *part) {
    auto *location = dyn_cast_if_present<DILocation>(part);
    return location && (call || !ifValidIn(*function, location));
  };
  if (!loop || none_of(loop->operands(), mustChange) || loop->getOperand(0) != loop) return;
  MDNode *&copy = copies_[{loop, function, call}];
  if (!copy) {
    updateLoopMetadataDebugLocations(instruction, [&](Metadata *part) -> Metadata * {
      auto *location = dyn_cast<DILocation>(part);
      return location ? ifValidIn(*function, inlinedAt(location, call)) : part;
    });
    copy = instruction.getMetadata(LLVMContext::MD_loop);
  }
  instruction.setMetadata(LLVMContext::MD_loop, copy);
}

mlir::LogicalResult LocationWriter::write(mlir::Operation *op, Instruction &instruction) {
  auto locate = [&](Instruction &target, mlir::Location loc) {
    Place place = placeOf(loc);
    if (DILocation *valid = ifValidIn(*target.getFunction(), place.location)) {
      target.setDebugLoc(valid);
    }
    separateCopies(target, place.call);
    return !place.isMalformed;
  };
  bool isWellFormed = locate(instruction, op->getLoc());
  // A phi has no operation, so the end of its block leads to it.
  if (instruction.isTerminator()) {
    for (auto [phi, argument] :
         zip(instruction.getParent()->phis(), op->getBlock()->getArguments())) {
      isWellFormed &= locate(phi, argument.getLoc());
    }
  }
  return isWellFormed ? mlir::success() : refuseLocation(op, "DILocation");
}

void LocationWriter::finish() {
  for (auto [subprogram, function] : definitions_) {
    for (Instruction &instruction : instructions(*function)) {
      auto *call = dyn_cast<CallBase>(&instruction);
      const Function *callee = call ? call->getCalledFunction() : nullptr;
      if (callee && !call->getDebugLoc() && callee->getSubprogram() && !callee->isDeclaration() &&
          !callee->isInterposable()) {
        call->setDebugLoc(DILocation::get(call->getContext(), 0, 0, subprogram));
      }
    }
  }
}

}  // namespace tenure::exporting
