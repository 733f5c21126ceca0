// Stores and checks the types of the gc dialect.

#include "dialect/types.h"

#include "collector/description.h"
#include "dialect/dialect.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/TypeSwitch.h"
#include "mlir/Dialect/LLVMIR/LLVMTypes.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/DialectImplementation.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace tenure::gc::detail {

struct RecordTypeStorage : TypeStorage {
  using KeyTy = StringRef;

  explicit RecordTypeStorage(StringRef name) : name(name) {}

  bool operator==(KeyTy key) const { return key == name; }

  static RecordTypeStorage *construct(TypeStorageAllocator &allocator, KeyTy key) {
    return new (allocator.allocate<RecordTypeStorage>()) RecordTypeStorage(allocator.copyInto(key));
  }

  LogicalResult mutate(TypeStorageAllocator &allocator, ArrayRef<Field> body) {
    if (hasBody) return success(fields == body);
    fields = allocator.copyInto(body);
    for (auto [position, field] : llvm::enumerate(fields)) positions[field.name] = position;
    holdsReferences =
        llvm::any_of(fields, [](const Field &field) { return gc::holdsReferences(field.type); });
    hasBody = true;
    return success();
  }

  StringRef name;
  bool hasBody = false;
  bool holdsReferences = false;
  ArrayRef<Field> fields;
  DenseMap<StringAttr, unsigned> positions;
};

}  // namespace tenure::gc::detail

#define GET_TYPEDEF_CLASSES
#include "dialect/types.cc.inc"

namespace tenure::gc {
namespace {

bool isStorable(Type type) {
  if (auto vector = dyn_cast<VectorType>(type)) {
    return vector.getRank() == 1 && !vector.isScalable() && isStorable(vector.getElementType());
  }
  if (auto function = dyn_cast<FunctionType>(type)) {
    return llvm::all_of(function.getInputs(), isStorable) &&
           llvm::all_of(function.getResults(), isStorable);
  }
  if (type.isSignlessInteger()) return !type.isInteger(0);
  return isa<RefType, PtrType, HeapType, BoxType, ArrayType, RecordType, IndexType,
             LLVM::LLVMPointerType>(type) ||
         LLVM::isCompatibleFloatingPointType(type);
}

LogicalResult verifyStorable(Type type, EmitError emitError) {
  if (isStorable(type)) return success();
  return emitError() << type << " cannot be kept in memory; use a signless integer, index, float, "
                     << "vector, function, !llvm.ptr or gc type";
}

LogicalResult verifyNoTail(Type member, EmitError emitError) {
  if (!tailOf(member)) return success();
  return emitError()
         << member << " has a dynamic size; a dynamic array must be a whole object, or "
         << "the last field of one. For more dimensions, give gc.embox a flat array's extents";
}

Type innermostElementOf(Type type) {
  while (auto array = dyn_cast<ArrayType>(type)) type = array.getElementType();
  return type;
}

}  // namespace

void GcDialect::registerTypes() {
  addTypes<
#define GET_TYPEDEF_LIST
#include "dialect/types.cc.inc"
      >();
}

Type referentOf(Type address) {
  if (auto ref = dyn_cast<RefType>(address)) return ref.getReferent();
  if (auto ptr = dyn_cast<PtrType>(address)) return ptr.getReferent();
  if (auto heap = dyn_cast<HeapType>(address)) return heap.getReferent();
  return {};
}

Type memberAddress(Type address, Type member) {
  if (isa<RefType>(address)) return RefType::get(member);
  return PtrType::get(member);
}

ArrayType tailOf(Type type) {
  if (auto record = dyn_cast<RecordType>(type); record && !record.getFields().empty()) {
    type = record.getFields().back().type;
  }
  auto array = dyn_cast<ArrayType>(type);
  return array && array.isDynamic() ? array : ArrayType();
}

ArrayType indexedArrayOf(Type type) {
  if (auto array = dyn_cast<ArrayType>(type)) return array;
  return tailOf(type);
}

LogicalResult verifyComplete(Type type, EmitError emitError) {
  while (auto array = dyn_cast<ArrayType>(type)) {
    if (array.isUnranked()) return emitError() << type << " has an unknown rank; use a !gc.box";
    type = array.getElementType();
    if (failed(verifyNoTail(type, emitError))) return failure();
  }
  if (isa<NoneType>(type)) return emitError() << "the type is unknown ('none'); use gc.cast first";
  if (auto box = dyn_cast<BoxType>(type); box && !box.isKnown()) {
    return emitError() << "cannot keep a box of unknown rank or type in memory; use gc.rebox first";
  }
  // A body is checked when it is set, so there is no need to look inside one.
  if (auto record = dyn_cast<RecordType>(type); record && !record.hasBody()) {
    return emitError() << "record '" << record.getName() << "' has no body; define it before this";
  }
  return verifyStorable(type, emitError);
}

LogicalResult verifyFixedSize(Type type, EmitError emitError) {
  if (failed(verifyComplete(type, emitError))) return failure();
  if (!tailOf(type)) return success();
  return emitError() << "cannot use " << type << " whole, since it has a dynamic size; take its "
                     << "elements with gc.element";
}

bool holdsReferences(Type type) {
  type = innermostElementOf(type);
  if (auto record = dyn_cast<RecordType>(type)) return record.holdsReferences();
  if (auto box = dyn_cast<BoxType>(type)) return !box.getRaw();
  auto pointer = dyn_cast<LLVM::LLVMPointerType>(getElementTypeOrSelf(type));
  return isa<RefType>(type) || (pointer && pointer.getAddressSpace() == kReferenceAddressSpace);
}

LogicalResult RefType::verify(EmitError emitError, Type referent) {
  return isa<NoneType>(referent) ? success() : verifyStorable(referent, emitError);
}

LogicalResult PtrType::verify(EmitError emitError, Type referent) {
  return RefType::verify(emitError, referent);
}

LogicalResult HeapType::verify(EmitError emitError, Type referent) {
  return RefType::verify(emitError, referent);
}

LogicalResult ArrayType::verify(EmitError emitError, int64_t length, Type elementType) {
  if (length != kDynamic && length != kUnranked && length < 1) {
    return emitError() << "a fixed array needs at least one element";
  }
  auto inner = dyn_cast<ArrayType>(elementType);
  if (inner && (length == kUnranked || inner.isUnranked())) {
    return emitError() << "an array of unknown rank has no other dimensions";
  }
  return RefType::verify(emitError, elementType);
}

LogicalResult BoxType::verify(EmitError emitError, Type contents, bool /*raw*/) {
  if (failed(RefType::verify(emitError, contents))) return failure();
  unsigned rank = 0;
  for (; isa<ArrayType>(contents); contents = cast<ArrayType>(contents).getElementType()) ++rank;
  if (rank > kMaxRank) return emitError() << "a box has at most " << kMaxRank << " dimensions";
  return verifyNoTail(contents, emitError);
}

Type BoxType::contentsOf(ArrayRef<int64_t> extents, Type element) {
  for (int64_t extent : llvm::reverse(extents)) {
    element = ArrayType::get(element.getContext(), extent, element);
  }
  return element;
}

bool BoxType::hasRank() const {
  auto array = dyn_cast<ArrayType>(getContents());
  return array ? !array.isUnranked() : hasElementType();
}

bool BoxType::hasElementType() const { return !isa<NoneType>(getElementType()); }

SmallVector<int64_t> BoxType::getExtents() const {
  SmallVector<int64_t> extents;
  if (!hasRank()) return extents;
  for (Type type = getContents(); auto array = dyn_cast<ArrayType>(type);) {
    extents.push_back(array.getLength());
    type = array.getElementType();
  }
  return extents;
}

Type BoxType::getElementType() const { return innermostElementOf(getContents()); }

Type BoxType::getElementAddressType() const {
  if (getRaw()) return PtrType::get(getElementType());
  return RefType::get(getElementType());
}

// An offset, an extent and a stride for each dimension, and whatever the type leaves unknown.
unsigned BoxType::getNumIntegers() const {
  return 1 + (hasRank() ? 2 * getExtents().size() : 2 * kMaxRank + 1) + !hasElementType();
}

StringRef RecordType::getName() const { return getImpl()->name; }

bool RecordType::hasBody() const { return getImpl()->hasBody; }

bool RecordType::holdsReferences() const { return getImpl()->holdsReferences; }

ArrayRef<Field> RecordType::getFields() const { return getImpl()->fields; }

std::optional<unsigned> RecordType::findField(StringAttr name) const {
  auto found = getImpl()->positions.find(name);
  if (found == getImpl()->positions.end()) return std::nullopt;
  return found->second;
}

LogicalResult RecordType::setBody(ArrayRef<Field> fields, EmitError emitError) {
  DenseSet<StringAttr> names;
  for (const Field &field : fields) {
    auto fieldError = [&] {
      return emitError() << "field '" << field.name.getValue() << "' of '" << getName() << "': ";
    };
    if (!names.insert(field.name).second) return fieldError() << "the name is used twice";
    // A longer cycle fails the next check: one of its records has no body yet.
    if (innermostElementOf(field.type) == *this) {
      return fieldError() << "a record cannot contain itself; use a !gc.ref";
    }
    if (failed(verifyComplete(field.type, fieldError))) return failure();
    bool mayBeTail = &field == &fields.back() && isa<ArrayType>(field.type);
    if (!mayBeTail && failed(verifyNoTail(field.type, fieldError))) return failure();
  }
  if (succeeded(Base::mutate(fields))) return success();
  return emitError() << "record '" << getName() << "' is already defined as " << *this;
}

}  // namespace tenure::gc
