// Exports through MLIR's own translation, then makes sure of what managed IR depends on: that every
// function keeps its collector, and that the result is valid.

#include "translate/export.h"

#include <string>

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Verifier.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Export.h"

using namespace mlir;

namespace tenure {
namespace {

LogicalResult exportCollector(LLVM::LLVMFuncOp function, llvm::Module &exported) {
  std::optional<StringRef> name = function.getGarbageCollector();
  if (!name) return success();
  // LLVM prints the name without escaping it.
  auto isPlain = [](char letter) {
    return llvm::isPrint(letter) && letter != '"' && letter != '\\';
  };
  if (name->empty() || !llvm::all_of(*name, isPlain)) {
    return function.emitError() << function.getGarbageCollectorAttr()
                                << " is not a collector's name; use printable ASCII, with no quote "
                                << "or backslash";
  }
  if (llvm::Function *target = exported.getFunction(function.getName())) target->setGC(name->str());
  return success();
}

}  // namespace

void registerExportDialects(DialectRegistry &registry) {
  registerBuiltinDialectTranslation(registry);
  registerLLVMDialectTranslation(registry);
}

std::unique_ptr<llvm::Module> exportToLlvm(ModuleOp module, llvm::LLVMContext &context) {
  auto file = module.getLoc()->findInstanceOf<FileLineColLoc>();
  StringRef name = file ? file.getFilename().getValue() : "module";
  std::unique_ptr<llvm::Module> exported =
      translateModuleToLLVMIR(module, context, name, /*disableVerification=*/true);
  if (!exported) return nullptr;
  for (auto function : module.getOps<LLVM::LLVMFuncOp>()) {
    if (failed(exportCollector(function, *exported))) return nullptr;
  }

  // MLIR's own check would print past the diagnostic handler.
  std::string problems;
  llvm::raw_string_ostream out(problems);
  if (!llvm::verifyModule(*exported, &out)) return exported;
  emitError(module.getLoc()) << "the exported LLVM IR is invalid: " << StringRef(problems).rtrim();
  return nullptr;
}

}  // namespace tenure
