#include "transforms/ir/stated_layout.h"

#include "collector/managed_names.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Operator.h"
#include "llvm/Support/FormatVariadic.h"
#include "transforms/ir/diagnostics.h"

namespace tenure {
namespace {

using namespace llvm;

// Finds the first type that two layouts disagree on.
class Comparison {
 public:
  Comparison(const DataLayout &one, const DataLayout &other) : one_(one), other_(other) {}

  Type *culprit() const { return culprit_; }

  void visit(const User &user) {
    if (const auto *address = dyn_cast<GEPOperator>(&user)) {
      visit(address->getSourceElementType(), false);
      for (auto step = gep_type_begin(address); step != gep_type_end(address); ++step) {
        const auto *index = dyn_cast<Constant>(step.getOperand());
        if (step.isSequential() && !(index && index->isNullValue())) {
          visit(step.getIndexedType(), true);
        }
      }
    } else if (const auto *slot = dyn_cast<AllocaInst>(&user)) {
      visit(slot->getAllocatedType(), slot->isArrayAllocation());
    } else if (const auto *variable = dyn_cast<GlobalVariable>(&user)) {
      Type *type = variable->getValueType();
      // A layout only names its object's type.
      bool isLayout = variable->getSection() == kLayoutSection && type->getNumContainedTypes() == 2;
      // The variables of a section may be read as an array.
      visit(isLayout ? type->getContainedType(1) : type, !isLayout && variable->hasSection());
    } else if (isa<LoadInst, StoreInst>(user)) {
      // Only an aggregate's padding is part of an access.
      visit(getLoadStoreType(&user), getLoadStoreType(&user)->isAggregateType());
    } else if (const auto *call = dyn_cast<CallBase>(&user)) {
      visit(call->getAttributes());
    } else if (const auto *function = dyn_cast<Function>(&user)) {
      visit(function->getAttributes());
    }
    for (const Value *operand : user.operand_values()) {
      if (isa_and_present<ConstantExpr, ConstantAggregate>(operand) &&
          constants_.insert(operand).second) {
        visit(*cast<User>(operand));
      }
    }
  }

 private:
  void visit(AttributeList attributes) {
    for (AttributeSet each : attributes) {
      for (Attribute attribute : each) {
        if (attribute.isTypeAttribute()) visit(attribute.getValueAsType(), true);
      }
    }
  }

  // Padding at the end matters only to a type that is repeated, or copied whole.
  void visit(Type *type, bool isWhole) {
    if (culprit_ || !type->isSized()) return;
    if (isWhole && one_.getTypeAllocSize(type) != other_.getTypeAllocSize(type)) culprit_ = type;
    if (!types_.insert(type).second) return;
    auto *record = dyn_cast<StructType>(type);
    if (record && one_.getStructLayout(record)->getMemberOffsets() !=
                      other_.getStructLayout(record)->getMemberOffsets()) {
      culprit_ = type;
    }
    bool repeats = type->isArrayTy() && type->getArrayNumElements() != 1;
    for (Type *part : type->subtypes()) visit(part, repeats);
  }

  const DataLayout &one_;
  const DataLayout &other_;
  DenseSet<const Value *> constants_;
  DenseSet<Type *> types_;
  Type *culprit_ = nullptr;
};

void refuseMovedTypes(Module &module, const DataLayout &stated, StringRef causeAndRemedy) {
  Comparison comparison(stated, module.getDataLayout());
  for (const GlobalValue &object : module.global_values()) {
    comparison.visit(object);
    if (const auto *function = dyn_cast<Function>(&object)) {
      for (const Instruction &instruction : instructions(*function)) comparison.visit(instruction);
    }
    if (!comparison.culprit()) continue;
    Reporter reporter(module);
    reporter.error(nullptr,
                   formatv("{0} uses the type '{1}', {2}. Since LLVM 18, x86-64 aligns "
                           "an i128 to 16 bytes",
                           quote(object.getName()), *comparison.culprit(), causeAndRemedy));
    reporter.finish();
    return;
  }
}

// Whether the module accesses a type that `older` aligns less, and always at today's alignment. A
// front end that put such a field where `older` has it could not claim that.
bool showsAlignment(const Module &module, const DataLayout &older) {
  bool isShown = false;
  for (const Function &function : module) {
    for (const Instruction &access : instructions(function)) {
      if (!isa<LoadInst, StoreInst>(access)) continue;
      Align alignment = older.getABITypeAlign(getLoadStoreType(&access));
      if (alignment == module.getDataLayout().getABITypeAlign(getLoadStoreType(&access))) continue;
      if (getLoadStoreAlignment(&access) <= alignment) return false;
      isShown = true;
    }
  }
  return isShown;
}

}  // namespace

bool statesSizes(const DataLayout &layout) {
  return layout.isLegalInteger(64) || StringRef(layout.getStringRepresentation()).contains("i64:");
}

void replaceDataLayout(Module &module, const DataLayout &layout) {
  DataLayout stated = module.getDataLayout();
  module.setDataLayout(layout);
  if (!statesSizes(stated) || stated == layout) return;
  refuseMovedTypes(module, stated,
                   "which the module's data layout and the target's lay out differently; pad it "
                   "so that they agree");
}

void checkUnknownLayout(Module &module) {
  const DataLayout &today = module.getDataLayout();
  if (!statesSizes(today)) return;
  DataLayout older(today.getStringRepresentation() + "-i128:64");
  if (showsAlignment(module, older)) return;
  refuseMovedTypes(module, older,
                   "and the data layout that the module stated cannot be read again; give the "
                   "module as a file, apart from the output");
}

}  // namespace tenure
