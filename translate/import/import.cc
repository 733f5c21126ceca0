// Upstream's importer does the translation. Beforehand, whatever it would lose is taken out of the
// module; afterwards, that is put on the operations as their residue.

#include "translate/import.h"

#include "bazel/llvm/versions.h"
#include "llvm/IR/Constants.h"
#include "mlir/Dialect/DLTI/DLTI.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMIRToLLVMTranslation.h"
#include "mlir/Target/LLVMIR/Import.h"
#include "mlir/Target/LLVMIR/LLVMImportInterface.h"
#include "translate/fragile_constants.h"
#include "translate/import/checks.h"
#include "translate/import/preparation.h"
#include "translate/residue.h"

using namespace mlir;

namespace tenure {
namespace {

// Copies a site's number from its instruction to its operation.
class SiteImport : public LLVMImportDialectInterface {
 public:
  using LLVMImportDialectInterface::LLVMImportDialectInterface;

  MetadataKinds getSupportedMetadata(llvm::LLVMContext &context) const override {
    static thread_local unsigned kind;
    kind = context.getMDKindID(residue::kSite);
    return MetadataKinds(ArrayRef(kind));
  }

  LogicalResult setMetadataAttrs(OpBuilder &builder, unsigned /*kind*/, llvm::MDNode *node,
                                 Operation *op, LLVM::ModuleImport &) const override {
    auto *number = node->getNumOperands() == 1
                       ? llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(node->getOperand(0))
                       : nullptr;
    if (!number) return failure();
    op->setDiscardableAttr(residue::kSite, builder.getI64IntegerAttr(number->getSExtValue()));
    return success();
  }
};

void loadDialects(MLIRContext &context) {
  DialectRegistry registry;
  registerLLVMDialectImport(registry);
  registry.addExtension(
      +[](MLIRContext *, residue::SiteDialect *dialect) { dialect->addInterfaces<SiteImport>(); });
  context.appendDialectRegistry(registry);
  context.loadDialect<DLTIDialect, LLVM::LLVMDialect, residue::SiteDialect>();
}

// The LLVM dialect is stricter than LLVM in places.
void verifyImported(ModuleOp module, importing::Report &report) {
  {
    ScopedDiagnosticHandler silence(module.getContext(), [](Diagnostic &) {});
    if (succeeded(verify(module))) return;
  }
  SymbolTableCollection symbols;
  for (auto symbol : module.getOps<SymbolOpInterface>()) {
    report.enter(symbol.getName(), isa<LLVM::LLVMFuncOp>(symbol));
    report.around([&] {
      if (failed(verify(symbol))) return;
      symbol->walk([&](SymbolUserOpInterface user) { (void)user.verifySymbolUses(symbols); });
    });
  }
  report.enter("", false);
  if (!report.failed()) report.around([&] { (void)verify(module); });
}

}  // namespace

OwningOpRef<ModuleOp> importFromLlvm(std::unique_ptr<llvm::Module> module, MLIRContext &context,
                                     StringRef source) {
  loadDialects(context);
  importing::Report report(context, module->getModuleIdentifier(), source);
  importing::checkModule(*module, report);
  if (report.failed()) return nullptr;
  importing::Removed removed = importing::prepareModule(*module, context, report);
  if (report.failed()) return nullptr;

  OwningOpRef<ModuleOp> imported;
  report.enter("", false);
  report.around([&] {
    // The expensive warnings take quadratic time, and the checks above stand in for them.
    imported = translateLLVMIRToModule(std::move(module), &context, /*emitExpensiveWarnings=*/false,
                                       /*dropDICompositeTypeElements=*/false,
                                       /*loadAllDialects=*/false);
  });
  if (!imported && !report.failed()) report.refuse("MLIR's importer failed, and gave no reason");
  if (report.failed()) return nullptr;
  importing::restore(removed, *imported);
  expandWideFloats(*imported);
  verifyImported(*imported, report);
  return report.failed() ? nullptr : std::move(imported);
}

void printImported(ModuleOp module, raw_ostream &out) {
  OpPrintingFlags flags;
  WalkResult search = module.walk([](Operation *op) {
    return isa<FusedLoc>(op->getLoc()) ? WalkResult::interrupt() : WalkResult::advance();
  });
  if (search.wasInterrupted()) flags.enableDebugInfo();
  module.print(out, flags.assumeVerified());
}

}  // namespace tenure
