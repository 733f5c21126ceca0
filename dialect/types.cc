// Stores and checks the types of the gc dialect.

#include "dialect/types.h"

#include "collector/description.h"
#include "dialect/dialect.h"
#include "dialect/variant_layout.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/TypeSwitch.h"
#include "mlir/Dialect/LLVMIR/LLVMTypes.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/DialectImplementation.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace tenure::gc::detail {

// Of a type that its name identifies, and that gets its members later.
template <typename Storage>
struct NamedTypeStorage : TypeStorage {
  using KeyTy = StringRef;

  bool operator==(KeyTy key) const { return key == name; }

  static Storage *construct(TypeStorageAllocator &allocator, KeyTy key) {
    auto *storage = new (allocator.allocate<Storage>()) Storage();
    storage->name = allocator.copyInto(key);
    return storage;
  }

  StringRef name;
  DenseMap<StringAttr, unsigned> positions;

 private:
  friend Storage;
  NamedTypeStorage() = default;
};

struct RecordTypeStorage : NamedTypeStorage<RecordTypeStorage> {
  LogicalResult mutate(TypeStorageAllocator &allocator, ArrayRef<Field> body) {
    if (hasBody) return success(fields == body);
    fields = allocator.copyInto(body);
    for (auto [position, field] : llvm::enumerate(fields)) positions[field.name] = position;
    holdsReferences =
        llvm::any_of(fields, [](const Field &field) { return gc::holdsReferences(field.type); });
    hasBody = true;
    return success();
  }

  bool hasBody = false;
  bool holdsReferences = false;
  ArrayRef<Field> fields;
};

struct VariantTypeStorage : NamedTypeStorage<VariantTypeStorage> {
  LogicalResult mutate(TypeStorageAllocator &allocator, ArrayRef<Case> body,
                       const VariantLayout &bodyLayout) {
    if (!cases.empty()) return success(cases == body);
    SmallVector<Case> copies;
    for (const Case &each : body) {
      unsigned index = positions[each.name] = copies.size();
      copies.push_back({each.name, allocator.copyInto(each.payload), index});
    }
    cases = allocator.copyInto(ArrayRef(copies));
    layout = bodyLayout;
    return success();
  }

  ArrayRef<Case> cases;
  VariantLayout layout;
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
  if (auto buffer = dyn_cast<MemRefType>(type)) return buffer.isStrided();
  if (type.isSignlessInteger()) return !type.isInteger(0);
  return isa<RefType, PtrType, HeapType, BoxType, ArrayType, RecordType, VariantType, IndexType,
             LLVM::LLVMPointerType>(type) ||
         LLVM::isCompatibleFloatingPointType(type);
}

LogicalResult verifyStorable(Type type, EmitError emitError) {
  if (isStorable(type)) return success();
  return emitError() << type << " cannot be kept in memory; use a signless integer, index, float, "
                     << "vector, function, ranked memref, !llvm.ptr or gc type";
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

bool holdsMemRef(Type type, DenseSet<Type> &seen) {
  type = innermostElementOf(type);
  auto record = dyn_cast<RecordType>(type);
  if (!record) return isa<MemRefType>(type);
  return seen.insert(type).second && llvm::any_of(record.getFields(), [&](const Field &field) {
           return holdsMemRef(field.type, seen);
         });
}

StringRef kindOf(Type named) { return isa<RecordType>(named) ? "record" : "variant"; }

// Checks a type that the record or variant `owner` is to hold by value.
LogicalResult verifyMember(Type member, Type owner, EmitError emitError) {
  // A longer cycle fails the next check: one of its types has no body yet.
  if (innermostElementOf(member) == owner) {
    return emitError() << "a " << kindOf(owner) << " cannot contain itself; use a !gc.ref";
  }
  return verifyComplete(member, emitError);
}

// Files compare the two kinds of type by name alone.
template <typename Other>
LogicalResult verifyNameIsFree(Type named, EmitError emitError) {
  Type other = Other::get(named.getContext(), nameOf(named));
  if (!hasBody(other)) return success();
  return emitError() << "'" << nameOf(named) << "' is already the name of a " << kindOf(other)
                     << "; rename one of the two";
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

StringRef nameOf(Type type) {
  if (auto record = dyn_cast<RecordType>(type)) return record.getName();
  if (auto variant = dyn_cast<VariantType>(type)) return variant.getName();
  return {};
}

bool hasBody(Type type) {
  if (auto record = dyn_cast<RecordType>(type)) return record.hasBody();
  auto variant = dyn_cast<VariantType>(type);
  return variant && variant.hasBody();
}

const Case *requireCase(Type type, StringAttr name, EmitError emitError) {
  auto variant = dyn_cast<VariantType>(type);
  if (!variant) {
    emitError() << "expected a !gc.variant, but got " << type;
    return nullptr;
  }
  if (failed(verifyComplete(type, emitError))) return nullptr;
  const Case *found = variant.findCase(name);
  if (!found) {
    emitError() << "variant '" << variant.getName() << "' has no case '" << name.getValue() << "'";
  }
  return found;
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
  if (isa<RecordType, VariantType>(type) && !hasBody(type)) {
    return emitError() << kindOf(type) << " '" << nameOf(type)
                       << "' has no body; define it before this";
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
  if (auto variant = dyn_cast<VariantType>(type)) return variant.getLayout().slots() != 0;
  if (auto box = dyn_cast<BoxType>(type)) return !box.getRaw();
  if (isa<BaseMemRefType>(type)) return isManagedMemRef(type);
  auto pointer = dyn_cast<LLVM::LLVMPointerType>(getElementTypeOrSelf(type));
  return isa<RefType>(type) || (pointer && pointer.getAddressSpace() == kReferenceAddressSpace);
}

Type productOf(Type generator) {
  auto function = dyn_cast_if_present<FunctionType>(referentOf(generator));
  bool isGenerator = isa<RefType>(generator) && function && function.getNumInputs() == 0 &&
                     function.getNumResults() == 1;
  return isGenerator ? function.getResult(0) : Type();
}

bool isManagedMemRef(Type type) {
  auto buffer = dyn_cast<BaseMemRefType>(type);
  auto space = dyn_cast_if_present<IntegerAttr>(buffer ? buffer.getMemorySpace() : Attribute());
  return space && space.getValue() == kReferenceAddressSpace;
}

bool concernsCollector(Type type) {
  auto buffer = dyn_cast<BaseMemRefType>(type);
  return buffer && (isManagedMemRef(type) || holdsReferences(buffer.getElementType()));
}

bool isContiguousMemRef(Type type) {
  auto buffer = dyn_cast<MemRefType>(type);
  return buffer &&
         (buffer.getLayout().isIdentity() ||
          (buffer.hasStaticShape() && buffer.areTrailingDimsContiguous(buffer.getRank())));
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
  if (failed(verifyNameIsFree<VariantType>(*this, emitError))) return failure();
  DenseSet<StringAttr> names;
  for (const Field &field : fields) {
    auto fieldError = [&] {
      return emitError() << "field '" << field.name.getValue() << "' of '" << getName() << "': ";
    };
    if (!names.insert(field.name).second) return fieldError() << "the name is used twice";
    if (failed(verifyMember(field.type, *this, fieldError))) return failure();
    bool mayBeTail = &field == &fields.back() && isa<ArrayType>(field.type);
    if (!mayBeTail && failed(verifyNoTail(field.type, fieldError))) return failure();
  }
  if (succeeded(Base::mutate(fields))) return success();
  return emitError() << "record '" << getName() << "' is already defined as " << *this;
}

StringRef VariantType::getName() const { return getImpl()->name; }

ArrayRef<Case> VariantType::getCases() const { return getImpl()->cases; }

const VariantLayout &VariantType::getLayout() const { return getImpl()->layout; }

const Case *VariantType::findCase(StringAttr name) const {
  auto found = getImpl()->positions.find(name);
  return found == getImpl()->positions.end() ? nullptr : &getCases()[found->second];
}

LogicalResult VariantType::setBody(ArrayRef<Case> cases, EmitError emitError) {
  if (cases.empty()) return emitError() << "variant '" << getName() << "' needs at least one case";
  if (failed(verifyNameIsFree<RecordType>(*this, emitError))) return failure();
  DenseSet<StringAttr> names;
  DenseSet<Type> seen;
  VariantLayout layout;
  for (const Case &each : cases) {
    auto caseError = [&] {
      return emitError() << "case '" << each.name.getValue() << "' of '" << getName() << "': ";
    };
    if (!names.insert(each.name).second) return caseError() << "the name is used twice";
    for (Type type : each.payload) {
      if (failed(verifyMember(type, *this, caseError))) return failure();
      if (tailOf(type)) return caseError() << type << " has a dynamic size; use a !gc.ref to it";
      if (holdsMemRef(type, seen))
        return caseError() << "a payload has no memref; use a !gc.ref to it";
    }
    if (!layout.addCase(each.payload)) {
      return caseError() << "the payload has more than " << VariantLayout::kMaxScalars
                         << " scalars; use a !gc.ref to it";
    }
  }
  if (succeeded(Base::mutate(cases, layout))) return success();
  return emitError() << "variant '" << getName() << "' is already defined as " << *this;
}

}  // namespace tenure::gc
