// Optimizes LLVM IR with an MLIR pass, and prints it. Its `gc` names may be any collector's.
//
// Usage: optimize FILE

#include <memory>

#include "llvm/Support/MemoryBuffer.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/Passes.h"
#include "translate/export.h"
#include "translate/import.h"
#include "translate/llvm_io.h"

int main(int argc, char **argv) {
  llvm::ExitOnError orExit;
  auto file =
      orExit(llvm::errorOrToExpected(llvm::MemoryBuffer::getFileOrSTDIN(argc > 1 ? argv[1] : "-")));

  llvm::LLVMContext inputContext, outputContext;
  std::unique_ptr<llvm::Module> input = orExit(tenure::readLlvm(*file, inputContext));

  mlir::MLIRContext context;
  auto module = tenure::importFromLlvm(std::move(input), context);
  if (!module) return 1;

  mlir::PassManager passes(&context);
  passes.addPass(mlir::createCSEPass());
  if (mlir::failed(passes.run(*module))) return 1;

  std::unique_ptr<llvm::Module> output = tenure::exportToLlvm(*module, outputContext);
  if (!output) return 1;
  tenure::printLlvm(*output, llvm::outs());
  return 0;
}
