// Parses and prints the types of the gc dialect.
//
// Inside the body of a record or a variant, another one that is behind an address, in a box or in a
// signature is printed by name alone. That ends every cycle, and keeps a graph of types from being
// printed once for each path through it. The result always parses back, because whatever needs a
// body (an operation, or a type that holds it by value) prints that body itself.

#include <list>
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

// Prints part of a member's type. `byValue` is whether the member's layout depends on it.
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
  } else if (isa<RecordType, VariantType>(type) && !byValue) {
    printer << "!" << type.getAbstractType().getName() << "<";
    printer.printKeywordOrString(nameOf(type));
    printer << ">";
  } else {
    printer << type;
  }
}

// Parses `<Name>` or `<Name {member, ...}>`.
template <typename Named, typename Member>
Type parseNamed(AsmParser &parser, function_ref<ParseResult(Member &)> parseAfterName) {
  SMLoc location = parser.getCurrentLocation();
  std::string name;
  if (parser.parseLess() || parser.parseKeywordOrString(&name)) return {};
  if (name.empty()) {
    parser.emitError(location) << "a " << Named::getMnemonic() << " needs a name";
    return {};
  }
  Named type = Named::get(parser.getContext(), name);
  if (succeeded(parser.parseOptionalGreater())) return type;

  SmallVector<Member> members;
  auto parseMember = [&]() -> ParseResult {
    if (parser.parseKeywordOrString(&name)) return failure();
    members.emplace_back().name = parser.getBuilder().getStringAttr(name);
    return parseAfterName(members.back());
  };
  if (parser.parseCommaSeparatedList(AsmParser::Delimiter::Braces, parseMember) ||
      parser.parseGreater() ||
      failed(type.setBody(members, [&] { return parser.emitError(location); }))) {
    return {};
  }
  return type;
}

template <typename Member>
void printNamed(AsmPrinter &printer, Type type, ArrayRef<Member> members,
                function_ref<void(const Member &)> printAfterName) {
  printer << "<";
  printer.printKeywordOrString(nameOf(type));
  if (hasBody(type)) {
    printer << " {";
    llvm::interleaveComma(members, printer, [&](const Member &member) {
      printer.printKeywordOrString(member.name.getValue());
      printAfterName(member);
    });
    printer << "}";
  }
  printer << ">";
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
  return parseNamed<RecordType, Field>(
      parser, [&](Field &field) { return parser.parseColonType(field.type); });
}

void RecordType::print(AsmPrinter &printer) const {
  printNamed<Field>(printer, *this, getFields(), [&](const Field &field) {
    printer << ": ";
    printMember(printer, field.type, true);
  });
}

Type VariantType::parse(AsmParser &parser) {
  std::list<SmallVector<Type>> payloads;
  return parseNamed<VariantType, Case>(parser, [&](Case &each) {
    SmallVector<Type> &payload = payloads.emplace_back();
    ParseResult result = parser.parseCommaSeparatedList(AsmParser::Delimiter::OptionalParen, [&] {
      return parser.parseType(payload.emplace_back());
    });
    each.payload = payload;
    return result;
  });
}

void VariantType::print(AsmPrinter &printer) const {
  printNamed<Case>(printer, *this, getCases(), [&](const Case &each) {
    if (each.payload.empty()) return;
    printer << "(";
    llvm::interleaveComma(each.payload, printer,
                          [&](Type type) { printMember(printer, type, true); });
    printer << ")";
  });
}

}  // namespace tenure::gc
