// Takes the place of upstream's deallocation pipeline. Every type changes, so no operation needs a
// cast, and the lowering sees to stack slots and to functions that are defined elsewhere.

#include "collector/managed_names.h"
#include "dialect/buffers/passes.h"
#include "dialect/dialect.h"
#include "dialect/upstream/attribute_names.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/AttrTypeSubElements.h"

using namespace mlir;

namespace tenure::gc {
namespace {

class ManageBuffers : public PassWrapper<ManageBuffers, OperationPass<ModuleOp>> {
 public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ManageBuffers)

  StringRef getArgument() const override { return "gc-manage-buffers"; }

  StringRef getDescription() const override {
    return "Put the buffers of the default memory space on the managed heap";
  }

  void runOnOperation() override {
    ModuleOp module = getOperation();
    if (failed(check(module))) return signalPassFailure();
    Attribute space = Builder(module).getI64IntegerAttr(kReferenceAddressSpace);
    AttrTypeReplacer replacer;
    replacer.addReplacement([&](BaseMemRefType type) -> Type {
      if (type.getMemorySpace()) return type;
      if (auto ranked = dyn_cast<MemRefType>(type))
        return MemRefType::Builder(ranked).setMemorySpace(space);
      return UnrankedMemRefType::get(type.getElementType(), space);
    });
    replacer.recursivelyReplaceElementsIn(module, /*replaceAttrs=*/true, /*replaceLocs=*/false,
                                          /*replaceTypes=*/true);
    module.walk([](memref::DeallocOp op) {
      if (isManagedMemRef(op.getMemref().getType())) op.erase();
    });
    Attribute collector = collectorOf(module);
    if (!collector) collector = StringAttr::get(&getContext(), kDefaultCollector);
    for (auto function : module.getOps<func::FuncOp>()) {
      if (!function.isExternal() && !collectorNameOf(function))
        function->setAttr(kCollectorAttribute, collector);
    }
  }

 private:
  static LogicalResult check(ModuleOp module) {
    for (auto function : module.getOps<func::FuncOp>()) {
      FunctionType type = function.getFunctionType();
      if (function.isExternal() || !function->hasAttr("llvm.emit_c_interface") ||
          llvm::none_of(llvm::concat<const Type>(type.getInputs(), type.getResults()),
                        llvm::IsaPred<BaseMemRefType>)) {
        continue;
      }
      return emitError(function.getLoc(),
                       "C code cannot hold this function's buffers once they are managed; "
                       "bufferize the module yourself, and free them with upstream's passes");
    }
    // A record's name fixes its body, in other files too.
    WalkResult result = module.walk([](FieldOp field) {
      return referentOf(field.getType()).walk([&](MemRefType type) -> WalkResult {
        if (type.getMemorySpace()) return WalkResult::advance();
        return emitError(field.getLoc(),
                         "this module's buffers become managed; declare the field's memref in "
                         "memory space 1");
      });
    });
    return failure(result.wasInterrupted());
  }
};

}  // namespace

std::unique_ptr<Pass> createManageBuffersPass() { return std::make_unique<ManageBuffers>(); }

}  // namespace tenure::gc
