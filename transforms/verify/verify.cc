// Refuses what the later passes could not compile correctly.
//
// On the input it checks everything. After the optimizer it checks again for hidden addresses and
// unsupported constructs, since inlining can bring together the two halves of a fault.

#include "llvm/Transforms/Utils/Cloning.h"
#include "transforms/analysis/copies.h"
#include "transforms/analysis/locals.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/operations.h"
#include "transforms/ir/packed.h"
#include "transforms/passes.h"
#include "transforms/verify/checks.h"
#include "transforms/verify/interior.h"

namespace tenure {
namespace {

using namespace llvm;

void checkUnmanaged(Function &function, const Description &collector, Reporter &reporter) {
  std::string remedy = " and names no collector; give it gc \"" + collector.name +
                       "\" (in MLIR, the attribute garbageCollector = \"" + collector.name + "\")";
  for (const Instruction &instruction : instructions(function)) {
    std::optional<Operation> operation = operationOf(instruction);
    if (operation == Operation::kAllocBlock) checkAllocation(instruction, reporter);
    if (operation != Operation::kSafepoint) continue;
    return reporter.error(&instruction, quote(function.getName()) + " has a safepoint" + remedy);
  }
  const Instruction *use = findReferenceUse(function);
  if (!use) use = findCopyOfReferences(function);
  if (!use && !holdsReferences(function.getReturnType()) &&
      none_of(function.args(), [](const Argument &argument) {
        Type *inMemory = argument.getPointeeInMemoryValueType();
        return holdsReferences(inMemory ? inMemory : argument.getType());
      })) {
    return;
  }
  Reporter::Note note = {use, "it uses one here"};
  reporter.error(&function, quote(function.getName()) + " handles references" + remedy,
                 use ? ArrayRef(note) : ArrayRef<Reporter::Note>());
}

void checkLeaf(const Function &function, Reporter &reporter) {
  if (!function.hasFnAttribute(kLeafAttribute)) return;
  for (const Instruction &instruction : instructions(function)) {
    if (!isSafepoint(instruction)) continue;
    return reporter.error(&instruction, "this call may collect, and " + quote(function.getName()) +
                                            " is marked \"gc-leaf-function\"; remove the mark, or "
                                            "mark the callee too");
  }
}

// A cast, tenure_hide, or a load of a global's or an object's reference as something else.
bool exposesAddress(const Value &value) {
  if (const auto *call = dyn_cast<CallBase>(&value))
    return takesAddress(value) || call->getCalledOperand()->getName() == "tenure_hide";
  const auto *load = dyn_cast<LoadInst>(&value);
  if (!load) return takesAddress(value);
  const DataLayout &layout = load->getDataLayout();
  Type *type = load->getType();
  if (isReference(type) || !(type->isIntegerTy(64) || type->isPointerTy()) ||
      isa<AllocaInst, Argument>(baseOf(load->getPointerOperand()))) {
    return false;
  }
  std::optional<Place> place = declaredPlace(load->getPointerOperand(), layout);
  return place && place->kindAt(0, layout) < SlotKind::kData;
}

// Unoptimized code keeps its variables in memory, so values are followed in a copy that does not.
void checkValues(Function &function, const Description &collector, InteriorChecker &interior,
                 Reporter &reporter) {
  Function *subject = &function;
  if (any_of(function.front(), IsaPred<AllocaInst>)) {
    ValueToValueMapTy copies;
    subject = CloneFunction(&function, copies);
    reporter.originals()[subject] = &function;
    for (Instruction &instruction : instructions(function)) {
      reporter.originals()[copies[&instruction]] = &instruction;
    }
    dissolveLocals(*subject);
  }
  AddressFlow flow(*subject, exposesAddress);
  checkHiddenAddresses(*subject, flow, collector, reporter);
  if (collector.moves) checkScopedPins(*subject, reporter);
  checkMemory(*subject, flow, collector, reporter);
  interior.check(*subject);
  if (subject != &function) subject->eraseFromParent();
}

void checkInput(Module &module, const Description &collector, Reporter &reporter) {
  checkModule(module, collector, reporter);
  if (reporter.hasErrors()) return;  // The other checks go by what it vouches for.
  InteriorChecker interior(module, collector, reporter);
  for (Function *function : to_vector(make_pointer_range(module))) {
    if (function->isDeclaration()) continue;
    if (!function->hasGC()) {
      checkUnmanaged(*function, collector, reporter);
      continue;
    }
    size_t before = reporter.errorCount();
    checkConstructs(*function, reporter);
    checkLeaf(*function, reporter);
    if (reporter.errorCount() == before) checkValues(*function, collector, interior, reporter);
  }
  interior.finish();
  if (!reporter.hasErrors()) checkSignalHandlers(module, reporter);
}

void checkOptimized(Module &module, const Description &collector, Reporter &reporter) {
  // The roots that made raw references safe are no longer recognizable.
  bool followsAddresses = !usesRawReferences(module);
  // A plain cast only read tags or an immediate, whatever the optimizer has made of that.
  // A stale number, or another file's stale pointer, has been inlined from where it left, and
  // tenure-expose-addresses fixes its object.
  auto isProtected = [&](const Value &value) {
    if (operationOf(value) != Operation::kAddress) return false;
    const auto &call = cast<CallBase>(value);
    Attribute file = call.getFnAttr(kFileAttribute);
    bool mayHaveLeft = value.getType()->isIntOrIntVectorTy() ||
                       (file.isValid() && file.getValueAsString() != fileOf(*call.getFunction()));
    return !collector.services.exposure || !mayHaveLeft;
  };
  for (Function *function : managedFunctions(module)) {
    checkConstructs(*function, reporter);
    if (followsAddresses)
      checkHiddenAddresses(*function, AddressFlow(*function, isProtected), collector, reporter);
  }
}

}  // namespace

PreservedAnalyses VerifyPass::run(Module &module, ModuleAnalysisManager & /*analyses*/) {
  Reporter reporter(module);
  checkCollectorNames(module, reporter);
  checkLoweredVersion(module, reporter);
  const Description *collector = collectorOf(module);
  if (collector && !reporter.hasErrors()) {
    stage_ == Stage::kInput ? checkInput(module, *collector, reporter)
                            : checkOptimized(module, *collector, reporter);
  }
  reporter.finish();
  return reporter.hasErrors() ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

}  // namespace tenure
