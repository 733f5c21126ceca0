#include "tools/driver/mlir_input.h"

#include "collector/managed_names.h"
#include "dialect/lowering.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/SourceMgr.h"
#include "mlir/AsmParser/AsmParser.h"
#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/PassManager.h"
#include "tools/crash_guard.h"
#include "tools/driver/errors.h"
#include "tools/driver/line_tables.h"
#include "tools/driver/llvm_input.h"
#include "tools/driver/threads.h"
#include "tools/driver/variables.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/target/target.h"
#include "translate/export.h"

namespace tenure::driver {
namespace {

// One input in a context of its own, since records are identified by name.
class MlirUnit {
 public:
  MlirUnit(const Input &input, const Options &options)
      : input_(input),
        options_(options),
        context_(mlir::MLIRContext::Threading::DISABLED),
        handler_(sources_, &context_, stream_) {
    mlir::DialectRegistry registry;
    gc::registerDialects(registry);
    context_.appendDialectRegistry(registry);
    context_.printOpOnDiagnostic(false);
    sources_.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(*input.contents), {});
    // `check` is to see the program as it was written.
    lowering_.optimize = options.optimizationLevel > 0 && options.command != Command::kCheck;
    lowering_.remarks = !options.missedRemarks.empty() &&
                        llvm::Regex(options.missedRemarks).match("tenure-escape-analysis");
  }

  // Null after an error.
  mlir::ModuleOp lower(bool isForExport) {
    // A slot for each value would change what the optimizer does.
    bool hasVariables = isForExport && options_.debugInfo && options_.optimizationLevel == 0;
    mlir::AsmParserState text;
    parse(hasVariables ? &text : nullptr);
    if (!module_) return nullptr;
    usesGcDialect_ = context_.getLoadedDialect("gc") != nullptr;
    nameOtherTarget();
    if (hasVariables) variables_.addSlots(*module_, text);
    mlir::PassManager passes(&context_);
    gc::buildLowerToLlvmPipeline(passes, lowering_);
    if (mlir::failed(passes.run(*module_))) return nullptr;
    variables_.markSlots(*module_);
    if (isForExport) addLineTables(*module_, hasVariables);
    return *module_;
  }

  void describeVariables(llvm::Module &exported) { variables_.describe(exported, *module_); }

  bool usesGcDialect() const { return usesGcDialect_; }

  // After an error the diagnostics are the result; otherwise they are warnings, and printed.
  absl::Status finish(bool succeeded) const {
    if (!succeeded) return failure(diagnostics_);
    warnings() << diagnostics_;
    return absl::OkStatus();
  }

 private:
  void parse(mlir::AsmParserState *text) {
    DecodingScope decoding(*input_.contents);
    if (!text || mlir::isBytecode(*input_.contents)) {
      module_ = mlir::parseSourceFile<mlir::ModuleOp>(sources_, &context_);
    } else if (mlir::Block block;
               mlir::succeeded(mlir::parseAsmSourceFile(sources_, &block, &context_, text))) {
      module_ = mlir::detail::constructContainerOpForParserIfNecessary<mlir::ModuleOp>(
          &block, &context_,
          mlir::FileLineColLoc::get(&context_, input_.contents->getBufferIdentifier(), 0, 0));
    }
  }

  // The lowering needs its data layout. One that cannot be built for is reported later.
  void nameOtherTarget() {
    using mlir::LLVM::LLVMDialect;
    mlir::ModuleOp module = *module_;
    auto stated = module->getAttrOfType<mlir::StringAttr>(LLVMDialect::getTargetTripleAttrName());
    if (!stated && options_.target.empty()) return;
    auto target = chooseTarget(input_.path, stated ? stated.getValue() : "", options_);
    if (target.ok() && findPlatform((*target)->getTargetTriple()) == &hostPlatform()) return;
    auto set = [&](llvm::StringRef name, llvm::StringRef value) {
      if (!module->hasAttr(name)) module->setAttr(name, mlir::StringAttr::get(&context_, value));
    };
    set(LLVMDialect::getTargetTripleAttrName(), options_.target);
    if (!target.ok() || module.getDataLayoutSpec()) return;
    set(LLVMDialect::getDataLayoutAttrName(),
        (*target)->createDataLayout().getStringRepresentation());
  }

  const Input &input_;
  const Options &options_;
  mlir::MLIRContext context_;
  llvm::SourceMgr sources_;
  std::string diagnostics_;
  llvm::raw_string_ostream stream_{diagnostics_};
  mlir::SourceMgrDiagnosticHandler handler_;
  mlir::OwningOpRef<mlir::ModuleOp> module_;
  gc::LoweringOptions lowering_;
  Variables variables_;
  bool usesGcDialect_ = false;
};

}  // namespace

absl::StatusOr<std::unique_ptr<llvm::Module>> translateMlir(const Input &input,
                                                            const Options &options,
                                                            llvm::LLVMContext &context) {
  MlirUnit unit(input, options);
  mlir::ModuleOp lowered = unit.lower(true);
  std::unique_ptr<llvm::Module> module = lowered ? exportToLlvm(lowered, context) : nullptr;
  if (absl::Status status = unit.finish(module != nullptr); !status.ok()) return status;
  unit.describeVariables(*module);
  // Then a function that forgot its collector is an error, even if all of them did.
  if (unit.usesGcDialect() && !collectorOf(*module)) {
    setCollectorFlag(*module, kDefaultCollector);
  }
  return module;
}

absl::StatusOr<std::string> printLoweredMlir(const Input &input, const Options &options) {
  MlirUnit unit(input, options);
  mlir::ModuleOp lowered = unit.lower(false);
  if (absl::Status status = unit.finish(lowered != nullptr); !status.ok()) return status;
  std::string text;
  llvm::raw_string_ostream(text) << lowered << "\n";
  return text;
}

}  // namespace tenure::driver
