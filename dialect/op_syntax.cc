// Parses and prints the operations of the gc dialect, where the declarative format does not reach.

#include <string>

#include "dialect/dialect.h"
#include "dialect/op_support.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/OpImplementation.h"

using namespace mlir;

namespace tenure::gc {
namespace {

using Operand = OpAsmParser::UnresolvedOperand;

// An address's type, which also gives that of the value loaded or stored.
ParseResult parseAccess(OpAsmParser &parser, Type &address, Type &value) {
  SMLoc location = parser.getCurrentLocation();
  if (parser.parseType(address)) return failure();
  value = accessedType(address, [&] { return parser.emitError(location); });
  return success(static_cast<bool>(value));
}

void printAccess(OpAsmPrinter &printer, Operation *, Type address, Type) { printer << address; }

ParseResult parseFieldName(OpAsmParser &parser, StringAttr &name) {
  std::string text;
  if (parser.parseKeywordOrString(&text)) return failure();
  name = parser.getBuilder().getStringAttr(text);
  return success();
}

void printFieldName(OpAsmPrinter &printer, Operation *, StringAttr name) {
  printer.printKeywordOrString(name.getValue());
}

// A variant's type, which also gives those of one case's payload.
ParseResult parsePayload(OpAsmParser &parser, StringAttr name, Type &variant,
                         SmallVectorImpl<Type> &payload) {
  SMLoc location = parser.getCurrentLocation();
  if (parser.parseType(variant)) return failure();
  const Case *found = requireCase(variant, name, [&] { return parser.emitError(location); });
  if (found) llvm::append_range(payload, found->payload);
  return success(found != nullptr);
}

void printPayload(OpAsmPrinter &printer, Operation *, StringAttr, Type variant, TypeRange) {
  printer << variant;
}

template <typename Address>
ParseResult parseAllocated(OpAsmParser &parser, Type &result, Address /*kind*/) {
  SMLoc location = parser.getCurrentLocation();
  Type object;
  if (parser.parseType(object)) return failure();
  result = parser.getChecked<Address>(location, parser.getContext(), object);
  return success(static_cast<bool>(result));
}

template <typename Address>
void printAllocated(OpAsmPrinter &printer, Operation *, Type result, Address /*kind*/) {
  printer << referentOf(result);
}

// A count or index is an i64 unless it says otherwise.
ParseResult parseIntegerType(OpAsmParser &parser, Type &type) {
  if (succeeded(parser.parseOptionalColon())) return parser.parseType(type);
  type = parser.getBuilder().getI64Type();
  return success();
}

void printIntegerType(OpAsmPrinter &printer, Operation *, Type type) {
  if (!type.isSignlessInteger(64)) printer << " : " << type;
}

// Where the operation's own colon follows, a count with a type stands in parentheses.
ParseResult parseCount(OpAsmParser &parser, Operand &count, Type &type) {
  if (failed(parser.parseOptionalLParen())) {
    type = parser.getBuilder().getI64Type();
    return parser.parseOperand(count);
  }
  return failure(parser.parseOperand(count) || parser.parseColonType(type) || parser.parseRParen());
}

ParseResult parseCount(OpAsmParser &parser, std::optional<Operand> &count, Type &type) {
  return parseCount(parser, count.emplace(), type);
}

void printCount(OpAsmPrinter &printer, Operation *, Value count, Type type) {
  if (type.isSignlessInteger(64)) {
    printer << count;
  } else {
    printer << "(" << count << " : " << type << ")";
  }
}

ParseResult parseSubscripts(OpAsmParser &parser, SmallVectorImpl<Operand> &subscripts,
                            DenseBoolArrayAttr &isRange) {
  SmallVector<bool> ranges;
  auto parseOne = [&]() -> ParseResult {
    if (parser.parseOperand(subscripts.emplace_back())) return failure();
    ranges.push_back(succeeded(parser.parseOptionalColon()));
    return failure(ranges.back() &&
                   (parser.parseOperand(subscripts.emplace_back()) || parser.parseColon() ||
                    parser.parseOperand(subscripts.emplace_back())));
  };
  if (parser.parseCommaSeparatedList(AsmParser::Delimiter::Square, parseOne)) return failure();
  isRange = parser.getBuilder().getDenseBoolArrayAttr(ranges);
  return success();
}

void printSubscripts(OpAsmPrinter &printer, Operation *, OperandRange subscripts,
                     DenseBoolArrayAttr isRange) {
  printer << "[";
  llvm::interleaveComma(isRange.asArrayRef(), printer, [&](bool range) {
    size_t count = range ? 3 : 1;
    llvm::interleave(subscripts.take_front(count), printer, " : ");
    subscripts = subscripts.drop_front(count);
  });
  printer << "]";
}

ParseResult parseVisibility(OpAsmParser &parser, StringAttr &visibility) {
  StringRef keyword;
  if (succeeded(parser.parseOptionalKeyword(&keyword, {"public", "private", "nested"}))) {
    visibility = parser.getBuilder().getStringAttr(keyword);
  }
  return success();
}

void printVisibility(OpAsmPrinter &printer, Operation *, StringAttr visibility) {
  if (visibility) printer << " " << visibility.getValue();
}

// As in scf, a yield of nothing may be left out.
ParseResult parseYieldingRegion(OpAsmParser &parser, OperationState &result,
                                ArrayRef<OpAsmParser::Argument> arguments) {
  Region &region = *result.addRegion();
  if (parser.parseRegion(region, arguments)) return failure();
  if (region.empty()) region.emplaceBlock();
  if (!region.back().mightHaveTerminator()) {
    OpBuilder builder(parser.getContext());
    builder.setInsertionPointToEnd(&region.back());
    YieldOp::create(builder, result.location, ValueRange());
  }
  return success();
}

// What follows the keyword `case`.
ParseResult parseArm(OpAsmParser &parser, OperationState &result, Type variant, StringAttr &name) {
  SMLoc location = parser.getCurrentLocation();
  SmallVector<OpAsmParser::Argument> arguments;
  if (parseFieldName(parser, name) ||
      parser.parseArgumentList(arguments, AsmParser::Delimiter::OptionalParen)) {
    return failure();
  }
  const Case *found = requireCase(variant, name, [&] { return parser.emitError(location); });
  if (!found) return failure();
  if (arguments.size() != found->payload.size()) {
    return parser.emitError(location)
           << "expected a name for each type of the payload of '" << name.getValue()
           << "', which is (" << found->payload << ")";
  }
  for (auto [argument, type] : llvm::zip(arguments, found->payload)) argument.type = type;
  return parseYieldingRegion(parser, result, arguments);
}

}  // namespace

ParseResult PinOp::parse(OpAsmParser &parser, OperationState &result) {
  Operand reference;
  OpAsmParser::Argument pointer;
  if (parser.parseOperand(reference) || parser.parseKeyword("as") ||
      parser.parseArgument(pointer) || parser.parseColon()) {
    return failure();
  }
  SMLoc location = parser.getCurrentLocation();
  Type type;
  if (parser.parseType(type)) return failure();
  if (!isa<RefType>(type))
    return parser.emitError(location, "expected a !gc.ref, but got ") << type;
  pointer.type = PtrType::get(referentOf(type));
  return failure(parser.resolveOperand(reference, type, result.operands) ||
                 parser.parseOptionalArrowTypeList(result.types) ||
                 parser.parseOptionalAttrDictWithKeyword(result.attributes) ||
                 parseYieldingRegion(parser, result, pointer));
}

void PinOp::print(OpAsmPrinter &printer) {
  printer << " " << getReference() << " as " << getBody().getArgument(0) << " : "
          << Type(getReference().getType());
  printer.printOptionalArrowTypeList(getResultTypes());
  printer.printOptionalAttrDictWithKeyword((*this)->getAttrs());
  printer << " ";
  printer.printRegion(getBody(), /*printEntryBlockArgs=*/false);
}

ParseResult SwitchOp::parse(OpAsmParser &parser, OperationState &result) {
  Operand variant;
  Type type;
  if (parser.parseOperand(variant) || parser.parseColonType(type) ||
      parser.resolveOperand(variant, type, result.operands) ||
      parser.parseOptionalArrowTypeList(result.types) ||
      parser.parseOptionalAttrDictWithKeyword(result.attributes)) {
    return failure();
  }
  SmallVector<Attribute> names;
  while (succeeded(parser.parseOptionalKeyword("case"))) {
    StringAttr name;
    if (parseArm(parser, result, type, name)) return failure();
    names.push_back(name);
  }
  result.attributes.set(getCaseNamesAttrName(result.name), parser.getBuilder().getArrayAttr(names));
  if (failed(parser.parseOptionalKeyword("default"))) return success();
  return parseYieldingRegion(parser, result, {});
}

void SwitchOp::print(OpAsmPrinter &printer) {
  printer << " " << getVariant() << " : " << Type(getVariant().getType());
  printer.printOptionalArrowTypeList(getResultTypes());
  printer.printOptionalAttrDictWithKeyword((*this)->getAttrs(), {getCaseNamesAttrName()});
  for (Region &arm : getArms()) {
    printer.printNewline();
    StringAttr name = getCaseOf(arm);
    printer << (name ? "case " : "default");
    if (name) printFieldName(printer, *this, name);
    if (arm.getNumArguments() != 0) printer << "(" << ValueRange(arm.getArguments()) << ")";
    printer << " ";
    printer.printRegion(arm, /*printEntryBlockArgs=*/false);
  }
}

void GcDialect::registerOps() {
  addOperations<
#define GET_OP_LIST
#include "dialect/ops.cc.inc"
      >();
}

}  // namespace tenure::gc

#define GET_OP_CLASSES
#include "dialect/ops.cc.inc"
