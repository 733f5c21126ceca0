// One module of a program, on its way from the gc dialect to LLVM IR.

#ifndef SPRIG_MODULE_H_
#define SPRIG_MODULE_H_

#include "dialect/lowering.h"
#include "sprig/values.h"
#include "translate/export.h"

namespace sprig {

struct Module {
  explicit Module(mlir::Location place) : op(mlir::ModuleOp::create(place)), builder(*op) {}

  // Null after an error, which goes to the MLIR context.
  std::unique_ptr<llvm::Module> translate(llvm::LLVMContext &context) {
    if (failed(tenure::gc::lowerToLlvm(*op, {.optimize = true}))) return nullptr;
    return tenure::exportToLlvm(*op, context);
  }

  mlir::OwningOpRef<mlir::ModuleOp> op;
  ValueBuilder builder;
};

}  // namespace sprig

#endif  // SPRIG_MODULE_H_
