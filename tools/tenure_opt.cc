// mlir-opt for the gc dialect and those that mix with it.

#include <memory>
#include <string>

#include "dialect/lowering.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/ToolOutputFile.h"
#include "llvm/Support/WithColor.h"
#include "mlir/IR/DialectRegistry.h"
#include "mlir/Support/FileUtilities.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "mlir/Transforms/Passes.h"
#include "tools/input_text.h"
#include "tools/working_directory.h"

namespace {

int fail(const std::string &message) {
  llvm::WithColor::error(llvm::errs(), "tenure-opt") << message << "\n";
  return 1;
}

}  // namespace

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  tenure::enterUserWorkingDirectory();
  tenure::gc::registerPasses();  // First, so that `inline` is the bounded one.
  mlir::registerTransformsPasses();
  mlir::DialectRegistry registry;
  tenure::gc::registerDialects(registry);
  auto [inputPath, outputPath] =
      mlir::registerAndParseCLIOptions(argc, argv, "Tenure's MLIR optimizer\n", registry);
  auto config = mlir::MlirOptMainConfig::createFromCLOptions();

  std::string error;
  bool needsInput = !config.shouldShowDialects() && !config.shouldListPasses();
  std::unique_ptr<llvm::MemoryBuffer> input =
      needsInput ? mlir::openInputFile(inputPath, &error) : llvm::MemoryBuffer::getMemBuffer("");
  if (!input) return fail(error);
  llvm::Expected<llvm::StringRef> text = tenure::checkedInput(*input, tenure::Language::kMlir);
  if (!text) {
    llvm::errs() << llvm::toString(text.takeError()) << "\n";
    return 1;
  }
  if (text->size() != input->getBufferSize()) {
    input = llvm::MemoryBuffer::getMemBufferCopy(*text, input->getBufferIdentifier());
  }
  std::unique_ptr<llvm::ToolOutputFile> output = mlir::openOutputFile(outputPath, &error);
  if (!output) return fail(error);
  if (mlir::failed(mlir::MlirOptMain(output->os(), std::move(input), registry, config))) return 1;
  output->keep();
  return 0;
}
