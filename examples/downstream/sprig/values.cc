#include "sprig/values.h"

#include "llvm/Support/FormatVariadic.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace sprig {

using namespace mlir;
namespace gc = tenure::gc;

ValueBuilder::ValueBuilder(ModuleOp module)
    : ImplicitLocOpBuilder(module.getLoc(), module.getContext()), symbols_(module) {
  auto arrayOf = [&](Type element) {
    return getType<gc::ArrayType>(gc::ArrayType::kDynamic, element);
  };
  value_ = gc::RefType::get(getNoneType());
  code_ = getFunctionType(SmallVector<Type>(1 + kMaxArity, value_), value_);
  string_ = arrayOf(getI8Type());
  pair_ = record("Pair", {{"car", value_}, {"cdr", value_}});
  closure_ =
      record("Closure", {{"code", code_}, {"arity", getI64Type()}, {"captures", arrayOf(value_)}});
}

Type ValueBuilder::record(StringRef name, ArrayRef<std::pair<StringRef, Type>> fields) {
  SmallVector<gc::Field> body;
  for (auto [field, type] : fields) body.push_back({getStringAttr(field), type});
  auto type = getType<gc::RecordType>(name);
  return succeeded(type.setBody(body, [&] { return emitError(); })) ? type : Type();
}

// The table renames a symbol whose name is taken.
template <typename Op, typename... Arguments>
Op ValueBuilder::addSymbol(const Arguments &...arguments) {
  OpBuilder detached(getContext());
  Op symbol = Op::create(detached, getLoc(), arguments...);
  symbols_.insert(symbol);
  return symbol;
}

void ValueBuilder::defineLayouts() {
  setInsertionPointToEnd(cast<ModuleOp>(symbols_.getOp()).getBody());
  create<gc::LayoutOp>(pair_, getI64IntegerAttr(kSprigPair));
  create<gc::LayoutOp>(string_, getI64IntegerAttr(kSprigString));
  create<gc::LayoutOp>(closure_, getI64IntegerAttr(kSprigClosure));
}

void ValueBuilder::defineGlobal(StringRef name) {
  addSymbol<gc::GlobalOp>(("global." + name).str(), StringAttr(), value_, /*external=*/false,
                          /*constant=*/false, Attribute());
}

func::FuncOp ValueBuilder::startFunction(StringRef name, FunctionType type) {
  auto function = addSymbol<func::FuncOp>(name, type);
  function->setAttr("garbageCollector", getStringAttr("tenure"));
  setInsertionPointToEnd(function.addEntryBlock());
  return function;
}

Block *ValueBuilder::addBlock() { return &getBlock()->getParent()->emplaceBlock(); }

Value ValueBuilder::nil() { return create<gc::NullOp>(value_); }

Value ValueBuilder::constant(int64_t number) {
  return create<arith::ConstantOp>(getI64IntegerAttr(number));
}

Value ValueBuilder::integer(Value number) { return create<gc::TagOp>(value_, number); }

Value ValueBuilder::truth(Value condition) {
  Value one = integer(constant(1));
  return create<arith::SelectOp>(condition, one, nil());
}

Value ValueBuilder::string(StringRef text) {
  auto object = addSymbol<gc::StaticOp>("string", getStringAttr("private"), string_,
                                        /*external=*/false, /*constant=*/true, getStringAttr(text));
  return create<gc::AddressOfOp>(value_, object.getSymName());
}

Value ValueBuilder::cons(Value car, Value cdr) {
  Value pair = create<gc::NewOp>(gc::RefType::get(pair_), Value());
  create<gc::StoreOp>(car, create<gc::FieldOp>(pair, "car"));
  create<gc::StoreOp>(cdr, create<gc::FieldOp>(pair, "cdr"));
  return view(pair, getNoneType());
}

Value ValueBuilder::closure(func::FuncOp code, int64_t arity, ValueRange captures) {
  Value object = create<gc::NewOp>(gc::RefType::get(closure_), constant(std::ssize(captures)));
  Value address = create<func::ConstantOp>(code_, code.getSymName());
  create<gc::StoreOp>(address, create<gc::FieldOp>(object, "code"));
  Value count = constant(arity);
  create<gc::StoreOp>(count, create<gc::FieldOp>(object, "arity"));
  int64_t index = 0;
  for (Value capture : captures) create<gc::StoreOp>(capture, captureOf(object, index++));
  return view(object, getNoneType());
}

Value ValueBuilder::cell(Value contents) {
  Value object = create<gc::NewOp>(gc::RefType::get(value_), Value());
  create<gc::StoreOp>(contents, object);
  return view(object, getNoneType());
}

Value ValueBuilder::contentsOf(Value cell) { return view(cell, value_); }

Value ValueBuilder::captureOf(Value closure, int64_t index) {
  Value object = view(closure, closure_);
  return create<gc::ElementOp>(object, constant(index));
}

Value ValueBuilder::global(StringRef name) { return variable(("global." + name).str(), value_); }

// One that this module does not define is another's.
Value ValueBuilder::variable(StringRef symbol, Type type) {
  if (!symbols_.lookup(symbol)) {
    addSymbol<gc::GlobalOp>(symbol, StringAttr(), type, /*external=*/true, /*constant=*/false,
                            Attribute());
  }
  return create<gc::AddressOfOp>(gc::PtrType::get(type), symbol);
}

Value ValueBuilder::numberIn(Value integer) {
  require(create<gc::IsImmediateOp>(integer), "not an integer: ", integer);
  return create<gc::UntagOp>(integer);
}

Value ValueBuilder::partOf(Value pair, StringRef part) {
  Value object = objectIn(pair, kSprigPair, pair_, "not a pair: ");
  return create<gc::LoadOp>(create<gc::FieldOp>(object, part));
}

Value ValueBuilder::codeOf(Value closure, int64_t arity) {
  Value object = objectIn(closure, kSprigClosure, closure_, "not a function: ");
  Value wanted = create<gc::LoadOp>(create<gc::FieldOp>(object, "arity"));
  Value fits = create<arith::CmpIOp>(arith::CmpIPredicate::eq, wanted, constant(arity));
  require(fits, "wrong number of arguments; the function takes ", integer(wanted));
  return create<gc::LoadOp>(create<gc::FieldOp>(object, "code"));
}

void ValueBuilder::checkStack(Value closure) {
  Value pointer = create<LLVM::StackSaveOp>(getType<LLVM::LLVMPointerType>());
  Value address = create<LLVM::PtrToIntOp>(getI64Type(), pointer);
  Value limit = create<gc::LoadOp>(variable("sprig_stack_limit", getI64Type()));
  require(create<arith::CmpIOp>(arith::CmpIPredicate::ugt, address, limit),
          "the stack is full, in a call to ", closure);
}

Value ValueBuilder::callLibrary(StringRef symbol, ValueRange arguments) {
  return call(symbol, value_, arguments);
}

// The library's functions take the place of the call first.
Value ValueBuilder::call(StringRef symbol, TypeRange results, ValueRange arguments) {
  auto at = cast<FileLineColLoc>(getLoc());
  SmallVector<Value> operands = {
      text(llvm::formatv("{0}:{1}:{2}", at.getFilename().getValue(), at.getLine(), at.getColumn())
               .str())};
  llvm::append_range(operands, arguments);
  if (!symbols_.lookup(symbol)) {
    addSymbol<func::FuncOp>(symbol, getFunctionType(ValueRange(operands), results)).setPrivate();
  }
  auto op = create<func::CallOp>(symbol, results, operands);
  return results.empty() ? Value() : op.getResult(0);
}

// A C string.
Value ValueBuilder::text(StringRef bytes) {
  gc::GlobalOp &global = texts_[bytes];
  if (!global) {
    global = addSymbol<gc::GlobalOp>("text", getStringAttr("private"), string_, /*external=*/false,
                                     /*constant=*/true, getStringAttr(bytes.str() + '\0'));
  }
  return create<gc::AddressOfOp>(gc::PtrType::get(getNoneType()), global.getSymName());
}

Value ValueBuilder::view(Value value, Type referent) {
  return createOrFold<gc::CastOp>(gc::RefType::get(referent), value);
}

// Only an object has a header to read the word through.
Value ValueBuilder::objectIn(Value value, SprigKind kind, Type type, StringRef message) {
  Value isNil = create<gc::IsNullOp>(value), isInteger = create<gc::IsImmediateOp>(value);
  Value isObject = create<arith::CmpIOp>(arith::CmpIPredicate::eq, isNil, isInteger);
  require(isObject, message, value);
  Value word = create<gc::WordOp>(getI64Type(), value);
  require(create<arith::CmpIOp>(arith::CmpIPredicate::eq, word, constant(kind)), message, value);
  return view(value, type);
}

void ValueBuilder::require(Value condition, StringRef message, Value culprit) {
  Block *failure = addBlock(), *rest = addBlock();
  create<cf::CondBranchOp>(condition, rest, failure);
  setInsertionPointToEnd(failure);
  call("sprig_fail", {}, {text(message), culprit});
  create<LLVM::UnreachableOp>();
  setInsertionPointToEnd(rest);
}

}  // namespace sprig
