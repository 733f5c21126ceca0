// Parses, prints and verifies the operations of the gc dialect.

#include <string>

#include "collector/description.h"
#include "dialect/dialect.h"
#include "dialect/initial_value.h"
#include "mlir/Dialect/LLVMIR/LLVMTypes.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;

namespace tenure::gc {
namespace {

// Each of these gives the type that an operation derives from an address, or null after an error.
// Parsers and verifiers share them.

Type completeReferent(Type address, EmitError emitError) {
  Type referent = referentOf(address);
  if (!referent) {
    emitError() << "expected a !gc.ref or !gc.ptr, but got " << address;
    return {};
  }
  if (isa<NoneType>(referent)) {
    emitError() << "the referent of " << address << " is unknown; use gc.cast first";
    return {};
  }
  return succeeded(verifyComplete(referent, emitError)) ? referent : Type();
}

Type accessedType(Type address, EmitError emitError) {
  Type referent = completeReferent(address, emitError);
  if (!referent || !tailOf(referent)) return referent;
  emitError() << "cannot access " << referent << " whole, since it has a dynamic size";
  return {};
}

Type fieldAddressType(Type base, StringAttr name, EmitError emitError) {
  Type referent = completeReferent(base, emitError);
  if (!referent) return {};
  auto record = dyn_cast<RecordType>(referent);
  if (!record) {
    emitError() << "expected the address of a record, but got " << base;
    return {};
  }
  std::optional<unsigned> position = record.findField(name);
  if (!position) {
    emitError() << "record '" << record.getName() << "' has no field '" << name.getValue() << "'";
    return {};
  }
  Type field = record.getFields()[*position].type;
  if (!tailOf(field)) return withReferent(base, field);
  emitError() << "field '" << name.getValue() << "' is a dynamic array; apply gc.element or "
              << "gc.length to the record itself";
  return {};
}

Type elementAddressType(Type base, EmitError emitError) {
  Type referent = completeReferent(base, emitError);
  if (!referent) return {};
  if (ArrayType array = indexedArrayOf(referent)) return withReferent(base, array.getElementType());
  emitError() << "expected the address of an array, or of a record that ends in a dynamic array, "
              << "but got " << base;
  return {};
}

// The custom directives of the assembly formats.

ParseResult parseDerived(OpAsmParser &parser, Type &address, Type &derived,
                         function_ref<Type(Type, EmitError)> derive) {
  SMLoc location = parser.getCurrentLocation();
  if (parser.parseType(address)) return failure();
  derived = derive(address, [&] { return parser.emitError(location); });
  return success(static_cast<bool>(derived));
}

ParseResult parseAccess(OpAsmParser &parser, Type &address, Type &value) {
  return parseDerived(parser, address, value, accessedType);
}

void printAccess(OpAsmPrinter &printer, Operation *, Type address, Type) { printer << address; }

ParseResult parseElementTypes(OpAsmParser &parser, Type &base, Type &result) {
  return parseDerived(parser, base, result, elementAddressType);
}

void printElementTypes(OpAsmPrinter &printer, Operation *, Type base, Type) { printer << base; }

ParseResult parseFieldTypes(OpAsmParser &parser, StringAttr name, Type &base, Type &result) {
  return parseDerived(parser, base, result, [&](Type address, EmitError emitError) {
    return fieldAddressType(address, name, emitError);
  });
}

void printFieldTypes(OpAsmPrinter &printer, Operation *, StringAttr, Type base, Type) {
  printer << base;
}

ParseResult parseFieldName(OpAsmParser &parser, StringAttr &name) {
  std::string text;
  if (parser.parseKeywordOrString(&text)) return failure();
  name = parser.getBuilder().getStringAttr(text);
  return success();
}

void printFieldName(OpAsmPrinter &printer, Operation *, StringAttr name) {
  printer.printKeywordOrString(name.getValue());
}

ParseResult parseAllocated(OpAsmParser &parser, Type &result) {
  SMLoc location = parser.getCurrentLocation();
  Type object;
  if (parser.parseType(object)) return failure();
  result = parser.getChecked<RefType>(location, parser.getContext(), object);
  return success(static_cast<bool>(result));
}

void printAllocated(OpAsmPrinter &printer, Operation *, Type result) {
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

auto errorAt(Operation *op) {
  return [op] { return op->emitOpError(); };
}

// `expected` is null if an error has been reported already.
LogicalResult verifyType(Operation *op, StringRef role, Type actual, Type expected) {
  if (!expected) return failure();
  if (actual == expected) return success();
  return op->emitOpError() << "has a " << role << " of type " << actual << ", but needs "
                           << expected;
}

std::optional<unsigned> addressSpaceOf(Type type) {
  if (isa<RefType>(type)) return kReferenceAddressSpace;
  if (isa<PtrType>(type)) return 0;
  if (auto pointer = dyn_cast<LLVM::LLVMPointerType>(type)) return pointer.getAddressSpace();
  return std::nullopt;
}

// The type of a symbol's address, or null if it has none.
Type addressTypeOf(Operation *symbol) {
  if (auto global = dyn_cast<GlobalOp>(symbol)) return PtrType::get(global.getContentType());
  if (auto object = dyn_cast<StaticOp>(symbol)) return RefType::get(object.getContentType());
  if (auto function = dyn_cast<FunctionOpInterface>(symbol)) {
    if (isa<FunctionType>(function.getFunctionType())) return function.getFunctionType();
    return LLVM::LLVMPointerType::get(symbol->getContext());
  }
  return {};
}

// An address with no stated referent takes any symbol in its address space.
bool accepts(Type wanted, Type address) {
  if (wanted == address) return true;
  bool untyped =
      isa<LLVM::LLVMPointerType>(wanted) || isa_and_present<NoneType>(referentOf(wanted));
  return untyped && addressSpaceOf(wanted) == addressSpaceOf(address).value_or(0);
}

LogicalResult verifyAddress(Operation *user, FlatSymbolRefAttr name, Type wanted,
                            SymbolTableCollection &symbols) {
  Operation *symbol = symbols.lookupNearestSymbolFrom(user, name);
  if (!symbol) return user->emitOpError() << "refers to " << name << ", which is not defined";
  Type address = addressTypeOf(symbol);
  if (address && accepts(wanted, address)) return success();
  InFlightDiagnostic error = user->emitOpError() << "uses " << name << " as " << wanted;
  if (address) {
    error << ", but its address is " << address;
  } else {
    error << ", but it is not a gc.global, a gc.static or a function";
  }
  error.attachNote(symbol->getLoc()) << "it is defined here";
  return error;
}

template <typename VariableOp>
LogicalResult verifyVariable(VariableOp op) {
  if (op.getExternal() && op.getInitialValueAttr()) {
    return op.emitOpError("is external, so it cannot have an initial value");
  }
  if (failed(verifyComplete(op.getContentType(), errorAt(op)))) return failure();
  auto checkLater = [](FlatSymbolRefAttr, Type) { return success(); };
  return verifyInitialValue(op.getInitialValueAttr(), op.getContentType(), checkLater, errorAt(op));
}

template <typename VariableOp>
LogicalResult verifyVariableSymbols(VariableOp op, SymbolTableCollection &symbols) {
  auto check = [&](FlatSymbolRefAttr name, Type type) {
    return verifyAddress(op, name, type, symbols);
  };
  return verifyInitialValue(op.getInitialValueAttr(), op.getContentType(), check, errorAt(op));
}

}  // namespace

void GcDialect::registerOps() {
  addOperations<
#define GET_OP_LIST
#include "dialect/ops.cc.inc"
      >();
}

LogicalResult NewOp::verify() {
  Type object = getType().getReferent();
  if (failed(verifyComplete(object, errorAt(*this)))) return failure();
  if (tailOf(object) && !getCount()) {
    return emitOpError() << "needs a count for the dynamic array of " << object;
  }
  if (!tailOf(object) && getCount()) {
    return emitOpError() << "takes no count, since " << object << " has a fixed size";
  }
  return success();
}

LogicalResult LoadOp::verify() {
  return verifyType(*this, "result", getType(),
                    accessedType(getAddress().getType(), errorAt(*this)));
}

LogicalResult StoreOp::verify() {
  return verifyType(*this, "value", getValue().getType(),
                    accessedType(getAddress().getType(), errorAt(*this)));
}

LogicalResult FieldOp::verify() {
  return verifyType(*this, "result", getType(),
                    fieldAddressType(getBase().getType(), getFieldAttr(), errorAt(*this)));
}

LogicalResult ElementOp::verify() {
  return verifyType(*this, "result", getType(),
                    elementAddressType(getBase().getType(), errorAt(*this)));
}

LogicalResult LengthOp::verify() {
  Type base = getBase().getType();
  if (!elementAddressType(base, errorAt(*this))) return failure();
  if (isa<PtrType>(base) && tailOf(referentOf(base))) {
    return emitOpError("needs a !gc.ref, since only managed objects record their length");
  }
  return success();
}

OpFoldResult LengthOp::fold(FoldAdaptor /*adaptor*/) {
  ArrayType array = indexedArrayOf(referentOf(getBase().getType()));
  if (array.isDynamic()) return {};
  return IntegerAttr::get(getType(), array.getLength());
}

LogicalResult CastOp::verify() {
  Type from = getAddress().getType();
  Type to = getType();
  auto refuse = [&] { return emitOpError() << "cannot cast " << from << " to " << to << ": "; };
  if (!addressSpaceOf(from) || !addressSpaceOf(to)) {
    return refuse() << "each must be a !gc.ref, a !gc.ptr or an !llvm.ptr";
  }
  if (addressSpaceOf(from) != addressSpaceOf(to)) {
    return refuse() << "they are in different address spaces";
  }
  if (isa<RefType>(from) && isa<RefType>(to) && tailOf(referentOf(to))) {
    auto array = dyn_cast<ArrayType>(referentOf(from));
    if (array && !array.isDynamic()) return refuse() << "a fixed array does not record its length";
  }
  return success();
}

LogicalResult GlobalOp::verify() { return verifyVariable(*this); }

LogicalResult GlobalOp::verifySymbolUses(SymbolTableCollection &symbolTable) {
  return verifyVariableSymbols(*this, symbolTable);
}

LogicalResult StaticOp::verify() { return verifyVariable(*this); }

LogicalResult StaticOp::verifySymbolUses(SymbolTableCollection &symbolTable) {
  return verifyVariableSymbols(*this, symbolTable);
}

LogicalResult AddressOfOp::verifySymbolUses(SymbolTableCollection &symbolTable) {
  return verifyAddress(*this, getSymbolAttr(), getType(), symbolTable);
}

}  // namespace tenure::gc

#define GET_OP_CLASSES
#include "dialect/ops.cc.inc"
