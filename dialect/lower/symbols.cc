// Lowers globals, static objects and layouts to LLVM globals. A static object is one in the address
// space of references. A tail takes its real length in the global's type.

#include "collector/description.h"
#include "dialect/initial_value.h"
#include "dialect/lower/patterns.h"
#include "dialect/lower/variants.h"
#include "llvm/ADT/APSInt.h"

using namespace mlir;

namespace tenure::gc {
namespace {

Type withTailLength(Type lowered, int64_t length) {
  if (auto array = dyn_cast<LLVM::LLVMArrayType>(lowered)) {
    return LLVM::LLVMArrayType::get(array.getElementType(), length);
  }
  SmallVector<Type> fields(cast<LLVM::LLVMStructType>(lowered).getBody());
  fields.back() = withTailLength(fields.back(), length);
  return LLVM::LLVMStructType::getLiteral(lowered.getContext(), fields);
}

// An integer or float as a value of `lowered`.
Attribute convertNumber(Attribute value, Type lowered) {
  if (isZeroValue(value)) return Builder(lowered.getContext()).getZeroAttr(lowered);
  if (auto integer = dyn_cast<IntegerAttr>(value)) {
    bool isUnsigned = integer.getType().isUnsignedInteger() || integer.getType().isInteger(1);
    APSInt bits(integer.getValue(), isUnsigned);
    return IntegerAttr::get(lowered, bits.extOrTrunc(lowered.getIntOrFloatBitWidth()));
  }
  APFloat number = cast<FloatAttr>(value).getValue();
  bool losesInfo = false;
  number.convert(cast<FloatType>(lowered).getFloatSemantics(), APFloat::rmNearestTiesToEven,
                 &losesInfo);
  return FloatAttr::get(lowered, number);
}

// Builds the operations of one global's initializer from a verified initial value.
class Initializer {
 public:
  Initializer(LLVM::GlobalOp global, const TypeConverter &types)
      : types_(types), builder_(global.getContext()), loc_(global.getLoc()) {
    builder_.createBlock(&global.getInitializerRegion());
  }

  void yield(Attribute value, Type type, Type lowered) {
    LLVM::ReturnOp::create(builder_, loc_, build(value, type, lowered));
  }

 private:
  Value build(Attribute value, Type type, Type lowered) {
    if (isZeroValue(value)) return zero(lowered);
    if (auto record = dyn_cast<RecordType>(type)) {
      return buildRecord(cast<DictionaryAttr>(value), record, cast<LLVM::LLVMStructType>(lowered));
    }
    if (auto array = dyn_cast<ArrayType>(type)) {
      return buildArray(value, array, cast<LLVM::LLVMArrayType>(lowered));
    }
    if (auto variant = dyn_cast<VariantType>(type)) {
      return buildVariant(*cast<DictionaryAttr>(value).begin(), variant, lowered);
    }
    if (auto symbol = dyn_cast<FlatSymbolRefAttr>(value)) {
      return LLVM::AddressOfOp::create(builder_, loc_, lowered, symbol);
    }
    if (auto dense = dyn_cast<DenseElementsAttr>(value)) {
      return constant(dense.bitcast(cast<VectorType>(lowered).getElementType()), lowered);
    }
    return constant(convertNumber(value, lowered), lowered);
  }

  Value buildRecord(DictionaryAttr fields, RecordType record, LLVM::LLVMStructType lowered) {
    Value result = zero(lowered);
    for (auto [position, field] : llvm::enumerate(record.getFields())) {
      result =
          insert(result, position, fields.get(field.name), field.type, lowered.getBody()[position]);
    }
    return result;
  }

  Value buildVariant(NamedAttribute entry, VariantType variant, Type lowered) {
    const Case &chosen = *variant.findCase(entry.getName());
    auto list = dyn_cast<ArrayAttr>(entry.getValue());
    SmallVector<Value> payload;
    for (auto [position, type] : llvm::enumerate(chosen.payload)) {
      payload.push_back(build(list ? list[position] : Attribute(), type, types_.convertType(type)));
    }
    return packVariant(builder_, loc_, variant, lowered, chosen, payload);
  }

  Value buildArray(Attribute value, ArrayType array, LLVM::LLVMArrayType lowered) {
    if (lowered.getNumElements() == 0) return zero(lowered);
    Type element = lowered.getElementType();
    if (auto string = dyn_cast<StringAttr>(value)) {
      return constant(builder_.getStringAttr(string.getValue()), lowered);
    }
    if (auto dense = dyn_cast<DenseElementsAttr>(value)) {
      return constant(dense.reshape(RankedTensorType::get({dense.size()}, dense.getElementType()))
                          .bitcast(element),
                      lowered);
    }
    auto list = cast<ArrayAttr>(value);
    if (element.isIntOrFloat()) {
      auto numbers =
          llvm::map_to_vector(list, [&](Attribute each) { return convertNumber(each, element); });
      auto shape = RankedTensorType::get({static_cast<int64_t>(list.size())}, element);
      return constant(DenseElementsAttr::get(shape, numbers), lowered);
    }
    Value result = zero(lowered);
    for (auto [position, each] : llvm::enumerate(list)) {
      result = insert(result, position, each, array.getElementType(), element);
    }
    return result;
  }

  Value insert(Value aggregate, size_t position, Attribute value, Type type, Type lowered) {
    if (isZeroValue(value)) return aggregate;
    auto index = static_cast<int64_t>(position);
    return LLVM::InsertValueOp::create(builder_, loc_, aggregate, build(value, type, lowered),
                                       ArrayRef(index));
  }

  Value zero(Type type) { return LLVM::ZeroOp::create(builder_, loc_, type); }

  Value constant(Attribute value, Type type) {
    return LLVM::ConstantOp::create(builder_, loc_, type, value);
  }

  const TypeConverter &types_;
  OpBuilder builder_;
  Location loc_;
};

template <typename VariableOp>
Lowered lower(VariableOp op, typename VariableOp::Adaptor, const Lowering &to) {
  constexpr bool kIsObject = std::is_same_v<VariableOp, StaticOp>;
  Type type = op.getContentType();
  Attribute value = op.getInitialValueAttr();
  Type lowered = to.types.convertType(type);
  Type sized = tailOf(type) ? withTailLength(lowered, tailLengthOf(value, type)) : lowered;
  bool isDefinition = !op.getExternal();
  auto linkage = isDefinition && op.isPrivate() ? LLVM::Linkage::Internal : LLVM::Linkage::External;

  auto global =
      to.create<LLVM::GlobalOp>(sized, op.getConstant(), linkage, op.getSymName(), Attribute(),
                                /*alignment=*/0, kIsObject ? kReferenceAddressSpace : 0);
  if (!isDefinition) return {};
  Initializer(global, to.types).yield(value, type, sized);
  if (kIsObject) to.symbols.bindLayout(global, type);
  return {};
}

Lowered lower(LayoutOp op, LayoutOp::Adaptor, const Lowering &to) {
  to.symbols.setWord(op.getObjectType(), op.getWord(), to.loc);
  return {};
}

Lowered lower(AddressOfOp op, AddressOfOp::Adaptor, const Lowering &to) {
  return {to.create<LLVM::AddressOfOp>(to.typeOf(op), op.getSymbolAttr())};
}

}  // namespace

void addSymbolPatterns(Patterns &patterns) {
  patterns.add<AddressOfOp, GlobalOp, LayoutOp, StaticOp>(
      [](auto... arguments) { return lower(arguments...); });
}

}  // namespace tenure::gc
