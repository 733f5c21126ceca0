// mlir-translate for the gc dialect and those that mix with it, and for LLVM IR with a collector.

#include <memory>

#include "dialect/lowering.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/SourceMgr.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Tools/mlir-translate/MlirTranslateMain.h"
#include "mlir/Tools/mlir-translate/Translation.h"
#include "tools/crash_guard.h"
#include "tools/input_text.h"
#include "tools/working_directory.h"
#include "translate/export.h"
#include "translate/import.h"
#include "translate/llvm_io.h"
#include "translate/round_trip.h"

namespace tenure {
namespace {

using llvm::MemoryBufferRef;
using llvm::raw_ostream;
using mlir::LogicalResult;
using mlir::MLIRContext;

llvm::cl::opt<bool> emitBitcode("emit-bitcode",
                                llvm::cl::desc("With --mlir-to-llvmir, write bitcode"));

LogicalResult report(llvm::Error error) {
  llvm::errs() << llvm::toString(std::move(error)) << "\n";
  return mlir::failure();
}

llvm::Expected<std::unique_ptr<llvm::Module>> decodeLlvm(MemoryBufferRef input,
                                                         llvm::LLVMContext &context) {
  DecodingScope decoding(input);
  return readLlvm(input, context);
}

mlir::OwningOpRef<mlir::ModuleOp> decodeMlir(MemoryBufferRef input, MLIRContext &context) {
  DecodingScope decoding(input);
  return mlir::parseSourceString<mlir::ModuleOp>(input.getBuffer(), &context,
                                                 input.getBufferIdentifier());
}

LogicalResult importLlvm(MemoryBufferRef input, raw_ostream &out, MLIRContext &context) {
  llvm::LLVMContext llvmContext;
  llvm::Expected<std::unique_ptr<llvm::Module>> module = decodeLlvm(input, llvmContext);
  if (!module) return report(module.takeError());
  auto imported = importFromLlvm(std::move(*module), context, input.getBuffer());
  if (!imported) return mlir::failure();
  printImported(*imported, out);
  return mlir::success();
}

LogicalResult exportMlir(MemoryBufferRef input, raw_ostream &out, MLIRContext &context) {
  auto module = decodeMlir(input, context);
  if (!module || mlir::failed(gc::lowerToLlvm(*module))) return mlir::failure();
  llvm::LLVMContext llvmContext;
  std::unique_ptr<llvm::Module> exported = exportToLlvm(*module, llvmContext);
  if (!exported) return mlir::failure();
  if (emitBitcode) {
    llvm::WriteBitcodeToFile(*exported, out);
  } else {
    printLlvm(*exported, out);
  }
  return mlir::success();
}

LogicalResult verifyRoundTrip(MemoryBufferRef input, raw_ostream &out, MLIRContext &context) {
  llvm::LLVMContext llvmContext;
  if (llvm::Error error = decodeLlvm(input, llvmContext).takeError())
    return report(std::move(error));
  std::optional<std::vector<Difference>> differences = roundTripDifferences(input, context);
  if (!differences) return mlir::failure();
  for (const Difference &difference : *differences) out << difference;
  return mlir::success(differences->empty());
}

// What every translation starts with.
mlir::TranslateFunction reading(Language language,
                                LogicalResult (*translate)(MemoryBufferRef, raw_ostream &,
                                                           MLIRContext &)) {
  return
      [=](const std::shared_ptr<llvm::SourceMgr> &sources, raw_ostream &out, MLIRContext *context) {
        const llvm::MemoryBuffer &file = *sources->getMemoryBuffer(sources->getMainFileID());
        CrashGuard guard(file.getBufferIdentifier().str());
        llvm::Expected<llvm::StringRef> text = checkedInput(file, language);
        if (!text) return report(text.takeError());
        mlir::DialectRegistry registry;
        gc::registerDialects(registry);
        context->appendDialectRegistry(registry);
        context->printOpOnDiagnostic(false);
        return translate({*text, file.getBufferIdentifier()}, out, *context);
      };
}

}  // namespace
}  // namespace tenure

int main(int argc, char **argv) {
  using namespace tenure;
  enterUserWorkingDirectory();
  mlir::TranslateRegistration fromLlvm("import-llvm", "Import LLVM IR or bitcode as MLIR",
                                       reading(Language::kLlvm, importLlvm));
  mlir::TranslateRegistration toLlvm("mlir-to-llvmir", "Lower MLIR, and export it as LLVM IR",
                                     reading(Language::kMlir, exportMlir));
  mlir::TranslateRegistration check("verify-round-trip",
                                    "Print what LLVM IR loses on its way to MLIR and back",
                                    reading(Language::kLlvm, verifyRoundTrip));
  return mlir::failed(mlir::mlirTranslateMain(argc, argv, "Tenure's MLIR translator")) ? 1 : 0;
}
