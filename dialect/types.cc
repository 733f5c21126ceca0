// Stores, checks, parses and prints the types of the gc dialect.
//
// Inside a record's body, a record behind an address or in a signature is printed by name alone.
// That ends every cycle, and keeps a graph of records from being printed once for each path through
// it. The result always parses back, because whatever needs a record's body (an operation, or
// another record that holds it by value) prints that body itself.

#include "dialect/types.h"

#include <string>

#include "dialect/dialect.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/TypeSwitch.h"
#include "mlir/Dialect/LLVMIR/LLVMTypes.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/DialectImplementation.h"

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
    hasBody = true;
    return success();
  }

  StringRef name;
  bool hasBody = false;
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
  return isa<RefType, PtrType, ArrayType, RecordType, IndexType, LLVM::LLVMPointerType>(type) ||
         LLVM::isCompatibleFloatingPointType(type);
}

LogicalResult verifyStorable(Type type, EmitError emitError) {
  if (isStorable(type)) return success();
  return emitError() << type << " cannot be kept in memory; use a signless integer, index, float, "
                     << "vector, function, !llvm.ptr or gc type";
}

LogicalResult verifyNoTail(Type member, EmitError emitError) {
  if (!tailOf(member)) return success();
  return emitError() << member << " has a dynamic size; a dynamic array must be a whole object, or "
                     << "the last field of one";
}

Type innermostElementOf(Type type) {
  while (auto array = dyn_cast<ArrayType>(type)) type = array.getElementType();
  return type;
}

void printLength(AsmPrinter &printer, ArrayType array) {
  if (array.isDynamic()) {
    printer << "? x ";
  } else {
    printer << array.getLength() << " x ";
  }
}

// Prints part of a field's type. `byValue` is whether the field's layout depends on it.
void printMember(AsmPrinter &printer, Type type, bool byValue) {
  auto printList = [&](TypeRange types) {
    printer << "(";
    llvm::interleaveComma(types, printer, [&](Type each) { printMember(printer, each, false); });
    printer << ")";
  };
  if (Type referent = referentOf(type)) {
    printer << (isa<RefType>(type) ? "!gc.ref<" : "!gc.ptr<");
    printMember(printer, referent, false);
    printer << ">";
  } else if (auto array = dyn_cast<ArrayType>(type)) {
    printer << "!gc.array<";
    printLength(printer, array);
    printMember(printer, array.getElementType(), byValue);
    printer << ">";
  } else if (auto function = dyn_cast<FunctionType>(type)) {
    printList(function.getInputs());
    printer << " -> ";
    printList(function.getResults());
  } else if (auto record = dyn_cast<RecordType>(type); record && !byValue) {
    printer << "!gc.record<";
    printer.printKeywordOrString(record.getName());
    printer << ">";
  } else {
    printer << type;
  }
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
  return {};
}

Type withReferent(Type address, Type referent) {
  if (isa<RefType>(address)) return RefType::get(referent);
  return PtrType::get(referent);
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
  if (failed(verifyStorable(type, emitError))) return failure();
  // A body is checked when it is set, so there is no need to look inside one.
  auto record = dyn_cast<RecordType>(innermostElementOf(type));
  if (!record) return success();
  if (!record.hasBody()) {
    return emitError() << "record '" << record.getName() << "' has no body; define it before this";
  }
  // An array may have been named before its element had a body.
  return record == type ? success() : verifyNoTail(record, emitError);
}

LogicalResult RefType::verify(EmitError emitError, Type referent) {
  return isa<NoneType>(referent) ? success() : verifyStorable(referent, emitError);
}

LogicalResult PtrType::verify(EmitError emitError, Type referent) {
  return RefType::verify(emitError, referent);
}

LogicalResult ArrayType::verify(EmitError emitError, int64_t length, Type elementType) {
  if (length != kDynamic && length < 1) {
    return emitError() << "a fixed array needs at least one element";
  }
  if (failed(verifyStorable(elementType, emitError))) return failure();
  return verifyNoTail(elementType, emitError);
}

Type ArrayType::parse(AsmParser &parser) {
  SMLoc location = parser.getCurrentLocation();
  SmallVector<int64_t, 1> lengths;
  Type element;
  if (parser.parseLess() || parser.parseDimensionList(lengths) || parser.parseType(element) ||
      parser.parseGreater()) {
    return {};
  }
  if (lengths.size() != 1) {
    parser.emitError(location, "expected one length, as in '<4 x T>' or '<? x T>'");
    return {};
  }
  return parser.getChecked<ArrayType>(location, parser.getContext(), lengths.front(), element);
}

void ArrayType::print(AsmPrinter &printer) const {
  printer << "<";
  printLength(printer, *this);
  printer << getElementType() << ">";
}

StringRef RecordType::getName() const { return getImpl()->name; }

bool RecordType::hasBody() const { return getImpl()->hasBody; }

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

Type RecordType::parse(AsmParser &parser) {
  SMLoc location = parser.getCurrentLocation();
  std::string name;
  if (parser.parseLess() || parser.parseKeywordOrString(&name)) return {};
  if (name.empty()) {
    parser.emitError(location, "a record needs a name");
    return {};
  }
  RecordType record = get(parser.getContext(), name);
  if (succeeded(parser.parseOptionalGreater())) return record;

  SmallVector<Field> fields;
  auto parseField = [&]() -> ParseResult {
    std::string fieldName;
    Type type;
    if (parser.parseKeywordOrString(&fieldName) || parser.parseColonType(type)) return failure();
    fields.push_back({parser.getBuilder().getStringAttr(fieldName), type});
    return success();
  };
  if (parser.parseCommaSeparatedList(AsmParser::Delimiter::Braces, parseField) ||
      parser.parseGreater() ||
      failed(record.setBody(fields, [&] { return parser.emitError(location); }))) {
    return {};
  }
  return record;
}

void RecordType::print(AsmPrinter &printer) const {
  printer << "<";
  printer.printKeywordOrString(getName());
  if (hasBody()) {
    printer << " {";
    llvm::interleaveComma(getFields(), printer, [&](const Field &field) {
      printer.printKeywordOrString(field.name.getValue());
      printer << ": ";
      printMember(printer, field.type, true);
    });
    printer << "}";
  }
  printer << ">";
}

}  // namespace tenure::gc
