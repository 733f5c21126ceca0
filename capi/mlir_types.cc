#include "capi/tenure_mlir.h"
#include "dialect/dialect.h"
#include "llvm/ADT/TypeSwitch.h"
#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"

using namespace tenure::gc;

namespace {

static_assert(TENURE_DYNAMIC_LENGTH == ArrayType::kDynamic);
static_assert(TENURE_UNRANKED_LENGTH == ArrayType::kUnranked);

// Where a type is made.
class Place {
 public:
  explicit Place(MlirLocation location) : location_(unwrap(location)) {
    context()->getOrLoadDialect<GcDialect>();
  }

  mlir::MLIRContext *context() const { return location_.getContext(); }
  mlir::InFlightDiagnostic operator()() const { return mlir::emitError(location_); }
  mlir::StringAttr name(MlirStringRef text) const {
    return mlir::StringAttr::get(context(), unwrap(text));
  }

  // A null one is what an earlier error leaves.
  bool accepts(MlirType part) const {
    if (part.ptr && unwrap(part).getContext() == context()) return true;
    (*this)() << "a part of this type is null, or of another context";
    return false;
  }

  template <typename Type, typename... Parameters>
  MlirType make(MlirType part, Parameters... parameters) const {
    if (!accepts(part)) return {};
    return wrap(Type::getChecked(EmitError(*this), context(), parameters...));
  }

  template <typename Type>
  Type require(MlirType given, llvm::StringRef kind) const {
    auto type = accepts(given) ? mlir::dyn_cast<Type>(unwrap(given)) : nullptr;
    if (given.ptr && !type) (*this)() << unwrap(given) << " is not a " << kind;
    return type;
  }

 private:
  mlir::Location location_;
};

template <typename Type>
Type as(MlirType type) {
  return mlir::dyn_cast_or_null<Type>(unwrap(type));
}

llvm::ArrayRef<Field> fieldsOf(MlirType type) {
  return as<RecordType>(type) ? as<RecordType>(type).getFields() : llvm::ArrayRef<Field>();
}

llvm::ArrayRef<Case> casesOf(MlirType type) {
  return as<VariantType>(type) ? as<VariantType>(type).getCases() : llvm::ArrayRef<Case>();
}

}  // namespace

TenureTypeKind tenure_type_kind(MlirType type) {
  if (!type.ptr) return TENURE_TYPE_OTHER;
  return llvm::TypeSwitch<mlir::Type, TenureTypeKind>(unwrap(type))
      .Case([](RefType) { return TENURE_TYPE_REF; })
      .Case([](PtrType) { return TENURE_TYPE_PTR; })
      .Case([](HeapType) { return TENURE_TYPE_HEAP; })
      .Case([](BoxType) { return TENURE_TYPE_BOX; })
      .Case([](ArrayType) { return TENURE_TYPE_ARRAY; })
      .Case([](RecordType) { return TENURE_TYPE_RECORD; })
      .Case([](VariantType) { return TENURE_TYPE_VARIANT; })
      .Default([](mlir::Type) { return TENURE_TYPE_OTHER; });
}

MlirType tenure_ref_type(MlirLocation location, MlirType referent) {
  return Place(location).make<RefType>(referent, unwrap(referent));
}

MlirType tenure_ptr_type(MlirLocation location, MlirType referent) {
  return Place(location).make<PtrType>(referent, unwrap(referent));
}

MlirType tenure_heap_type(MlirLocation location, MlirType referent) {
  return Place(location).make<HeapType>(referent, unwrap(referent));
}

MlirType tenure_box_type(MlirLocation location, MlirType contents, bool raw) {
  return Place(location).make<BoxType>(contents, unwrap(contents), raw);
}

MlirType tenure_array_type(MlirLocation location, int64_t length, MlirType element) {
  return Place(location).make<ArrayType>(element, length, unwrap(element));
}

MlirType tenure_inner_type(MlirType type) {
  if (auto box = as<BoxType>(type)) return wrap(box.getContents());
  if (auto array = as<ArrayType>(type)) return wrap(array.getElementType());
  return type.ptr ? wrap(referentOf(unwrap(type))) : type;
}

int64_t tenure_array_length(MlirType array) {
  return as<ArrayType>(array) ? as<ArrayType>(array).getLength() : 0;
}

bool tenure_box_is_raw(MlirType box) { return as<BoxType>(box) && as<BoxType>(box).getRaw(); }

MlirType tenure_record_type(MlirLocation location, MlirStringRef name) {
  return wrap(RecordType::get(Place(location).context(), unwrap(name)));
}

MlirType tenure_variant_type(MlirLocation location, MlirStringRef name) {
  return wrap(VariantType::get(Place(location).context(), unwrap(name)));
}

MlirStringRef tenure_type_name(MlirType type) { return wrap(type.ptr ? nameOf(unwrap(type)) : ""); }

bool tenure_type_has_body(MlirType type) { return type.ptr && hasBody(unwrap(type)); }

bool tenure_set_record_body(MlirLocation location, MlirType record, const TenureField *fields,
                            size_t count) {
  Place place(location);
  std::vector<Field> body;
  for (const TenureField &field : llvm::ArrayRef(fields, count)) {
    if (!place.accepts(field.type)) return false;
    body.push_back({place.name(field.name), unwrap(field.type)});
  }
  auto type = place.require<RecordType>(record, "record");
  return type && succeeded(type.setBody(body, place));
}

bool tenure_set_variant_body(MlirLocation location, MlirType variant, const TenureCase *cases,
                             size_t count) {
  Place place(location);
  std::vector<std::vector<mlir::Type>> payloads(count);
  std::vector<Case> body;
  for (auto [given, payload] : llvm::zip(llvm::ArrayRef(cases, count), payloads)) {
    for (MlirType part : llvm::ArrayRef(given.payload, given.payload_count)) {
      if (!place.accepts(part)) return false;
      payload.push_back(unwrap(part));
    }
    body.push_back({place.name(given.name), payload});
  }
  auto type = place.require<VariantType>(variant, "variant");
  return type && succeeded(type.setBody(body, place));
}

size_t tenure_member_count(MlirType type) { return fieldsOf(type).size() + casesOf(type).size(); }

TenureField tenure_record_field(MlirType record, size_t index) {
  if (index >= fieldsOf(record).size()) return {};
  const Field &field = fieldsOf(record)[index];
  return {wrap(field.name.getValue()), wrap(field.type)};
}

TenureCase tenure_variant_case(MlirType variant, size_t index) {
  if (index >= casesOf(variant).size()) return {};
  const Case &chosen = casesOf(variant)[index];
  // Each of the two is one pointer to the type's storage.
  static_assert(sizeof(MlirType) == sizeof(mlir::Type));
  return {wrap(chosen.name.getValue()), reinterpret_cast<const MlirType *>(chosen.payload.data()),
          chosen.payload.size()};
}
