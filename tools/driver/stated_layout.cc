#include "tools/driver/stated_layout.h"

#include "absl/strings/str_replace.h"
#include "collector/managed_names.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Operator.h"
#include "llvm/Support/FormatVariadic.h"
#include "tools/driver/errors.h"
#include "transforms/support/diagnostics.h"

namespace tenure::driver {
namespace {

using namespace llvm;

// An i128 was once aligned to 8 bytes, and the bitcode reader silently makes that 16.
std::string asWritten(StringRef stated, const Triple &triple, MemoryBufferRef file) {
  std::string producer = expectedToStdOptional(getBitcodeProducerString(file)).value_or("");
  StringRef name = producer;
  unsigned version = 0, changedIn = triple.isX86() ? 18 : (triple.isPPC64() ? 20 : 0);
  if (!name.consume_front("LLVM") || name.consumeInteger(10, version) || version >= changedIn) {
    return stated.str();
  }
  return absl::StrReplaceAll(stated.str(), {{"-i128:128", ""}});
}

// Finds the first type that two layouts disagree on.
class Comparison {
 public:
  Comparison(const DataLayout &one, const DataLayout &other) : one_(one), other_(other) {}

  Type *culprit() const { return culprit_; }

  void visit(const User &user) {
    if (const auto *address = dyn_cast<GEPOperator>(&user)) {
      const auto *first =
          address->hasIndices() ? dyn_cast<Constant>(*address->idx_begin()) : nullptr;
      visit(address->getSourceElementType(), !first || !first->isNullValue());
    } else if (const auto *slot = dyn_cast<AllocaInst>(&user)) {
      visit(slot->getAllocatedType(), slot->isArrayAllocation());
    } else if (const auto *variable = dyn_cast<GlobalVariable>(&user)) {
      Type *type = variable->getValueType();
      // A layout only names its object's type.
      bool isLayout = variable->getSection() == kLayoutSection && type->getNumContainedTypes() == 2;
      visit(isLayout ? type->getContainedType(1) : type, false);
    } else if (isa<LoadInst, StoreInst>(user)) {
      visit(getLoadStoreType(&user), false);
    }
    for (const Value *operand : user.operand_values()) {
      if (isa_and_present<ConstantExpr, ConstantAggregate>(operand) &&
          constants_.insert(operand).second) {
        visit(*cast<User>(operand));
      }
    }
  }

 private:
  // Padding at the end matters only to a type that is repeated.
  void visit(Type *type, bool isRepeated) {
    if (culprit_ || !type->isSized()) return;
    if (isRepeated && one_.getTypeAllocSize(type) != other_.getTypeAllocSize(type)) culprit_ = type;
    if (!types_.insert(type).second) return;
    auto *record = dyn_cast<StructType>(type);
    if (record && one_.getStructLayout(record)->getMemberOffsets() !=
                      other_.getStructLayout(record)->getMemberOffsets()) {
      culprit_ = type;
    }
    for (Type *part : type->subtypes()) visit(part, type->isArrayTy());
  }

  const DataLayout &one_;
  const DataLayout &other_;
  DenseSet<const Value *> constants_;
  DenseSet<Type *> types_;
  Type *culprit_ = nullptr;
};

}  // namespace

absl::Status checkStatedLayout(const Module &module, StringRef stated, MemoryBufferRef file) {
  std::optional<DataLayout> layout =
      expectedToStdOptional(DataLayout::parse(asWritten(stated, module.getTargetTriple(), file)));
  // One that lists no native integers states only a part, such as "ni:1", and leaves the rest open.
  if (!layout || !layout->isLegalInteger(64) || *layout == module.getDataLayout()) {
    return absl::OkStatus();
  }
  Comparison comparison(*layout, module.getDataLayout());
  for (const GlobalObject &object : module.global_objects()) {
    if (const auto *function = dyn_cast<Function>(&object)) {
      for (const Instruction &instruction : instructions(*function)) comparison.visit(instruction);
    } else {
      comparison.visit(object);
    }
    if (!comparison.culprit()) continue;
    return errorIn(
        module.getModuleIdentifier(), quote(object.getName()), " uses the type '",
        formatv("{0}", *comparison.culprit()).str(),
        "', which the module's data layout and the target's lay out differently; pad it so that "
        "they agree. Since LLVM 18, x86-64 aligns an i128 to 16 bytes");
  }
  return absl::OkStatus();
}

}  // namespace tenure::driver
