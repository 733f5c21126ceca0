#include "transforms/ir/slots.h"

#include "llvm/IR/Constants.h"
#include "transforms/ir/managed_ir.h"

namespace tenure {
namespace {

using namespace llvm;

constexpr size_t kMaxRuns = 1 << 16;

// Whether `type` is `{ [0 x ptr addrspace(1)], ptr addrspace(1) }`, the mark of an interior slot.
// The mark is structural because linking merges named types of the same shape.
bool isInteriorSlotType(const Type *type) {
  const auto *record = dyn_cast<StructType>(type);
  if (!record || record->getNumElements() != 2) return false;
  PointerType *reference = referenceType(type->getContext());
  return record->getElementType(0) == ArrayType::get(reference, 0) &&
         record->getElementType(1) == reference;
}

// Adds `run`, as part of the last one if it continues that.
void append(SmallVectorImpl<Run> &runs, Run run) {
  if (run.count == 1) run.stride = kWordSize;
  if (!runs.empty() && runs.back().interior == run.interior) {
    Run &last = runs.back();
    if ((run.count == 1 || run.stride == last.stride) &&
        run.offset == last.offset + last.count * last.stride) {
      last.count += run.count;
      return;
    }
  }
  runs.push_back(run);
}

// Returns false once there are too many.
bool addRuns(Type *type, uint64_t offset, const DataLayout &layout, SmallVectorImpl<Run> &runs) {
  if (!holdsReferences(type)) return true;
  if (isInteriorSlotType(type) || isReference(type)) {
    auto *vector = dyn_cast<FixedVectorType>(type);
    append(runs, {offset, kWordSize, vector ? vector->getNumElements() : 1, type->isStructTy()});
    return runs.size() <= kMaxRuns;
  }
  if (auto *record = dyn_cast<StructType>(type)) {
    return all_of(enumerate(record->elements()), [&](auto field) {
      uint64_t fieldOffset = layout.getStructLayout(record)->getElementOffset(field.index());
      return addRuns(field.value(), offset + fieldOffset, layout, runs);
    });
  }

  uint64_t length = type->getArrayNumElements();
  uint64_t size = layout.getTypeAllocSize(type->getArrayElementType());
  SmallVector<Run> inner;
  if (length != 0 && !addRuns(type->getArrayElementType(), 0, layout, inner)) return false;
  for (const Run &run : inner) {
    uint64_t first = offset + run.offset;
    if (run.count * run.stride == size) {
      append(runs, {first, run.stride, run.count * length, run.interior});
      continue;
    }
    // A grid of slots takes a run for each row or each column, whichever are fewer.
    if (runs.size() + std::min(run.count, length) > kMaxRuns) return false;
    for (uint64_t i = 0; i < std::min(run.count, length); ++i) {
      append(runs, run.count <= length
                       ? Run{first + i * run.stride, size, length, run.interior}
                       : Run{first + i * size, run.stride, run.count, run.interior});
    }
  }
  return true;
}

// A bound on the size that, unlike DataLayout's arithmetic, does not wrap round.
double leastSize(Type *type, DenseMap<Type *, double> &known) {
  if (!type->isAggregateType()) return 1;
  if (auto found = known.find(type); found != known.end()) return found->second;
  double size = 0;
  for (Type *part : type->subtypes()) size += leastSize(part, known);
  if (type->isArrayTy()) size *= static_cast<double>(type->getArrayNumElements());
  return known[type] = size;
}

}  // namespace

std::string findSlotProblem(Type *type, const DataLayout &layout) {
  if (!type->isSized() || type->isScalableTy()) return "has no fixed size; give it a complete type";
  constexpr uint64_t kMaxSize = uint64_t{1} << 31;
  DenseMap<Type *, double> known;
  if (leastSize(type, known) >= kMaxSize || layout.getTypeAllocSize(type) >= kMaxSize) {
    return "takes 2 GiB or more; make it the tail of a heap object";
  }
  SmallVector<Run> runs;
  if (!addRuns(type, 0, layout, runs)) {
    return "has more than 65536 separate runs of references; group its references together";
  }
  if (any_of(runs, [](const Run &run) { return (run.offset | run.stride) % kWordSize != 0; })) {
    return "has a reference that is not aligned to 8 bytes; do not pack it";
  }
  return "";
}

SmallVector<Run> runsOf(Type *type, const DataLayout &layout) {
  SmallVector<Run> runs;
  addRuns(type, 0, layout, runs);
  return runs;
}

SlotKind kindAt(Type *type, uint64_t offset, const DataLayout &layout) {
  for (;;) {
    if (isInteriorSlotType(type)) return offset == 0 ? SlotKind::kInterior : SlotKind::kData;
    if (auto *record = dyn_cast<StructType>(type)) {
      if (record->getNumElements() == 0) return SlotKind::kData;
      const StructLayout *fields = layout.getStructLayout(record);
      unsigned index = upper_bound(fields->getMemberOffsets(), offset,
                                   [](uint64_t wanted, TypeSize start) {
                                     return wanted < start.getFixedValue();
                                   }) -
                       fields->getMemberOffsets().begin() - 1;
      offset -= fields->getElementOffset(index);
      type = record->getElementType(index);
    } else if (auto *array = dyn_cast<ArrayType>(type)) {
      type = array->getElementType();
      uint64_t size = layout.getTypeAllocSize(type);
      uint64_t length = array->getNumElements();
      if (size == 0 || (length != 0 && offset / size >= length)) return SlotKind::kData;
      offset %= size;
    } else {
      bool isSlot = isReference(type) && offset % kWordSize == 0 &&
                    offset < layout.getTypeStoreSize(type).getKnownMinValue();
      return isSlot ? SlotKind::kReference : SlotKind::kData;
    }
  }
}

ObjectShape shapeOf(Type *type, bool anyLength, const DataLayout &layout) {
  uint64_t offset = 0;
  Type *last = type;
  while (last->isStructTy() && last->getStructNumElements() != 0) {
    unsigned index = last->getStructNumElements() - 1;
    offset += layout.getStructLayout(cast<StructType>(last))->getElementOffset(index);
    last = last->getStructElementType(index);
  }
  if (last->isArrayTy() && (anyLength || last->getArrayNumElements() == 0)) {
    return {last->getArrayElementType(), offset, last->getArrayNumElements()};
  }
  return {nullptr, alignTo(layout.getTypeAllocSize(type).getFixedValue(), kWordSize), 0};
}

Type *declaredObjectType(const GlobalVariable &global) {
  auto *record = dyn_cast<StructType>(global.getValueType());
  if (global.getSection() != kLayoutSection || !record || record->getNumElements() != 2 ||
      record->getElementType(0) != PointerType::getUnqual(global.getContext())) {
    return nullptr;
  }
  auto *array = dyn_cast<ArrayType>(record->getElementType(1));
  return array && array->getNumElements() == 0 ? array->getElementType() : nullptr;
}

Type *objectTypeOfLayout(const Value &value) {
  const auto *global = dyn_cast<GlobalVariable>(&value);
  if (!global || !global->hasInitializer()) return nullptr;
  if (global->hasMetadata(kLoweredLayoutMetadata)) {
    return global->getValueType()->subtypes().back()->getArrayElementType();
  }
  return declaredObjectType(*global);
}

}  // namespace tenure
