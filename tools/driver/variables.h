// Debug information for the named values of an MLIR program.

#ifndef TENURE_TOOLS_DRIVER_VARIABLES_H_
#define TENURE_TOOLS_DRIVER_VARIABLES_H_

#include <deque>
#include <memory>

#include "llvm/IR/Module.h"
#include "mlir/AsmParser/AsmParserState.h"
#include "mlir/IR/BuiltinOps.h"

namespace tenure::driver {

// Each variable is a stack slot, so the collector keeps it right. Call these in order.
class Variables {
 public:
  // Stores each named value in its variable's slot. `text` has the names in the source, if any.
  void addSlots(mlir::ModuleOp module, const mlir::AsmParserState &text);

  // Once the module is in the LLVM dialect, marks the slots with calls that the export keeps.
  void markSlots(mlir::ModuleOp lowered);

  // Replaces the marks by DWARF's declarations. `lowered` is what has been exported.
  void describe(llvm::Module &exported, mlir::ModuleOp lowered);

  struct Variable {
    llvm::StringRef name;
    mlir::Type type;
    unsigned parameter;  // From 1. Zero for a local.
    unsigned index;
  };

 private:
  std::deque<Variable> variables_;
};

}  // namespace tenure::driver

#endif  // TENURE_TOOLS_DRIVER_VARIABLES_H_
