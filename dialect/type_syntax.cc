// Parses and prints the types of the gc dialect.
//
// Inside a record's body, a record behind an address, in a box or in a signature is printed by name
// alone. That ends every cycle, and keeps a graph of records from being printed once for each path
// through it. The result always parses back, because whatever needs a record's body (an operation,
// or another record that holds it by value) prints that body itself.

#include <string>

#include "dialect/types.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/DialectImplementation.h"

using namespace mlir;

namespace tenure::gc {
namespace {

// Prints the lengths of `array` and of the arrays in it, and returns their element.
Type printLengths(AsmPrinter &printer, Type type) {
  while (auto array = dyn_cast<ArrayType>(type)) {
    if (array.getLength() > 0) {
      printer << array.getLength() << " x ";
    } else {
      printer << (array.isDynamic() ? "? x " : "* x ");
    }
    type = array.getElementType();
  }
  return type;
}

// Prints part of a field's type. `byValue` is whether the field's layout depends on it.
void printMember(AsmPrinter &printer, Type type, bool byValue) {
  auto printList = [&](TypeRange types) {
    printer << "(";
    llvm::interleaveComma(types, printer, [&](Type each) { printMember(printer, each, false); });
    printer << ")";
  };
  if (Type referent = referentOf(type)) {
    printer << "!" << type.getAbstractType().getName() << "<";
    printMember(printer, referent, false);
    printer << ">";
  } else if (auto box = dyn_cast<BoxType>(type)) {
    printer << "!gc.box<" << (box.getRaw() ? "raw " : "");
    printMember(printer, box.getContents(), false);
    printer << ">";
  } else if (isa<ArrayType>(type)) {
    printer << "!gc.array<";
    printMember(printer, printLengths(printer, type), byValue);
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

Type BoxType::parse(AsmParser &parser) {
  SMLoc location = parser.getCurrentLocation();
  if (parser.parseLess()) return {};
  bool raw = succeeded(parser.parseOptionalKeyword("raw"));
  Type contents;
  if (parser.parseType(contents) || parser.parseGreater()) return {};
  return parser.getChecked<BoxType>(location, parser.getContext(), contents, raw);
}

void BoxType::print(AsmPrinter &printer) const {
  printer << (getRaw() ? "<raw " : "<") << getContents() << ">";
}

Type ArrayType::parse(AsmParser &parser) {
  SMLoc location = parser.getCurrentLocation();
  SmallVector<int64_t, 2> lengths;
  if (parser.parseLess()) return {};
  if (succeeded(parser.parseOptionalStar())) {
    if (parser.parseXInDimensionList()) return {};
    lengths.push_back(kUnranked);
  }
  Type type;
  if (parser.parseDimensionList(lengths) || parser.parseType(type) || parser.parseGreater()) {
    return {};
  }
  if (lengths.empty()) {
    parser.emitError(location, "expected a length, as in '<4 x T>' or '<? x T>'");
    return {};
  }
  for (int64_t length : llvm::reverse(lengths)) {
    type = parser.getChecked<ArrayType>(location, parser.getContext(), length, type);
    if (!type) return {};
  }
  return type;
}

void ArrayType::print(AsmPrinter &printer) const {
  printer << "<";
  Type element = printLengths(printer, *this);
  printer << element << ">";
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
