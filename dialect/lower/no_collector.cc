// Without Tenure, objects have no header and nothing scans memory for roots. A reference is then
// only a value, which the strategy that its function names may look after.

#include "dialect/lower/no_collector.h"

#include "collector/managed_names.h"
#include "dialect/dialect.h"
#include "dialect/upstream/attribute_names.h"
#include "llvm/ADT/TypeSwitch.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;

namespace tenure::gc {
namespace {

constexpr llvm::StringLiteral kUnseenRoots =
    "nothing would scan the references in it; use !gc.heap or !gc.ptr for them";
constexpr llvm::StringLiteral kNoLength =
    "only Tenure's objects record their length; keep it in a field, or in a box of raw elements";
constexpr llvm::StringLiteral kHiddenReferences =
    "a record, array, box or variant value would hide its references; handle each one by itself";

bool handles(Operation *op, bool (*isWanted)(Type)) {
  return isa_and_present<GcDialect>(op->getDialect()) &&
         (llvm::any_of(op->getOperandTypes(), isWanted) ||
          llvm::any_of(op->getResultTypes(), isWanted));
}

// LLVM's statepoints do not see the references in such a value.
bool isManagedAggregate(Type type) {
  return isa<ArrayType, BoxType, RecordType, VariantType>(type) && holdsReferences(type);
}

// Empty if the operation needs nothing of Tenure.
StringRef remedyFor(Operation *op) {
  if (isMarked(op, {kNativeAttribute}))
    return "nothing would pin its arguments; remove \"tenure-native\"";
  if (llvm::any_of(op->getResultTypes(), concernsCollector))
    return "keep only plain data in a memref, outside memory space 1";
  auto when = [](auto condition, StringRef remedy) { return condition ? remedy : StringRef(); };
  return llvm::TypeSwitch<Operation *, StringRef>(op)
      .Case([](NewOp) { return "use gc.allocmem and gc.freemem, or gc.alloca"; })
      .Case([](StaticOp) { return "use gc.global"; })
      .Case<LayoutOp, WordOp, IsInstanceOp>(
          [](auto) { return "keep the type's code in a field of the record"; })
      .Case<TagOp, UntagOp, IsImmediateOp>(
          [](auto) { return "use a record with a field for the integer"; })
      .Case<SafepointOp, KeepAliveOp>([](auto) { return "remove it"; })
      .Case<FinishOp, ProduceOp, ResumeOp>([](auto) { return "use LLVM's own coroutines"; })
      .Case<ThrowOp, TryOp>([](auto) { return "use llvm.invoke and a personality of your own"; })
      .Case([](PinOp) { return "keep the data in a block, which never moves"; })
      .Case([&](LengthOp length) {
        return when(tailOf(referentOf(length.getBase().getType())), kNoLength);
      })
      .Case<AllocaOp, AllocMemOp>([&](auto memory) {
        return when(holdsReferences(memory.getType().getReferent()), kUnseenRoots);
      })
      .Case([&](GlobalOp global) {
        return when(holdsReferences(global.getContentType()), kUnseenRoots);
      })
      .Default(
          [&](Operation *) { return when(handles(op, isManagedAggregate), kHiddenReferences); });
}

}  // namespace

LogicalResult checkNeedsNoCollector(ModuleOp module) {
  bool needsNone = true;
  auto refuse = [&](Operation *op) {
    needsNone = false;
    // Printing a whole function with each error would bury them.
    return emitError(op->getLoc()) << "'" << op->getName() << "' ";
  };
  for (Operation &symbol : *module.getBody()) {
    auto collector = dyn_cast_if_present<StringAttr>(collectorNameOf(&symbol));
    if (collector && collector.getValue().starts_with(kDefaultCollector)) {
      refuse(&symbol) << "names the collector " << collector << ", but 'no-collector' is set; "
                      << "remove its " << kCollectorAttribute;
    }
    // One error is enough for a function's references.
    bool mayHandleReferences = collector != nullptr;
    symbol.walk<WalkOrder::PreOrder>([&](Operation *op) {
      if (StringRef remedy = remedyFor(op); !remedy.empty()) {
        refuse(op) << "needs Tenure's collector, but 'no-collector' is set: " << remedy;
        mayHandleReferences = true;
      } else if (!mayHandleReferences && handles(op, holdsReferences)) {
        refuse(op) << "handles a reference in a function with no collector; use !gc.heap or "
                   << "!gc.ptr, or name your own strategy with " << kCollectorAttribute;
        mayHandleReferences = true;
      }
    });
  }
  return success(needsNone);
}

}  // namespace tenure::gc
