// Checks initial values against their types.

#include "dialect/initial_value.h"

#include <optional>

#include "mlir/Dialect/LLVMIR/LLVMTypes.h"

using namespace mlir;

namespace tenure::gc {
namespace {

std::optional<int64_t> lengthOf(Attribute value) {
  if (auto string = dyn_cast<StringAttr>(value)) return string.size();
  if (auto list = dyn_cast<ArrayAttr>(value)) return list.size();
  if (auto dense = dyn_cast<DenseIntOrFPElementsAttr>(value)) return dense.size();
  return std::nullopt;
}

// As in LLVM, both -1 and 255 fit in 8 bits.
bool fits(IntegerAttr value, Type type) {
  unsigned width = type.isIndex() ? 64 : type.getIntOrFloatBitWidth();
  const APInt &bits = value.getValue();
  return bits.isIntN(width) || (!value.getType().isUnsignedInteger() && bits.isSignedIntN(width));
}

class ValueVerifier {
 public:
  ValueVerifier(CheckSymbol checkSymbol, EmitError emitError)
      : checkSymbol_(checkSymbol), emitError_(emitError) {}

  LogicalResult verify(Attribute value, Type type) const {
    if (isZeroValue(value)) return success();
    if (auto record = dyn_cast<RecordType>(type)) return verifyRecord(value, record);
    if (auto array = dyn_cast<ArrayType>(type)) return verifyArray(value, array);
    if (auto variant = dyn_cast<VariantType>(type)) return verifyVariant(value, variant);
    if (isa<HeapType, BoxType>(type)) return mismatch(value, type, "unit");
    if (isa<RefType, PtrType, FunctionType, LLVM::LLVMPointerType>(type)) {
      auto symbol = dyn_cast<FlatSymbolRefAttr>(value);
      return symbol ? checkSymbol_(symbol, type) : mismatch(value, type, "a symbol, or unit");
    }
    if (type.isIntOrIndex()) {
      auto integer = dyn_cast<IntegerAttr>(value);
      return integer && fits(integer, type) ? success()
                                            : mismatch(value, type, "an integer in its range");
    }
    if (isa<FloatType>(type)) {
      return isa<FloatAttr>(value) ? success() : mismatch(value, type, "a float");
    }
    auto dense = dyn_cast<DenseIntOrFPElementsAttr>(value);
    return dense && dense.getType() == type ? success()
                                            : mismatch(value, type, "dense<...> of that type");
  }

 private:
  LogicalResult mismatch(Attribute value, Type type, StringRef expected) const {
    return emitError_() << "cannot initialize " << type << " with " << value << "; expected "
                        << expected;
  }

  LogicalResult verifyRecord(Attribute value, RecordType record) const {
    auto fields = dyn_cast<DictionaryAttr>(value);
    if (!fields) return mismatch(value, record, "{field = value, ...}");
    for (NamedAttribute field : fields) {
      std::optional<unsigned> position = record.findField(field.getName());
      if (!position) {
        return emitError_() << "record '" << record.getName() << "' has no field '"
                            << field.getName().getValue() << "'";
      }
      if (failed(verify(field.getValue(), record.getFields()[*position].type))) return failure();
    }
    return success();
  }

  LogicalResult verifyVariant(Attribute value, VariantType variant) const {
    auto entries = dyn_cast<DictionaryAttr>(value);
    if (!entries || entries.size() != 1) {
      return mismatch(value, variant, "{Case = [value, ...]} or {Case}");
    }
    NamedAttribute entry = *entries.begin();
    const Case *chosen = requireCase(variant, entry.getName(), emitError_);
    if (!chosen) return failure();
    if (isZeroValue(entry.getValue())) return success();
    auto list = dyn_cast<ArrayAttr>(entry.getValue());
    if (!list || list.size() != chosen->payload.size()) {
      return mismatch(value, variant, "a list with a value for each type of the case's payload");
    }
    for (auto [each, type] : llvm::zip(list, chosen->payload)) {
      if (failed(verify(each, type))) return failure();
    }
    return success();
  }

  LogicalResult verifyArray(Attribute value, ArrayType array) const {
    std::optional<int64_t> length = lengthOf(value);
    if (!length) return mismatch(value, array, "[value, ...], a string or dense<...>");
    if (!array.isDynamic() && *length != array.getLength()) {
      return emitError_() << "cannot initialize " << array << " with " << *length << " elements";
    }
    Type element = array.getElementType();
    if (auto list = dyn_cast<ArrayAttr>(value)) {
      return success(
          llvm::all_of(list, [&](Attribute each) { return succeeded(verify(each, element)); }));
    }
    auto dense = dyn_cast<DenseIntOrFPElementsAttr>(value);
    bool matches = dense ? dense.getType().getRank() == 1 && dense.getElementType() == element
                         : element.isInteger(8);
    return matches ? success() : mismatch(value, array, "a list of its elements");
  }

  CheckSymbol checkSymbol_;
  EmitError emitError_;
};

}  // namespace

LogicalResult verifyInitialValue(Attribute value, Type type, CheckSymbol checkSymbol,
                                 EmitError emitError) {
  return ValueVerifier(checkSymbol, emitError).verify(value, type);
}

bool isZeroValue(Attribute value) { return !value || isa<UnitAttr>(value); }

int64_t tailLengthOf(Attribute value, Type type) {
  if (isZeroValue(value)) return 0;
  if (auto record = dyn_cast<RecordType>(type)) {
    const Field &tail = record.getFields().back();
    return tailLengthOf(cast<DictionaryAttr>(value).get(tail.name), tail.type);
  }
  return lengthOf(value).value_or(0);
}

}  // namespace tenure::gc
