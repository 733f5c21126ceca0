// Upstream's exporter does the translation. This adds the residue and the `gc` names, takes away
// what upstream made up, and checks that the result is valid.

#include "translate/export.h"

#include "dialect/upstream/attribute_names.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Export.h"
#include "mlir/Target/LLVMIR/LLVMTranslationInterface.h"
#include "translate/debug_record.h"
#include "translate/export/debug_records.h"
#include "translate/export/locations.h"
#include "translate/export/long_arrays.h"
#include "translate/export/ranges.h"
#include "translate/export/residue_writer.h"
#include "translate/export/tidy.h"
#include "translate/fragile_constants.h"
#include "translate/llvm_io.h"
#include "translate/residue.h"

using namespace mlir;

namespace tenure {
namespace {

// Copies a site's number from its operation to its instruction, unless that was folded away.
class SiteExport : public LLVMTranslationDialectInterface {
 public:
  using LLVMTranslationDialectInterface::LLVMTranslationDialectInterface;

  LogicalResult convertOperation(Operation *op, llvm::IRBuilderBase &,
                                 LLVM::ModuleTranslation &translation) const override {
    return success(succeeded(exporting::LongArrays::convert(op, translation)) ||
                   succeeded(exporting::Ranges::convert(op, translation)));
  }

  LogicalResult amendOperation(Operation *, ArrayRef<llvm::Instruction *> instructions,
                               NamedAttribute attribute, LLVM::ModuleTranslation &) const override {
    auto number = dyn_cast<IntegerAttr>(attribute.getValue());
    if (attribute.getName() != residue::kSite || !number || instructions.empty()) return success();
    llvm::LLVMContext &context = instructions.back()->getContext();
    instructions.back()->setMetadata(
        residue::kSite,
        llvm::MDNode::get(context, llvm::ConstantAsMetadata::get(
                                       llvm::ConstantInt::get(context, number.getValue()))));
    return success();
  }
};

void loadDialects(MLIRContext &context) {
  DialectRegistry registry;
  registerBuiltinDialectTranslation(registry);
  registerLLVMDialectTranslation(registry);
  registry.addExtension(
      +[](MLIRContext *, residue::SiteDialect *dialect) { dialect->addInterfaces<SiteExport>(); });
  context.appendDialectRegistry(registry);
  context.loadDialect<residue::SiteDialect>();
}

LogicalResult checkVersion(ModuleOp module) {
  Attribute stated = module->getAttr(residue::kVersion);
  auto version = dyn_cast_if_present<IntegerAttr>(stated);
  if (!stated || (version && version.getValue().ule(residue::kCurrentVersion))) return success();
  return emitError(exporting::placeOfErrors(module))
         << "this module has '" << residue::kVersion << "' " << stated << ", but this Tenure reads "
         << "up to " << residue::kCurrentVersion << "; upgrade Tenure";
}

// What puts the residue on an exported module.
struct Writers {
  Writers(llvm::Module &module, const exporting::NodeTable &table)
      : residue(module, table), locations(table), records(table) {}

  exporting::ResidueWriter residue;
  exporting::LocationWriter locations;
  exporting::RecordWriter records;
};

// Whether the table may hold a location for it, or for the arguments of its block.
bool mayBeLocated(Operation *op) {
  return !isa<FileLineColLoc, UnknownLoc>(op->getLoc()) || op->hasTrait<OpTrait::IsTerminator>();
}

// The operations in functions that have residue. Each has its number while upstream runs.
class Sites {
 public:
  explicit Sites(ModuleOp module) : name_(StringAttr::get(module.getContext(), residue::kSite)) {
    bool hasTable = module->hasAttr(residue::kNodes);
    for (auto function : module.getOps<LLVM::LLVMFuncOp>()) {
      function.getBody().walk([&](Operation *op) {
        if ((hasTable && mayBeLocated(op)) || exporting::hasResidue(op)) ops_.push_back(op);
      });
    }
  }

  std::unique_ptr<llvm::Module> translate(ModuleOp module, llvm::LLVMContext &context) {
    Builder builder(module);
    for (auto [number, op] : llvm::enumerate(ops_)) {
      op->setDiscardableAttr(name_, builder.getI64IntegerAttr(static_cast<int64_t>(number)));
    }
    exporting::Ranges ranges(module);
    exporting::LongArrays arrays(module);
    auto file = module.getLoc()->findInstanceOf<FileLineColLoc>();
    std::unique_ptr<llvm::Module> exported = translateModuleToLLVMIR(
        module, context, file ? file.getFilename().getValue() : "module", true);
    for (Operation *op : ops_) op->removeDiscardableAttr(name_);
    return exported;
  }

  LogicalResult write(llvm::Module &exported, Writers &writers) const {
    if (ops_.empty()) return success();
    unsigned kind = exported.getMDKindID(residue::kSite);
    for (llvm::Function &function : exported) {
      for (llvm::Instruction &instruction : llvm::instructions(function)) {
        llvm::MDNode *node = instruction.getMetadata(kind);
        if (!node) continue;
        instruction.setMetadata(kind, nullptr);
        auto *number = llvm::mdconst::extract<llvm::ConstantInt>(node->getOperand(0));
        Operation *op = ops_[number->getZExtValue()];
        if (failed(op->getDiscardableAttr(record::kAttribute)
                       ? writers.records.add(op, instruction)
                       : writers.residue.write(op, instruction)) ||
            failed(writers.locations.write(op, instruction))) {
          return failure();
        }
      }
    }
    return success();
  }

 private:
  StringAttr name_;
  std::vector<Operation *> ops_;
};

LogicalResult writeSymbols(ModuleOp module, llvm::Module &exported, Writers &writers) {
  for (auto op : module.getOps<SymbolOpInterface>()) {
    llvm::GlobalValue *symbol = exported.getNamedValue(op.getName());
    if (!symbol || isa<LLVM::ComdatOp>(op)) continue;
    if (failed(writers.residue.write(op, *symbol))) return failure();
    auto *function = dyn_cast<llvm::Function>(symbol);
    if (!function) continue;
    if (failed(writers.locations.write(op, *function))) return failure();
    Attribute name = gc::collectorNameOf(op);
    if (name && !isa<StringAttr>(name)) {
      return op.emitError() << "a collector's name must be a string, but is " << name;
    }
    function->clearGC();
    if (name) function->setGC(cast<StringAttr>(name).str());
  }
  return success();
}

}  // namespace

std::unique_ptr<llvm::Module> exportToLlvm(ModuleOp module, llvm::LLVMContext &context) {
  loadDialects(*module.getContext());
  if (failed(checkVersion(module))) return nullptr;
  expandNegativeZeros(module);
  exporting::RecordsAsCalls records(module);
  Sites sites(module);
  std::unique_ptr<llvm::Module> exported = sites.translate(module, context);
  if (!exported) return nullptr;

  exporting::NodeTable table;
  Writers writers(*exported, table);
  if (failed(table.read(module, *exported)) || failed(writers.residue.write(module)) ||
      failed(writeSymbols(module, *exported, writers)) || failed(sites.write(*exported, writers))) {
    return nullptr;
  }
  writers.residue.finish();
  writers.records.finish();
  writers.locations.finish();
  exporting::tidy(module, *exported);

  // Upstream's own check would print past the diagnostic handler.
  if (llvm::Error error = verifyLlvm(*exported)) {
    emitError(exporting::placeOfErrors(module))
        << "the export is " << llvm::toString(std::move(error));
    return nullptr;
  }
  return exported;
}

}  // namespace tenure
