// Takes payloads apart into scalars, and packs those. Data goes widest first, each scalar in a
// power of two of bytes or in whole words, so there are no gaps and none straddles two words.

#include "dialect/variant_layout.h"

#include <algorithm>

#include "llvm/Support/MathExtras.h"

using namespace mlir;

namespace tenure::gc {
namespace {

using Kind = Scalar::Kind;
constexpr unsigned kWordBits = VariantLayout::kWordBits;

unsigned roomFor(uint64_t bits) {
  if (bits > kWordBits) return llvm::alignTo(bits, kWordBits);
  return std::max<uint64_t>(llvm::PowerOf2Ceil(bits), 8);
}

// Lists a payload's scalars, and stops early once there are too many.
class Flattener {
 public:
  explicit Flattener(ArrayRef<Type> payload) {
    for (; next_.value < payload.size(); ++next_.value) add(payload[next_.value]);
  }

  bool fits() const { return count_ <= VariantLayout::kMaxScalars; }

  std::vector<Scalar> scalars;

 private:
  void add(Type type) {
    if (auto record = dyn_cast<RecordType>(type)) {
      ArrayRef<Field> fields = record.getFields();
      // An array of empty records must reach the limit too.
      if (fields.empty()) ++count_;
      addMembers(fields.size(), [&](uint64_t index) { add(fields[index].type); });
    } else if (auto array = dyn_cast<ArrayType>(type)) {
      addMembers(array.getLength(), [&](uint64_t) { add(array.getElementType()); });
    } else if (auto box = dyn_cast<BoxType>(type)) {
      addMembers(1 + box.getNumIntegers(), [&](uint64_t index) {
        index == 0 && !box.getRaw() ? addInterior() : addScalar(Kind::kData);
      });
    } else if (auto variant = dyn_cast<VariantType>(type)) {
      addFields(variant.getLayout());
    } else if (auto vector = dyn_cast<VectorType>(type)) {
      for (unsigned lane = 0; lane < vector.getNumElements() && fits(); ++lane) {
        next_.lane = lane;
        add(vector.getElementType());
      }
      next_.lane.reset();
    } else if (type.isIntOrFloat()) {
      addScalar(Kind::kData, type.getIntOrFloatBitWidth());
    } else {
      addScalar(holdsReferences(type) ? Kind::kReference : Kind::kData);
    }
  }

  void addFields(const VariantLayout &layout) {
    SmallVector<unsigned> widths = layout.integerWidths();
    addMembers(layout.slots() + widths.size(), [&](uint64_t index) {
      if (index < layout.references()) return addScalar(Kind::kReference);
      if (index < layout.slots()) return addInterior();
      addScalar(Kind::kData, widths[index - layout.slots()]);
    });
  }

  void addMembers(uint64_t count, function_ref<void(uint64_t)> addMember) {
    for (uint64_t index = 0; index < count && fits(); ++index) {
      next_.path.push_back(static_cast<int64_t>(index));
      addMember(index);
      next_.path.pop_back();
    }
  }

  // The pointer is the second member of its marked slot.
  void addInterior() {
    addScalar(Kind::kInterior);
    scalars.back().path.push_back(1);
  }

  void addScalar(Kind kind, unsigned bits = kWordBits) {
    next_.kind = kind;
    next_.bits = bits;
    scalars.push_back(next_);
    count_ += llvm::divideCeil(bits, kWordBits);
  }

  Scalar next_;
  uint64_t count_ = 0;
};

}  // namespace

bool VariantLayout::addCase(ArrayRef<Type> payload) {
  Flattener flat(payload);
  if (!flat.fits()) return false;
  unsigned references = 0, interiors = 0, dataBits = 0;
  for (const Scalar &scalar : flat.scalars) {
    references += scalar.kind == Kind::kReference;
    interiors += scalar.kind == Kind::kInterior;
    if (scalar.kind != Kind::kData) continue;
    dataBits += roomFor(scalar.bits);
    wordBits_ = std::clamp(roomFor(scalar.bits), wordBits_, kWordBits);
  }
  ++cases_;
  references_ = std::max(references_, references);
  interiors_ = std::max(interiors_, interiors);
  dataBits_ = std::max(dataBits_, dataBits);
  return true;
}

std::vector<Scalar> VariantLayout::place(ArrayRef<Type> payload) const {
  std::vector<Scalar> scalars = Flattener(payload).scalars;
  llvm::stable_sort(scalars, [](const Scalar &a, const Scalar &b) { return a.bits > b.bits; });
  unsigned nextReference = 0, nextInterior = references_, nextBit = 0;
  for (Scalar &scalar : scalars) {
    if (scalar.kind != Kind::kData) {
      scalar.field = scalar.kind == Kind::kReference ? nextReference++ : nextInterior++;
      continue;
    }
    scalar.field = slots() + nextBit / wordBits_;
    scalar.shift = nextBit % wordBits_;
    nextBit += roomFor(scalar.bits);
  }
  return scalars;
}

SmallVector<unsigned> VariantLayout::integerWidths() const {
  SmallVector<unsigned> widths(dataBits_ / wordBits_, wordBits_);
  // A narrow last word leaves its padding to the tag.
  if (unsigned rest = dataBits_ % wordBits_) widths.push_back(roomFor(rest));
  widths.push_back(roomFor(llvm::Log2_64_Ceil(cases_)));
  return widths;
}

}  // namespace tenure::gc
