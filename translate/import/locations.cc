#include "translate/import/locations.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"

namespace tenure::importing {
namespace {

using namespace llvm;

// MLIR recurses through call sites. The table has the outer frames too.
constexpr int kMaxFrames = 32;

mlir::Location framesOf(const DILocation &location, mlir::MLIRContext *context, int framesLeft) {
  mlir::Location own = mlir::FileLineColLoc::get(context, location.getFilename(),
                                                 location.getLine(), location.getColumn());
  if (!location.getInlinedAt() || framesLeft == 1) return own;
  return mlir::CallSiteLoc::get(own, framesOf(*location.getInlinedAt(), context, framesLeft - 1));
}

}  // namespace

void Locations::take(Module &module, mlir::Builder builder, NodeTable &table) {
  LLVMContext &context = module.getContext();
  auto *scope =
      DISubprogram::get(context, static_cast<DIScope *>(nullptr), "", "", nullptr, 0, nullptr, 0,
                        nullptr, 0, 0, DINode::FlagZero, DISubprogram::SPFlagZero, nullptr);
  DenseMap<const DILocation *, DILocation *> numbered;
  for (Function &function : module) {
    if (const DISubprogram *subprogram = function.getSubprogram()) {
      mlir::Location position = mlir::FileLineColLoc::get(
          builder.getContext(), subprogram->getFilename(), subprogram->getLine(), 1);
      ofFunctions_[builder.getStringAttr(function.getName())] =
          builder.getFusedLoc({position}, table.indexOf(subprogram));
      function.setSubprogram(nullptr);
    }
    for (Instruction &instruction : instructions(function)) {
      const DILocation *location = instruction.getDebugLoc();
      if (!location) continue;
      DILocation *&number = numbered[location];
      if (!number) {
        byLine_.push_back(builder.getFusedLoc(
            {framesOf(*location, builder.getContext(), kMaxFrames)}, table.indexOf(location)));
        number = DILocation::get(context, byLine_.size(), 0, scope);
      }
      instruction.setDebugLoc(number);
    }
  }
}

mlir::Location Locations::restored(mlir::Location numbered) const {
  auto fused = dyn_cast<mlir::FusedLoc>(numbered);
  if (!fused) return numbered;
  return byLine_[cast<mlir::FileLineColLoc>(fused.getLocations().front()).getLine() - 1];
}

void Locations::restore(mlir::SymbolOpInterface symbol) const {
  symbol->walk([&](mlir::Block *block) {
    for (mlir::BlockArgument argument : block->getArguments()) {
      argument.setLoc(restored(argument.getLoc()));
    }
    for (mlir::Operation &op : *block) op.setLoc(restored(op.getLoc()));
  });
  if (mlir::LocationAttr own = ofFunctions_.lookup(symbol.getNameAttr())) symbol->setLoc(own);
}

}  // namespace tenure::importing
