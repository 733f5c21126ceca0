#include "transforms/ir/marks.h"

#include "llvm/ADT/SmallPtrSet.h"
#include "transforms/ir/managed_ir.h"

namespace tenure {
namespace {

using namespace llvm;

Type *elementOfEmptyArray(const Type *type) {
  return type->isArrayTy() && type->getArrayNumElements() == 0 ? type->getArrayElementType()
                                                               : nullptr;
}

// `[N x {}]`
bool isNumber(const Type *type) {
  auto *element = type->isArrayTy() ? dyn_cast<StructType>(type->getArrayElementType()) : nullptr;
  return element && element->getNumElements() == 0;
}

bool isCase(const Type *type) {
  return type->isStructTy() && type->getStructNumElements() == 2 &&
         isNumber(type->getStructElementType(0));
}

// The struct of a tag and its cases, if `member` declares one.
StructType *declarationIn(const Type *member) {
  auto *record = dyn_cast_or_null<StructType>(elementOfEmptyArray(member));
  return record && record->getNumElements() >= 2 && isCase(record->getElementType(1)) ? record
                                                                                      : nullptr;
}

bool holds(const Type *type, function_ref<bool(Mark)> wanted, SmallPtrSetImpl<const Type *> &seen) {
  return type->isAggregateType() && seen.insert(type).second &&
         (wanted(markOf(type)) ||
          any_of(type->subtypes(), [&](const Type *part) { return holds(part, wanted, seen); }));
}

std::string findVariantProblem(StructType *type, const DataLayout &layout) {
  for (Type *member : type->elements()) {
    StructType *declaration = declarationIn(member);
    if (!declaration) continue;
    auto *tag = dyn_cast<StructType>(declaration->getElementType(0));
    if (!tag || tag->getNumElements() == 0 || !tag->elements().back()->isIntegerTy() ||
        !all_of(drop_begin(declaration->elements()), isCase)) {
      return "must give a struct that ends in its tag, and then cases of the form { [N x {}], T }";
    }
  }
  uint64_t size = layout.getTypeAllocSize(type);
  for (const VariantCase &each : casesOf(type, layout)) {
    if (each.tagOffset % kWordSize + each.tagSize > kWordSize || each.tagOffset >= size)
      return "must have its tag within one of its aligned words";
    if (!isUIntN(8 * each.tagSize, each.tag)) return "has a case that its tag cannot hold";
    if (layout.getTypeAllocSize(each.view) > size) return "has a case that is larger than itself";
  }
  return "";
}

}  // namespace

Mark markOf(const Type *type) {
  const auto *record = dyn_cast<StructType>(type);
  if (!record || record->getNumElements() < 2) return Mark::kNone;
  Type *reference = referenceType(type->getContext()), *second = record->getElementType(1);
  if (elementOfEmptyArray(record->getElementType(0)) != reference) return Mark::kNone;
  if (record->getNumElements() == 2)
    return second == reference ? Mark::kInterior : Mark::kAmbiguous;
  if (declarationIn(second)) return Mark::kVariant;
  Type *mask = elementOfEmptyArray(second);
  return mask && mask->isArrayTy() && isNumber(mask->getArrayElementType()) ? Mark::kBoxed
                                                                            : Mark::kNone;
}

bool holdsWords(const Type *type) {
  SmallPtrSet<const Type *, 8> seen;
  return holds(type, [](Mark mark) { return mark > Mark::kInterior; }, seen);
}

bool holdsMark(const Type *type, Mark mark) {
  SmallPtrSet<const Type *, 8> seen;
  return holds(type, [mark](Mark found) { return found == mark; }, seen);
}

std::string findMarkProblem(StructType *type, const DataLayout &layout) {
  Mark mark = markOf(type);
  if (mark <= Mark::kInterior) return "";
  if (!type->isSized() || type->isScalableTy() || type->isPacked())
    return "must have a fixed size, and not be packed";
  if (mark == Mark::kVariant) return findVariantProblem(type, layout);
  if (mark == Mark::kAmbiguous) {
    return layout.getTypeAllocSize(type) == 0 ? "has no words; for a tail of ambiguous words, "
                                                "write [0 x { [0 x ptr addrspace(1)], i64 }]"
                                              : "";
  }
  if (type->getNumElements() != 3 || layout.getTypeAllocSize(type) != kWordSize)
    return "must end in one word, such as an i64 or a double";
  TenureGuard guard = guardOfBox(type);
  if (guard.mask & kWordAddressBits & ~(kWordSize - 1))
    return "can have a mask only in the high 16 and the low 3 bits; the others are the address";
  return guard.value & ~guard.mask ? "has a pattern with bits outside its mask" : "";
}

StructType *markAmbiguous(Type *type) {
  return StructType::get(ArrayType::get(referenceType(type->getContext()), 0), type);
}

TenureGuard guardOfBox(const Type *boxed) {
  Type *mask = elementOfEmptyArray(boxed->getStructElementType(1));
  return {mask->getArrayNumElements(), mask->getArrayElementType()->getArrayNumElements(), 0, 0};
}

TenureGuard VariantCase::guardAt(uint64_t offset) const {
  uint64_t shift = 8 * (tagOffset % kWordSize);
  return {maskTrailingOnes<uint64_t>(8 * tagSize) << shift, tag << shift,
          static_cast<int32_t>(alignDown(tagOffset, kWordSize) - offset), 0};
}

SmallVector<VariantCase> casesOf(const Type *variant, const DataLayout &layout) {
  SmallVector<VariantCase> cases;
  for (Type *member : variant->subtypes()) {
    StructType *declaration = declarationIn(member);
    if (!declaration) continue;
    auto *tag = cast<StructType>(declaration->getElementType(0));
    uint64_t offset = layout.getStructLayout(tag)->getElementOffset(tag->getNumElements() - 1);
    for (Type *each : drop_begin(declaration->elements())) {
      cases.push_back({offset, layout.getTypeStoreSize(tag->elements().back()),
                       each->getStructElementType(0)->getArrayNumElements(),
                       each->getStructElementType(1)});
    }
  }
  return cases;
}

}  // namespace tenure
