// A module uses words if it has one of their marked types. It also does if it is seen to keep a
// reference in the `[N x i64]` of a struct, which is how front ends write the payload of a sum
// type. That array is then marked as ambiguous, in each layout and global that has the struct.

#include "transforms/verify/find_words.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Operator.h"
#include "llvm/IR/TypeFinder.h"
#include "transforms/ir/constants.h"
#include "transforms/ir/diagnostics.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/marks.h"
#include "transforms/ir/slots.h"
#include "transforms/ir/traits.h"

namespace tenure {
namespace {

using namespace llvm;

// A member of a struct.
using Payload = std::pair<StructType *, unsigned>;

bool isPayload(StructType *record, unsigned index) {
  Type *member = record->getElementType(index);
  return record->getNumElements() > 1 && markOf(record) == Mark::kNone && member->isArrayTy() &&
         member->getArrayNumElements() != 0 && member->getArrayElementType()->isIntegerTy(64);
}

std::optional<Payload> payloadAt(Type *type, uint64_t offset, const DataLayout &layout) {
  while (type->isAggregateType() && markOf(type) == Mark::kNone && type->isSized()) {
    uint64_t size = layout.getTypeAllocSize(type->isArrayTy() ? type->getArrayElementType() : type);
    if (size == 0 || (type->isStructTy() && offset >= size)) break;
    auto *record = dyn_cast<StructType>(type);
    unsigned index =
        record ? layout.getStructLayout(record)->getElementContainingOffset(offset) : 0;
    if (record && isPayload(record, index)) return Payload(record, index);
    offset =
        record ? offset - layout.getStructLayout(record)->getElementOffset(index) : offset % size;
    type = type->getContainedType(index);
  }
  return std::nullopt;
}

// By the types through which `pointer` is computed, or that of its stack slot.
std::optional<Payload> payloadOf(const Value *pointer, const DataLayout &layout) {
  constexpr int kMaxSteps = 8;
  APInt offset(64, 0);
  for (int step = 0; step < kMaxSteps; ++step) {
    if (const auto *slot = dyn_cast<AllocaInst>(pointer))
      return payloadAt(slot->getAllocatedType(), offset.getZExtValue(), layout);
    const auto *address = dyn_cast<GEPOperator>(pointer);
    SmallMapVector<Value *, APInt, 4> variables;
    if (!address || address->getType()->isVectorTy() ||
        !address->collectOffset(layout, 64, variables, offset) || offset.isNegative()) {
      break;
    }
    Type *repeated = ArrayType::get(address->getSourceElementType(), 0);
    if (auto found = payloadAt(repeated, offset.getZExtValue(), layout)) return found;
    pointer = address->getPointerOperand();
  }
  return std::nullopt;
}

// A struct with a reference, through which `pointer` is computed, and which may be one case of a
// sum type. clang's named structs are not.
StructType *caseOf(const Value *pointer) {
  const auto *address = dyn_cast<GEPOperator>(pointer);
  auto *record = address ? dyn_cast<StructType>(address->getSourceElementType()) : nullptr;
  if (!record || record->getNumElements() < 2 || !record->getElementType(0)->isIntegerTy())
    return nullptr;
  bool isClangs = record->hasName() && (record->getName().starts_with("struct.") ||
                                        record->getName().starts_with("class."));
  return isClangs || !holdsReferences(record) ? nullptr : record;
}

void collectParts(Type *type, SmallSetVector<Type *, 16> &parts) {
  if (!type->isAggregateType() || !parts.insert(type)) return;
  for (Type *part : type->subtypes()) collectParts(part, parts);
}

class PayloadMarker {
 public:
  explicit PayloadMarker(Module &module) : module_(module) {
    SmallSetVector<StructType *, 8> cases;
    for (Function *function : managedFunctions(module)) {
      for (Instruction &instruction : instructions(*function)) {
        if (!isa<LoadInst, StoreInst>(instruction)) continue;
        Type *accessed = getLoadStoreType(&instruction);
        if (!holdsReferences(accessed) || accessed->isScalableTy()) continue;
        const Value *pointer = getLoadStorePointerOperand(&instruction);
        if (auto payload = payloadOf(pointer, module.getDataLayout())) {
          payloads_.insert(*payload);
        } else if (StructType *record = caseOf(pointer)) {
          cases.insert(record);
        }
      }
    }
    if (!cases.empty()) matchCases(cases.getArrayRef());
  }

  // Returns whether there were any.
  bool run() {
    if (payloads_.empty()) return false;
    for (GlobalVariable &global : module_.globals()) {
      if (!global.hasInitializer() || global.getName().starts_with("llvm.")) continue;
      Type *type = marked(global.getValueType());
      if (type == global.getValueType()) continue;
      if (Constant *contents = reinterpret(global.getInitializer(), type, module_.getDataLayout()))
        global.replaceInitializer(contents);
    }
    return true;
  }

 private:
  // A case is the type of no object. It starts with the tag of a `{ tag, [N x i64] }`, and fits in
  // it.
  void matchCases(ArrayRef<StructType *> cases) {
    const DataLayout &layout = module_.getDataLayout();
    SmallSetVector<Type *, 16> declared;
    for (GlobalVariable &global : module_.globals()) collectParts(global.getValueType(), declared);
    DenseMap<Type *, uint64_t> smallest;  // By the tag's type.
    for (StructType *each : cases) {
      if (declared.contains(each) || !each->isSized()) continue;
      uint64_t &size = smallest.try_emplace(each->getElementType(0), UINT64_MAX).first->second;
      size = std::min<uint64_t>(size, layout.getTypeAllocSize(each));
    }
    for (Type *type : declared) {
      auto *record = dyn_cast<StructType>(type);
      if (!record || record->getNumElements() != 2 || !isPayload(record, 1)) continue;
      auto found = smallest.find(record->getElementType(0));
      if (found != smallest.end() && found->second <= layout.getTypeAllocSize(record))
        payloads_.insert({record, 1});
    }
  }

  Type *marked(Type *type) {
    if (!type->isAggregateType()) return type;
    if (Type *known = types_.lookup(type)) return known;
    auto *record = dyn_cast<StructType>(type);
    SmallVector<Type *> parts;
    for (auto [index, part] : enumerate(type->subtypes())) {
      bool isAmbiguous = record && payloads_.contains({record, index});
      parts.push_back(isAmbiguous ? markAmbiguous(part) : marked(part));
    }
    Type *result = type;
    if (!equal(parts, type->subtypes())) {
      result = !record ? static_cast<Type *>(ArrayType::get(parts[0], type->getArrayNumElements()))
               : record->isLiteral()
                   ? StructType::get(type->getContext(), parts, record->isPacked())
                   : StructType::create(parts, record->getName(), record->isPacked());
    }
    return types_[type] = result;
  }

  Module &module_;
  DenseSet<Payload> payloads_;
  DenseMap<Type *, Type *> types_;
};

}  // namespace

void findWordTypes(Module &module, const Description &collector) {
  if (collector.services.words && PayloadMarker(module).run())
    addTraits(module, TENURE_TRAIT_WORDS);
  Reporter reporter(module);
  TypeFinder types;
  types.run(module, /*onlyNamed=*/false);
  for (StructType *type : types) {
    if (markOf(type) <= Mark::kInterior) continue;
    addTraits(module, TENURE_TRAIT_WORDS);
    std::string problem = findMarkProblem(type, module.getDataLayout()), message;
    if (problem.empty()) continue;
    raw_string_ostream(message) << "the marked type " << *type << " " << problem;
    reporter.error(nullptr, message);
  }
  if (usesWords(module) && !collector.services.words) {
    reporter.error(nullptr, "the collector " + quote(collector.name) +
                                " takes no unions, variants or boxed words; give each reference a "
                                "field of its own, or use one of Tenure's heaps");
  }
  reporter.finish();
  if (!usesWords(module)) return;
  for (const GlobalVariable &global : module.globals()) {
    Type *type = declaredObjectType(global);
    if (type && holdsMark(type, Mark::kAmbiguous)) addTraits(module, TENURE_TRAIT_AMBIGUOUS);
  }
}

}  // namespace tenure
