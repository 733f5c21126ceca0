#include "tools/driver/debug_types.h"

#include "dialect/variant_layout.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "mlir/Dialect/LLVMIR/LLVMTypes.h"

namespace tenure::driver {
namespace {

using namespace llvm;

constexpr uint64_t kPointerBits = 64;

std::string textOf(mlir::Type type) {
  std::string text;
  raw_string_ostream(text) << type;
  return text;
}

}  // namespace

DIType *DebugTypes::of(mlir::Type type) {
  DIType *described = declare(type);
  while (!unfilled_.empty()) {
    mlir::Type next = unfilled_.pop_back_val();
    auto *whole = cast<DICompositeType>(known_.lookup(next));
    auto record = dyn_cast<gc::RecordType>(next);
    whole->replaceElements(builder_.getOrCreateArray(
        record ? membersOf(record, whole) : membersOf(cast<gc::VariantType>(next), whole)));
  }
  return described;
}

DIType *DebugTypes::declare(mlir::Type type) {
  if (auto found = known_.find(type); found != known_.end()) return found->second;
  DIType *made = make(type);
  return known_[type] = made;
}

// Null is `void`.
DIType *DebugTypes::make(mlir::Type type) {
  if (mlir::Type referent = gc::referentOf(type)) {
    // As in C, a dynamic array is reached through a pointer to its first element.
    auto array = dyn_cast<gc::ArrayType>(referent);
    if (array && array.isDynamic()) referent = array.getElementType();
    return builder_.createPointerType(declare(referent), kPointerBits);
  }
  if (isa<mlir::FunctionType, mlir::LLVM::LLVMPointerType>(type))
    return builder_.createPointerType(nullptr, kPointerBits);
  if (isa<mlir::NoneType>(type) ||
      failed(gc::verifyComplete(type, [] { return mlir::InFlightDiagnostic(); }))) {
    return nullptr;
  }
  if (isa<gc::RecordType, gc::VariantType>(type)) {
    unfilled_.push_back(type);
    return makeStruct(gc::nameOf(type), bitsOf(type));
  }
  if (auto array = dyn_cast<gc::ArrayType>(type)) {
    Metadata *range = builder_.getOrCreateSubrange(0, array.isDynamic() ? 0 : array.getLength());
    return builder_.createArrayType(bitsOf(type), 0, declare(array.getElementType()),
                                    builder_.getOrCreateArray(range));
  }
  if (!type.isIntOrIndexOrFloat()) return makeStruct(textOf(type), bitsOf(type));
  unsigned encoding = isa<mlir::FloatType>(type) ? dwarf::DW_ATE_float
                      : type.isInteger(1)        ? dwarf::DW_ATE_boolean
                      : type.isInteger(8)        ? dwarf::DW_ATE_signed_char
                                                 : dwarf::DW_ATE_signed;
  return builder_.createBasicType(textOf(type), bitsOf(type), encoding);
}

DICompositeType *DebugTypes::makeStruct(StringRef name, uint64_t bits) {
  DICompositeType *plain = builder_.createStructType(nullptr, name, nullptr, 0, bits, 0,
                                                     DINode::FlagZero, nullptr, DINodeArray());
  return MDNode::replaceWithDistinct(plain->clone());
}

DIType *DebugTypes::member(DIScope *owner, StringRef name, DIType *type, uint64_t offsetInBits) {
  return builder_.createMemberType(owner, name, nullptr, 0, type->getSizeInBits(), 0, offsetInBits,
                                   DINode::FlagZero, type);
}

SmallVector<Metadata *> DebugTypes::membersOf(gc::RecordType record, DIScope *owner) {
  SmallVector<Metadata *> members;
  uint64_t offset = 0;
  for (const gc::Field &field : record.getFields()) {
    offset = alignTo(offset, 8 * gc::alignmentInMemory(field.type, layout_));
    if (DIType *type = declare(field.type))
      members.push_back(member(owner, field.name.getValue(), type, offset));
    offset += bitsOf(field.type);
  }
  return members;
}

// The tag, and then a member for each case, all at offset zero. A case shows those of its values
// that lie in one piece.
SmallVector<Metadata *> DebugTypes::membersOf(gc::VariantType variant, DIScope *owner) {
  const gc::VariantLayout &layout = variant.getLayout();
  SmallVector<unsigned> widths(layout.slots(), kPointerBits);
  append_range(widths, layout.integerWidths());
  SmallVector<uint64_t> offsets;
  for (uint64_t end = 0; unsigned width : widths) {
    offsets.push_back(alignTo(end, width));
    end = offsets.back() + width;
  }

  SmallVector<Metadata *> names, members = {nullptr};
  for (const gc::Case &each : variant.getCases()) {
    names.push_back(builder_.createEnumerator(each.name.getValue(), each.index, true));
    if (each.payload.empty()) continue;
    DICompositeType *payload = makeStruct("", bitsOf(variant));
    SmallVector<Metadata *> values;
    for (const gc::Scalar &scalar : layout.place(each.payload)) {
      if (!scalar.path.empty() || scalar.lane || scalar.bits % 8 != 0 || scalar.shift % 8 != 0)
        continue;
      values.push_back(member(payload, "_" + std::to_string(scalar.value),
                              declare(each.payload[scalar.value]),
                              offsets[scalar.field] + scalar.shift));
    }
    payload->replaceElements(builder_.getOrCreateArray(values));
    members.push_back(member(owner, each.name.getValue(), payload, 0));
  }
  members.front() =
      member(owner, "tag",
             builder_.createEnumerationType(owner, "", nullptr, 0, widths.back(), 0,
                                            builder_.getOrCreateArray(names), nullptr),
             offsets.back());
  return members;
}

}  // namespace tenure::driver
