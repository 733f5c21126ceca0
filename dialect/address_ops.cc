// Types, verifies and folds the operations that compute and compare addresses.

#include <string>

#include "dialect/dialect.h"
#include "dialect/op_support.h"
#include "dialect/overlay.h"
#include "mlir/IR/Builders.h"

using namespace mlir;

namespace tenure::gc {
namespace {

// Null after an error.
ArrayType indexedArray(Type base, EmitError emitError) {
  Type referent = completeReferent(base, emitError);
  if (!referent) return {};
  if (ArrayType array = indexedArrayOf(referent)) return array;
  emitError() << "expected the address of an array, or of a record that ends in a dynamic array, "
              << "but got " << base;
  return {};
}

// The collector goes by the type that memory was made with, whatever the program views it as.
std::string viewProblem(Type declared, Type view) {
  if (!declared || !view) return {};
  auto [verdict, offset] = overlay(view, declared);
  if (verdict == Overlay::Verdict::kSound) return {};
  if (verdict == Overlay::Verdict::kTooIntricate) {
    return "they have too many references to compare; cast to the referent 'none' in between";
  }
  return "the reference at byte " + std::to_string(offset) +
         " would lie over plain data, where the collector does not see it; use a !gc.variant for a "
         "sum type, or the referent 'none' for an address of unknown type";
}

// Why the cast is refused. Empty if it is not.
std::string castProblem(Type from, Type to) {
  if (!addressSpaceOf(from) || !addressSpaceOf(to)) {
    return "each must be a !gc.ref, a !gc.ptr, a !gc.heap or an !llvm.ptr";
  }
  if (addressSpaceOf(from) != addressSpaceOf(to)) {
    return "they are in different address spaces; only gc.pin makes a reference a raw pointer";
  }
  if (isa<RefType>(from) && isa<RefType>(to) && tailOf(referentOf(to))) {
    auto array = dyn_cast<ArrayType>(referentOf(from));
    if (array && !array.isDynamic()) return "a fixed array does not record its length";
  }
  return viewProblem(referentOf(from), referentOf(to));
}

}  // namespace

LogicalResult FieldOp::inferReturnTypes(MLIRContext *, std::optional<Location> loc, Adaptor adaptor,
                                        SmallVectorImpl<Type> &results) {
  auto emitError = errorAt(loc);
  Type base = adaptor.getBase().getType();
  Type referent = completeReferent(base, emitError);
  if (!referent) return failure();
  auto record = dyn_cast<RecordType>(referent);
  if (!record) return emitError() << "expected the address of a record, but got " << base;
  StringRef name = adaptor.getField();
  std::optional<unsigned> position = record.findField(adaptor.getFieldAttr());
  if (!position) {
    return emitError() << "record '" << record.getName() << "' has no field '" << name << "'";
  }
  Type field = record.getFields()[*position].type;
  if (tailOf(field)) {
    return emitError() << "field '" << name << "' is a dynamic array; apply gc.element or "
                       << "gc.length to the record itself";
  }
  results.push_back(memberAddress(base, field));
  return success();
}

LogicalResult ElementOp::inferReturnTypes(MLIRContext *, std::optional<Location> loc,
                                          Adaptor adaptor, SmallVectorImpl<Type> &results) {
  Type base = adaptor.getBase().getType();
  ArrayType array = indexedArray(base, errorAt(loc));
  if (!array) return failure();
  results.push_back(memberAddress(base, array.getElementType()));
  return success();
}

LogicalResult OffsetOp::verify() { return verifyFixedSize(referentOf(getType()), errorAt(*this)); }

OpFoldResult OffsetOp::fold(FoldAdaptor adaptor) {
  auto step = dyn_cast_if_present<IntegerAttr>(adaptor.getIndex());
  return step && step.getValue().isZero() ? unlessCyclic(getBase(), *this) : Value();
}

LogicalResult LengthOp::verify() {
  Type base = getBase().getType();
  ArrayType array = indexedArray(base, errorAt(*this));
  if (!array) return failure();
  if (array.isDynamic() && !isa<RefType>(base)) {
    return emitOpError("needs a !gc.ref, since only managed objects record their length");
  }
  return success();
}

OpFoldResult LengthOp::fold(FoldAdaptor /*adaptor*/) {
  ArrayType array = indexedArrayOf(referentOf(getBase().getType()));
  if (!array.isDynamic()) return IntegerAttr::get(getType(), array.getLength());
  auto allocation = stripCasts(getBase()).getDefiningOp<NewOp>();
  Value count = allocation ? allocation.getCount() : Value();
  if (!count) return {};
  if (count.getType() == getType()) return count;
  std::optional<int64_t> constant = constantOf(count);
  return constant ? IntegerAttr::get(getType(), *constant) : OpFoldResult();
}

Speculation::Speculatability LengthOp::getSpeculatability() {
  bool isSafe = !tailOf(referentOf(getBase().getType())) ||
                isa_and_present<NewOp, AddressOfOp>(getBase().getDefiningOp());
  return isSafe ? Speculation::Speculatable : Speculation::NotSpeculatable;
}

LogicalResult CastOp::verify() {
  std::string problem = castProblem(getAddress().getType(), getType());
  if (problem.empty()) return success();
  return emitOpError() << "cannot cast " << getAddress().getType() << " to " << getType() << ": "
                       << problem;
}

// No cast changes the bits or leaves its address space, so any that lie between are redundant.
OpFoldResult CastOp::fold(FoldAdaptor /*adaptor*/) {
  if (getAddress().getType() == getType()) return unlessCyclic(getAddress(), *this);
  Value first = stripCasts(getAddress());
  if (first.getDefiningOp<CastOp>()) return {};  // A cycle, in unreachable code.
  if (first.getType() == getType()) return first;
  if (first == getAddress() || !castProblem(first.getType(), getType()).empty()) return {};
  getAddressMutable().assign(first);
  return getResult();
}

OpFoldResult IsNullOp::fold(FoldAdaptor /*adaptor*/) {
  Value address = stripCasts(getAddress());
  if (isZero(address)) return BoolAttr::get(getContext(), true);
  if (!isa_and_present<AllocaOp, AllocMemOp, NewOp>(address.getDefiningOp())) return {};
  return BoolAttr::get(getContext(), false);
}

OpFoldResult EqualOp::fold(FoldAdaptor /*adaptor*/) {
  if (stripCasts(getLhs()) != stripCasts(getRhs())) return {};
  return BoolAttr::get(getContext(), true);
}

}  // namespace tenure::gc
