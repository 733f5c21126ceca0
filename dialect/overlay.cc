// Visits the view's references in order, and looks up what the declared type has under each. Where
// an array lies over an array the pattern repeats, so one period of it is enough.

#include "dialect/overlay.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <vector>

#include "collector/word_size.h"
#include "dialect/types.h"
#include "dialect/variant_layout.h"
#include "llvm/Support/MathExtras.h"

using namespace mlir;

namespace tenure::gc {
namespace {

// No object reaches this offset, and the sum of a few such offsets does not overflow.
constexpr uint64_t kNoEnd = uint64_t{1} << 60;
// Records that each hold the next twice have more references than could ever be visited.
constexpr uint64_t kMaxSteps = uint64_t{1} << 20;

// The elements of an array.
struct Run {
  uint64_t start;
  uint64_t end;
  uint64_t stride;
};

struct Underneath {
  bool isData = false;
  SmallVector<Run, 2> arrays;  // Those around the place, outermost first.
};

// Any type but a record or an array has its references at its start.
uint64_t leadingReferences(Type type) {
  if (auto variant = dyn_cast<VariantType>(type)) return variant.getLayout().slots();
  if (!holdsReferences(type)) return 0;
  auto vector = dyn_cast<VectorType>(type);
  return vector ? vector.getNumElements() : 1;
}

class Comparison {
 public:
  explicit Comparison(Type declared)
      : declared_(declared), end_(tailOf(declared) ? kNoEnd : sizeOf(declared)) {}

  // False once there is a verdict against the view.
  bool visit(Type view, uint64_t start) {
    if (start >= end_ || !holdsReferences(view)) return true;
    if (auto array = dyn_cast<ArrayType>(view)) {
      return visitRun(runOf(array, start),
                      [&](uint64_t offset) { return visit(array.getElementType(), offset); });
    }
    if (auto record = dyn_cast<RecordType>(view)) {
      return llvm::all_of(llvm::zip(record.getFields(), offsetsOf(record)), [&](auto member) {
        return visit(std::get<0>(member).type, start + std::get<1>(member));
      });
    }
    uint64_t size = std::min(leadingReferences(view), kNoEnd / kWordSize) * kWordSize;
    return visitRun({start, start + size, kWordSize}, [&](uint64_t offset) {
      if (!lookUp(offset).isData) return true;
      result = {Overlay::Verdict::kReferenceOverData, offset};
      return false;
    });
  }

  Overlay result;

 private:
  bool visitRun(Run run, function_ref<bool(uint64_t)> visitElement) {
    for (uint64_t at = run.start; at < std::min(run.end, end_);
         at = skipRepeats(run, at + run.stride)) {
      if (++steps_ > kMaxSteps) {
        result = {Overlay::Verdict::kTooIntricate};
        return false;
      }
      if (!visitElement(at)) return false;
    }
    return true;
  }

  // The first element from `at` on that may lie over something which those before it did not.
  uint64_t skipRepeats(Run run, uint64_t at) {
    if (at >= run.end) return at;
    for (Run under : lookUp(at).arrays) {
      uint64_t period =
          llvm::SaturatingMultiply(run.stride / std::gcd(run.stride, under.stride), under.stride);
      if (at - std::max(run.start, under.start) >= period) {
        return at + llvm::alignDown(under.end - at, run.stride);
      }
    }
    return at;
  }

  Underneath lookUp(uint64_t offset) {
    Underneath found;
    Type type = declared_;
    uint64_t start = 0;
    while (isa<ArrayType, RecordType>(type)) {
      if (auto array = dyn_cast<ArrayType>(type)) {
        Run run = runOf(array, start);
        if (offset >= run.end) return found;
        found.arrays.push_back(run);
        start += llvm::alignDown(offset - start, run.stride);
        type = array.getElementType();
        continue;
      }
      auto record = cast<RecordType>(type);
      ArrayRef<uint64_t> offsets = offsetsOf(record);
      if (offsets.empty()) return found;
      size_t position = llvm::upper_bound(offsets, offset - start) - offsets.begin() - 1;
      start += offsets[position];
      type = record.getFields()[position].type;
    }
    found.isData =
        offset - start < sizeOf(type) && (offset - start) / kWordSize >= leadingReferences(type);
    return found;
  }

  Run runOf(ArrayType array, uint64_t start) const {
    uint64_t stride = sizeOf(array.getElementType());
    uint64_t size = array.isDynamic() && stride != 0 ? kNoEnd : sizeOf(array);
    return {start, start + size, stride};
  }

  ArrayRef<uint64_t> offsetsOf(RecordType record) {
    auto [known, isNew] = offsets_.try_emplace(record.getAsOpaquePointer());
    if (!isNew) return known->second;
    uint64_t offset = 0;
    for (const Field &field : record.getFields()) {
      offset = llvm::alignTo(offset, alignmentInMemory(field.type, layout_));
      known->second.push_back(offset);
      offset = std::min(offset + sizeOf(field.type), kNoEnd);
    }
    return known->second;
  }

  uint64_t sizeOf(Type type) const { return sizeInMemory(type, layout_); }

  DataLayout layout_;
  Type declared_;
  uint64_t end_;
  uint64_t steps_ = 0;
  std::map<const void *, std::vector<uint64_t>> offsets_;  // Its entries never move.
};

}  // namespace

Overlay overlay(Type view, Type declared) {
  if (view == declared || !holdsReferences(view)) return {};
  Comparison comparison(declared);
  comparison.visit(view, 0);
  return comparison.result;
}

}  // namespace tenure::gc
