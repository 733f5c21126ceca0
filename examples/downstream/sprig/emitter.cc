#include "sprig/emitter.h"

#include "llvm/Support/SaveAndRestore.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "sprig/primitives.h"

namespace sprig {
namespace {

using namespace mlir;
namespace gc = tenure::gc;
using Nodes = ArrayRef<Node>;

// NAME, in (define NAME VALUE) or (define (NAME PARAMETER...) BODY...).
const Node *nameDefinedBy(const Node &form) {
  if (!form.isForm("define") || form.items.size() < 3) return nullptr;
  const Node &head = form.items[1];
  const Node &name = head.items.empty() ? head : head.items[0];
  return name.kind == Node::kName && (&name != &head || form.items.size() == 3) ? &name : nullptr;
}

void findAssigned(Nodes nodes, Names &names) {
  for (const Node &node : nodes) {
    if (node.isForm("set!") && node.items.size() > 1) names.insert(node.items[1].text);
    findAssigned(node.items, names);
  }
}

// The function that is being emitted. A variable's slot is its value, or its cell if it is
// assigned.
struct Function {
  Function *outer = nullptr;
  Value closure;
  std::vector<std::pair<std::string, Value>> locals;
  std::vector<std::string> captures;
  bool isGenerator = false;

  Value local(StringRef name) const {
    auto found =
        llvm::find_if(llvm::reverse(locals), [&](auto &each) { return each.first == name; });
    return found == locals.rend() ? Value() : found->second;
  }

  bool sees(StringRef name) const { return local(name) || (outer && outer->sees(name)); }
};

class Emitter {
 public:
  Emitter(ValueBuilder &to, const Names &globals) : to_(to), globals_(globals) {}

  Emitted entry(StringRef name, Nodes forms) {
    findAssigned(forms, assigned_);
    Function function;
    function_ = &function;
    to_.startFunction(name, to_.getFunctionType({}, to_.valueType()));
    Value last = to_.nil();
    for (const Node &form : forms) last = nameDefinedBy(form) ? define(form) : emit(form);
    to_.create<func::ReturnOp>(last);
    function_ = nullptr;
    return result_;
  }

 private:
  Value fail(const Node &node, const Twine &message) {
    emitError(node.place, message);
    result_.isValid = false;
    return to_.nil();
  }

  // In tail position, the value is the function's result.
  Value emit(const Node &node, bool isTail = false) {
    Location outer = to_.getLoc();
    to_.setLoc(node.place);
    Value value = node.kind == Node::kInteger  ? to_.integer(to_.constant(node.integer))
                  : node.kind == Node::kString ? to_.string(node.text)
                  : node.kind == Node::kName   ? variable(node)
                                               : form(node, isTail);
    to_.setLoc(outer);
    return value;
  }

  SmallVector<Value> emitEach(Nodes nodes) {
    return llvm::map_to_vector(nodes, [&](const Node &node) { return emit(node); });
  }

  Value sequence(Nodes nodes, bool isTail) {
    Value last = to_.nil();
    for (const Node &node : nodes) last = emit(node, isTail && &node == &nodes.back());
    return last;
  }

  Value form(const Node &node, bool isTail) {
    if (node.items.empty()) return to_.nil();
    Nodes rest = Nodes(node.items).drop_front();
    if (isVariable(node.items[0])) return application(node, rest, isTail);
    if (node.isForm("begin")) return sequence(rest, isTail);
    if (node.isForm("let")) return let(node, rest, isTail);
    if (node.isForm("and") || node.isForm("or")) return logic(node.isForm("and"), rest, isTail);
    if (node.isForm("if")) {
      if (rest.size() != 2 && rest.size() != 3) return fail(node, "write (if TEST THEN [ELSE])");
      return choose(
          emit(rest[0]), [&] { return emit(rest[1], isTail); },
          [&] { return sequence(rest.drop_front(2), isTail); });
    }
    if (node.isForm("lambda")) {
      if (rest.size() < 2 || rest[0].kind != Node::kList) {
        return fail(node, "write (lambda (PARAMETER...) BODY...)");
      }
      return lambda(rest[0].items, rest.drop_front());
    }
    if (node.isForm("while")) {
      return rest.empty() ? fail(node, "write (while TEST BODY...)") : loop(rest);
    }
    if (node.isForm("generator")) return generator(rest);
    if (node.isForm("yield")) {
      if (rest.size() != 1 || !function_->isGenerator)
        return fail(node, "write (yield VALUE), in a generator and not in a function inside it");
      to_.create<gc::ProduceOp>(emit(rest[0]));
      return to_.nil();
    }
    if (node.isForm("set!")) {
      if (rest.size() != 2 || rest[0].kind != Node::kName)
        return fail(node, "write (set! NAME VALUE)");
      return assign(rest[0], emit(rest[1]));
    }
    if (node.isForm("list")) {
      Value list = to_.nil();
      for (SmallVector<Value> items = emitEach(rest); Value item : llvm::reverse(items)) {
        list = to_.cons(item, list);
      }
      return list;
    }
    if (node.isForm("define")) {
      return fail(
          node,
          "write (define NAME VALUE) or (define (NAME PARAMETER...) BODY...), at the top level");
    }
    return application(node, rest, isTail);
  }

  // Variables.

  void bind(const Node &name, Value value) {
    if (name.kind != Node::kName) fail(name, "this must be a name");
    function_->locals.emplace_back(name.text,
                                   assigned_.contains(name.text) ? to_.cell(value) : value);
  }

  Value slotOf(const std::string &name) {
    if (Value local = function_->local(name)) return local;
    std::vector<std::string> &captures = function_->captures;
    if (!llvm::is_contained(captures, name)) captures.push_back(name);
    int64_t index = llvm::find(captures, name) - captures.begin();
    return to_.create<gc::LoadOp>(to_.captureOf(function_->closure, index));
  }

  // Of a global, or of a local that is assigned. Null for any other name.
  Value addressOf(const std::string &name) {
    if (function_->sees(name))
      return assigned_.contains(name) ? to_.contentsOf(slotOf(name)) : Value();
    return globals_.contains(name) ? to_.global(name) : Value();
  }

  // A variable hides a keyword or a primitive of its name.
  bool isVariable(const Node &node) const {
    return node.kind == Node::kName && (function_->sees(node.text) || globals_.contains(node.text));
  }

  const Primitive *primitiveNamed(const Node &node) const {
    return node.kind == Node::kName && !isVariable(node) ? findPrimitive(node.text) : nullptr;
  }

  Value variable(const Node &name) {
    if (Value address = addressOf(name.text)) return to_.create<gc::LoadOp>(address);
    if (function_->sees(name.text)) return slotOf(name.text);
    if (name.text == "nil") return to_.nil();
    const Primitive *primitive = primitiveNamed(name);
    if (!primitive) return fail(name, "'" + name.text + "' is not defined");
    return closure(primitive->arity,
                   [&](ValueRange arguments) { return primitive->emit(to_, arguments); });
  }

  Value assign(const Node &name, Value value) {
    Value address = addressOf(name.text);
    if (!address) return fail(name, "'" + name.text + "' is not a variable");
    to_.create<gc::StoreOp>(value, address);
    return to_.nil();
  }

  Value define(const Node &form) {
    to_.setLoc(form.place);
    Nodes head = form.items[1].items, body = Nodes(form.items).drop_front(2);
    return assign(*nameDefinedBy(form),
                  head.empty() ? emit(body[0]) : lambda(head.drop_front(), body));
  }

  // With a name first, it is a loop: a function of that name, and a call to it.
  Value let(const Node &node, Nodes rest, bool isTail) {
    const Node *loop =
        !rest.empty() && rest[0].kind == Node::kName ? &rest.consume_front() : nullptr;
    if (rest.size() < 2 || rest[0].kind != Node::kList ||
        llvm::any_of(rest[0].items, [](const Node &each) { return each.items.size() != 2; })) {
      return fail(node, "write (let [NAME] ((NAME VALUE)...) BODY...)");
    }
    std::vector<Node> names;
    SmallVector<Value> values;
    for (const Node &binding : rest[0].items) {
      names.push_back(binding.items[0]);
      values.push_back(emit(binding.items[1]));
    }
    if (loop) return call(lambda(names, rest.drop_front(), loop), values, isTail);
    size_t outerCount = function_->locals.size();
    for (auto [name, value] : llvm::zip(names, values)) bind(name, value);
    Value result = sequence(rest.drop_front(), isTail);
    function_->locals.resize(outerCount);
    return result;
  }

  // Branches.

  Value choose(Value test, function_ref<Value()> then, function_ref<Value()> otherwise) {
    Block *yes = to_.addBlock(), *no = to_.addBlock(), *join = to_.addBlock();
    to_.create<cf::CondBranchOp>(to_.create<gc::IsNullOp>(test), no, yes);
    for (auto [block, arm] : {std::pair(yes, then), std::pair(no, otherwise)}) {
      to_.setInsertionPointToEnd(block);
      to_.create<cf::BranchOp>(join, arm());
    }
    to_.setInsertionPointToEnd(join);
    return join->addArgument(to_.valueType(), to_.getLoc());
  }

  Value logic(bool isAnd, Nodes operands, bool isTail) {
    if (operands.empty()) return isAnd ? to_.integer(to_.constant(1)) : to_.nil();
    Block *join = to_.addBlock();
    for (const Node &operand : operands.drop_back()) {
      Value value = emit(operand), isNil = to_.create<gc::IsNullOp>(value);
      Block *next = to_.addBlock();
      isAnd ? to_.create<cf::CondBranchOp>(isNil, join, value, next, ValueRange())
            : to_.create<cf::CondBranchOp>(isNil, next, ValueRange(), join, value);
      to_.setInsertionPointToEnd(next);
    }
    to_.create<cf::BranchOp>(join, emit(operands.back(), isTail));
    to_.setInsertionPointToEnd(join);
    return join->addArgument(to_.valueType(), to_.getLoc());
  }

  Value loop(Nodes parts) {
    Block *test = to_.addBlock(), *body = to_.addBlock(), *end = to_.addBlock();
    to_.create<cf::BranchOp>(test);
    to_.setInsertionPointToEnd(test);
    to_.create<cf::CondBranchOp>(to_.create<gc::IsNullOp>(emit(parts[0])), end, body);
    to_.setInsertionPointToEnd(body);
    sequence(parts.drop_front(), /*isTail=*/false);
    to_.create<cf::BranchOp>(test);
    to_.setInsertionPointToEnd(end);
    return to_.nil();
  }

  // Functions.

  // What the body captures is known once it has been emitted.
  Value closure(size_t arity, function_ref<Value(ValueRange)> body) {
    result_.makesClosures = true;
    Function inner = {.outer = function_};
    func::FuncOp code;
    {
      OpBuilder::InsertionGuard guard(to_);
      llvm::SaveAndRestore current(function_, &inner);
      code = to_.startFunction("lambda", to_.codeType());
      code.setPrivate();
      inner.closure = code.getArgument(0);
      to_.checkStack(inner.closure);
      to_.create<func::ReturnOp>(body(code.getArguments().slice(1, arity)));
    }
    auto slots = llvm::map_to_vector(inner.captures, [&](auto &name) { return slotOf(name); });
    return to_.closure(code, static_cast<int64_t>(arity), slots);
  }

  // It is a function that gives the next value, or nil. Its last capture is the dialect's
  // generator, which reads the others through it.
  Value generator(Nodes body) {
    result_.makesClosures = true;
    Type value = to_.valueType(), type = gc::RefType::get(to_.getFunctionType({}, value));
    Function inner = {.outer = function_, .isGenerator = true};
    func::FuncOp start, step;
    {
      OpBuilder::InsertionGuard guard(to_);
      llvm::SaveAndRestore current(function_, &inner);
      start = to_.startFunction("generator", to_.getFunctionType(value, type));
      inner.closure = start.getArgument(0);
      sequence(body, /*isTail=*/false);
      to_.create<gc::FinishOp>();

      step = to_.startFunction("step", to_.codeType());
      to_.checkStack(step.getArgument(0));
      Value place = to_.captureOf(step.getArgument(0), std::ssize(inner.captures));
      Value running = to_.create<gc::CastOp>(type, to_.create<gc::LoadOp>(place));
      to_.create<func::ReturnOp>(
          to_.create<gc::ResumeOp>(to_.getI1Type(), value, running).getValue());
    }
    start.setPrivate();
    step.setPrivate();
    auto slots = llvm::map_to_vector(inner.captures, [&](auto &name) { return slotOf(name); });
    slots.push_back(to_.nil());
    Value function = to_.closure(step, 0, slots);
    Value made = to_.create<func::CallOp>(start, function).getResult(0);
    Value place = to_.captureOf(function, std::ssize(inner.captures));
    to_.create<gc::StoreOp>(to_.create<gc::CastOp>(value, made), place);
    return function;
  }

  Value lambda(Nodes parameters, Nodes body, const Node *ownName = nullptr) {
    if (parameters.size() > kMaxArity) {
      return fail(parameters[kMaxArity],
                  "a function takes at most " + Twine(kMaxArity) + " arguments");
    }
    return closure(parameters.size(), [&](ValueRange arguments) {
      if (ownName) bind(*ownName, function_->closure);
      for (auto [name, value] : llvm::zip(parameters, arguments)) bind(name, value);
      return sequence(body, /*isTail=*/true);
    });
  }

  Value application(const Node &node, Nodes arguments, bool isTail) {
    const Primitive *primitive = primitiveNamed(node.items[0]);
    if (primitive && arguments.size() != primitive->arity) {
      return fail(node, "wrong number of arguments; the function takes " + Twine(primitive->arity));
    }
    if (primitive) return primitive->emit(to_, emitEach(arguments));
    Value callee = emit(node.items[0]);
    return call(callee, emitEach(arguments), isTail);
  }

  Value call(Value callee, ValueRange arguments, bool isTail) {
    // With too many arguments, this check never passes.
    Value code = to_.codeOf(callee, std::ssize(arguments));
    SmallVector<Value> operands = {callee};
    llvm::append_range(operands, arguments);
    operands.resize(1 + kMaxArity, to_.nil());
    if (!isTail) return to_.create<func::CallIndirectOp>(code, operands).getResult(0);
    to_.create<gc::TailCallOp>(code, operands);
    // Whatever the caller adds goes to a block that nothing reaches.
    to_.setInsertionPointToEnd(to_.addBlock());
    return to_.nil();
  }

  ValueBuilder &to_;
  const Names &globals_;
  Names assigned_;
  Function *function_ = nullptr;
  Emitted result_;
};

}  // namespace

Names namesDefinedBy(Nodes forms) {
  Names names;
  for (const Node &form : forms) {
    if (const Node *name = nameDefinedBy(form)) names.insert(name->text);
  }
  return names;
}

Emitted emitEntry(ValueBuilder &to, StringRef entry, Nodes forms, const Names &globals) {
  return Emitter(to, globals).entry(entry, forms);
}

}  // namespace sprig
