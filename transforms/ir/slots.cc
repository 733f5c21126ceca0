#include "transforms/ir/slots.h"

#include "llvm/IR/Constants.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/marks.h"

namespace tenure {
namespace {

using namespace llvm;

constexpr size_t kMaxRuns = 1 << 16;

// Adds `run`, as part of the last one if it continues that.
void append(SmallVectorImpl<Run> &runs, Run run) {
  if (run.count == 1) run.stride = kWordSize;
  if (!runs.empty() && runs.back().kind == run.kind && run.guards.empty()) {
    Run &last = runs.back();
    if ((run.count == 1 || run.stride == last.stride) &&
        run.offset == last.offset + last.count * last.stride) {
      last.count += run.count;
      return;
    }
  }
  runs.push_back(run);
}

struct Types {
  const DataLayout &layout;
  ReferenceTypes withReferences = {};
};

bool addRuns(Type *type, uint64_t offset, Types &types, SmallVectorImpl<Run> &runs);

// Each slot is at its own distance from the tag, so it gets a run of its own.
bool addCase(const VariantCase &each, uint64_t offset, Types &types, SmallVectorImpl<Run> &runs) {
  SmallVector<Run> inner;
  if (!addRuns(each.view, 0, types, inner)) return false;
  for (const Run &run : inner) {
    if (runs.size() + run.count > kMaxRuns) return false;
    for (uint64_t index : seq(run.count)) {
      uint64_t start = run.offset + index * run.stride;
      Run slot = {offset + start, kWordSize, 1, run.kind, run.guards};
      if (run.kind != SlotKind::kAmbiguous) {
        slot.kind = SlotKind::kGuarded;
        slot.guards.insert(slot.guards.begin(), each.guardAt(start));
        slot.guards.front().flags = run.kind == SlotKind::kGuarded     ? TENURE_GUARD_AND_NEXT
                                    : run.kind == SlotKind::kReference ? TENURE_GUARD_IMMEDIATES
                                                                       : 0;
      }
      append(runs, slot);
    }
  }
  return true;
}

// Returns false once there are too many.
bool addRuns(Type *type, uint64_t offset, Types &types, SmallVectorImpl<Run> &runs) {
  if (!types.withReferences.includes(type)) return true;
  const DataLayout &layout = types.layout;
  Mark mark = markOf(type);
  if (mark == Mark::kVariant) {
    for (const VariantCase &each : casesOf(type, layout)) {
      if (!addCase(each, offset, types, runs)) return false;
    }
  } else if (mark != Mark::kNone || isReference(type)) {
    Run run = {offset, kWordSize, layout.getTypeStoreSize(type).getKnownMinValue() / kWordSize};
    if (mark == Mark::kInterior) run.kind = SlotKind::kInterior;
    if (mark == Mark::kAmbiguous) run.kind = SlotKind::kAmbiguous;
    if (mark == Mark::kBoxed) run = {offset, kWordSize, 1, SlotKind::kGuarded, {guardOfBox(type)}};
    append(runs, run);
    return runs.size() <= kMaxRuns;
  }
  if (auto *record = dyn_cast<StructType>(type)) {
    return all_of(enumerate(record->elements()), [&](auto field) {
      uint64_t fieldOffset = layout.getStructLayout(record)->getElementOffset(field.index());
      return addRuns(field.value(), offset + fieldOffset, types, runs);
    });
  }

  uint64_t length = type->getArrayNumElements();
  uint64_t size = layout.getTypeAllocSize(type->getArrayElementType());
  SmallVector<Run> inner;
  if (length != 0 && !addRuns(type->getArrayElementType(), 0, types, inner)) return false;
  for (const Run &run : inner) {
    uint64_t first = offset + run.offset;
    if (run.count * run.stride == size) {
      append(runs, {first, run.stride, run.count * length, run.kind, run.guards});
      continue;
    }
    // A grid of slots takes a run for each row or each column, whichever are fewer.
    if (runs.size() + std::min(run.count, length) > kMaxRuns) return false;
    for (uint64_t i = 0; i < std::min(run.count, length); ++i) {
      append(runs, run.count <= length
                       ? Run{first + i * run.stride, size, length, run.kind, run.guards}
                       : Run{first + i * size, run.stride, run.count, run.kind, run.guards});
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
  if (Types types = {layout}; !addRuns(type, 0, types, runs)) {
    return "has more than 65536 separate runs of references; group its references together";
  }
  if (any_of(runs, [](const Run &run) { return (run.offset | run.stride) % kWordSize != 0; })) {
    return "has a reference that is not aligned to 8 bytes; do not pack it";
  }
  return "";
}

SmallVector<Run> runsOf(Type *type, const DataLayout &layout) {
  SmallVector<Run> runs;
  Types types = {layout};
  addRuns(type, 0, types, runs);
  return runs;
}

bool enterPart(Type *&type, uint64_t &offset, const DataLayout &layout) {
  if (auto *record = dyn_cast<StructType>(type)) {
    if (record->getNumElements() == 0) return false;
    const StructLayout *fields = layout.getStructLayout(record);
    unsigned index = upper_bound(fields->getMemberOffsets(), offset,
                                 [](uint64_t wanted, TypeSize start) {
                                   return wanted < start.getFixedValue();
                                 }) -
                     fields->getMemberOffsets().begin() - 1;
    offset -= fields->getElementOffset(index);
    type = record->getElementType(index);
    return true;
  }
  if (!type->isArrayTy()) return false;
  uint64_t size = layout.getTypeAllocSize(type->getArrayElementType());
  uint64_t length = type->getArrayNumElements();
  if (size == 0 || (length != 0 && offset / size >= length)) return false;
  offset %= size;
  type = type->getArrayElementType();
  return true;
}

SlotKind kindAt(Type *type, uint64_t offset, const DataLayout &layout) {
  do {
    Mark mark = markOf(type);
    if (mark == Mark::kVariant) {
      for (const VariantCase &each : casesOf(type, layout)) {
        SlotKind kind = kindAt(each.view, offset, layout);
        if (kind != SlotKind::kData) return isWord(kind) ? kind : SlotKind::kGuarded;
      }
    } else if (mark != Mark::kNone || isReference(type)) {
      if (offset % kWordSize != 0 || offset >= layout.getTypeStoreSize(type).getKnownMinValue())
        return SlotKind::kData;
      constexpr SlotKind kKinds[] = {SlotKind::kReference, SlotKind::kInterior,
                                     SlotKind::kAmbiguous, SlotKind::kGuarded};
      return kKinds[static_cast<size_t>(mark)];
    }
  } while (enterPart(type, offset, layout));
  return SlotKind::kData;
}

ObjectShape shapeOf(Type *type, bool anyLength, const DataLayout &layout) {
  uint64_t offset = 0;
  Type *last = type;
  while (last->isStructTy() && last->getStructNumElements() != 0 &&
         markOf(last) != Mark::kAmbiguous) {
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
  if (!global) return nullptr;
  if (global->hasMetadata(kLoweredLayoutMetadata)) {
    return global->getValueType()->subtypes().back()->getArrayElementType();
  }
  return global->hasInitializer() ? declaredObjectType(*global) : nullptr;
}

}  // namespace tenure
