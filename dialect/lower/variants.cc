// Lowers the operations on variants, by moving scalars between payloads and the fields of
// dialect/variant_layout.h. Only plain data is ever converted to or from an integer.

#include "dialect/lower/variants.h"

#include "dialect/lower/patterns.h"
#include "dialect/variant_layout.h"

using namespace mlir;

namespace tenure::gc {
namespace {

constexpr unsigned kWordBits = VariantLayout::kWordBits;

ArrayRef<Type> fieldsOf(Type lowered) { return cast<LLVM::LLVMStructType>(lowered).getBody(); }

int64_t tagFieldOf(Type lowered) { return static_cast<int64_t>(fieldsOf(lowered).size()) - 1; }

SmallVector<int64_t, 2> slotOf(const Scalar &scalar) {
  SmallVector<int64_t, 2> position = {scalar.field};
  if (scalar.kind == Scalar::Kind::kInterior) position.push_back(1);
  return position;
}

// LLVM's instructions on scalars, leaving out those that would do nothing.
struct ScalarBuilder {
  OpBuilder &builder;
  Location loc;

  template <typename Op, typename... Arguments>
  Value create(Arguments &&...arguments) const {
    return Op::create(builder, loc, std::forward<Arguments>(arguments)...);
  }

  Value integer(Type type, int64_t value) const {
    return create<LLVM::ConstantOp>(
        type, builder.getIntegerAttr(type, APInt(type.getIntOrFloatBitWidth(), value)));
  }

  Value resize(Value bits, Type type) const {
    unsigned from = bits.getType().getIntOrFloatBitWidth(), to = type.getIntOrFloatBitWidth();
    if (from == to) return bits;
    return from < to ? create<LLVM::ZExtOp>(type, bits) : create<LLVM::TruncOp>(type, bits);
  }

  template <typename Shift>
  Value shift(Value bits, unsigned distance) const {
    return distance == 0 ? bits : create<Shift>(bits, integer(bits.getType(), distance));
  }

  // `whole` is null before its first part.
  void merge(Value &whole, Value part, Type type, unsigned distance) const {
    part = shift<LLVM::ShlOp>(resize(part, type), distance);
    whole = whole ? create<LLVM::OrOp>(whole, part) : part;
  }

  Value toBits(Value data, Type type) const {
    if (isa<IntegerType>(data.getType())) return data;
    if (isa<FloatType>(data.getType())) return create<LLVM::BitcastOp>(type, data);
    return create<LLVM::PtrToIntOp>(type, data);
  }

  Value fromBits(Value bits, Type type) const {
    if (isa<IntegerType>(type)) return resize(bits, type);
    if (isa<FloatType>(type)) return create<LLVM::BitcastOp>(type, bits);
    return create<LLVM::IntToPtrOp>(type, bits);
  }

  Value member(Value whole, ArrayRef<int64_t> path) const {
    return path.empty() ? whole : create<LLVM::ExtractValueOp>(whole, path);
  }

  Value withMember(Value whole, ArrayRef<int64_t> path, Value part) const {
    return path.empty() ? part : create<LLVM::InsertValueOp>(whole, part, path);
  }

  Value read(Value whole, const Scalar &scalar) const {
    Value part = member(whole, scalar.path);
    if (!scalar.lane) return part;
    return create<LLVM::ExtractElementOp>(part, integer(builder.getI32Type(), *scalar.lane));
  }

  Value write(Value whole, const Scalar &scalar, Value part) const {
    if (scalar.lane) {
      part = create<LLVM::InsertElementOp>(member(whole, scalar.path), part,
                                           integer(builder.getI32Type(), *scalar.lane));
    }
    return withMember(whole, scalar.path, part);
  }
};

Type typeOf(const Scalar &scalar, Type whole) {
  for (int64_t index : scalar.path) {
    auto array = dyn_cast<LLVM::LLVMArrayType>(whole);
    whole = array ? array.getElementType() : fieldsOf(whole)[index];
  }
  return scalar.lane ? cast<VectorType>(whole).getElementType() : whole;
}

Value tagOf(Value variant, const ScalarBuilder &build) {
  return build.member(variant, tagFieldOf(variant.getType()));
}

Value isCase(Value variant, const Case &wanted, const ScalarBuilder &build) {
  Value tag = tagOf(variant, build);
  return build.create<LLVM::ICmpOp>(LLVM::ICmpPredicate::eq, tag,
                                    build.integer(tag.getType(), wanted.index));
}

Lowered lower(MakeOp op, MakeOp::Adaptor operands, const Lowering &to) {
  return {packVariant(to.rewriter, to.loc, op.getType(), to.typeOf(op),
                      *op.getType().findCase(op.getCaseNameAttr()), operands.getPayload())};
}

Lowered lower(IsCaseOp op, IsCaseOp::Adaptor operands, const Lowering &to) {
  return {isCase(operands.getVariant(), *op.getVariant().getType().findCase(op.getCaseNameAttr()),
                 {to.rewriter, to.loc})};
}

Lowered lower(CaseIndexOp op, CaseIndexOp::Adaptor operands, const Lowering &to) {
  ScalarBuilder build = {to.rewriter, to.loc};
  return {build.resize(tagOf(operands.getVariant(), build), op.getType())};
}

Lowered lower(UnpackOp op, UnpackOp::Adaptor operands, const Lowering &to) {
  ScalarBuilder build = {to.rewriter, to.loc};
  VariantType type = op.getVariant().getType();
  const Case &wanted = *type.findCase(op.getCaseNameAttr());
  Value matches = isCase(operands.getVariant(), wanted, build);
  // Another case's fields read as zero. LLVM deletes this wherever the case has been tested.
  auto field = [&](ArrayRef<int64_t> position) {
    Value held = build.member(operands.getVariant(), position);
    return build.create<LLVM::SelectOp>(matches, held, build.create<LLVM::ZeroOp>(held.getType()));
  };
  auto data = [&](const Scalar &scalar, Type lowered) {
    Value bits;
    for (unsigned done = 0; done < scalar.bits; done += kWordBits) {
      Value word = build.shift<LLVM::LShrOp>(field(scalar.field + done / kWordBits), scalar.shift);
      build.merge(bits, word, to.rewriter.getIntegerType(scalar.bits), done);
    }
    return build.fromBits(bits, lowered);
  };

  Lowered payload;
  for (Value result : op.getPayload())
    payload.push_back(to.create<LLVM::ZeroOp>(to.typeOf(result)));
  for (const Scalar &scalar : type.getLayout().place(wanted.payload)) {
    Value &whole = payload[scalar.value];
    Value part = scalar.kind == Scalar::Kind::kData ? data(scalar, typeOf(scalar, whole.getType()))
                                                    : field(slotOf(scalar));
    whole = build.write(whole, scalar, part);
  }
  return payload;
}

}  // namespace

Value packVariant(OpBuilder &builder, Location loc, VariantType type, Type lowered,
                  const Case &chosen, ValueRange payload) {
  ScalarBuilder build = {builder, loc};
  ArrayRef<Type> fields = fieldsOf(lowered);
  std::vector<Scalar> scalars = type.getLayout().place(chosen.payload);

  // One scalar that is poison must not spoil the others in its word. An initial value has none.
  SmallVector<bool> needsFreeze(fields.size());
  if (!isa<LLVM::GlobalOp>(builder.getInsertionBlock()->getParentOp())) {
    for (const Scalar &scalar : scalars) needsFreeze[scalar.field] |= scalar.shift != 0;
  }

  Value variant = build.create<LLVM::ZeroOp>(lowered);
  SmallVector<Value> words(fields.size());
  for (const Scalar &scalar : scalars) {
    Value part = build.read(payload[scalar.value], scalar);
    if (scalar.kind != Scalar::Kind::kData) {
      variant = build.withMember(variant, slotOf(scalar), part);
      continue;
    }
    if (needsFreeze[scalar.field]) part = build.create<LLVM::FreezeOp>(part);
    Value bits = build.toBits(part, builder.getIntegerType(scalar.bits));
    for (unsigned done = 0, field = scalar.field; done < scalar.bits; done += kWordBits, ++field) {
      build.merge(words[field], build.shift<LLVM::LShrOp>(bits, done), fields[field], scalar.shift);
    }
  }
  words.back() = build.integer(fields.back(), chosen.index);
  for (auto [field, word] : llvm::enumerate(words)) {
    if (word) variant = build.withMember(variant, static_cast<int64_t>(field), word);
  }
  return variant;
}

void addVariantPatterns(Patterns &patterns) {
  patterns.add<CaseIndexOp, IsCaseOp, MakeOp, UnpackOp>(
      [](auto... arguments) { return lower(arguments...); });
}

}  // namespace tenure::gc
