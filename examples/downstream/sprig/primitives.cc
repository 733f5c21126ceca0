#include "sprig/primitives.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

namespace sprig {
namespace {

using namespace mlir;
namespace gc = tenure::gc;

template <typename Op>
Value arithmetic(ValueBuilder &to, ValueRange of) {
  Value left = to.numberIn(of[0]), right = to.numberIn(of[1]);
  return to.integer(to.create<Op>(left, right));
}

template <arith::CmpIPredicate Relation>
Value compare(ValueBuilder &to, ValueRange of) {
  Value left = to.numberIn(of[0]), right = to.numberIn(of[1]);
  return to.truth(to.create<arith::CmpIOp>(Relation, left, right));
}

Value isSame(ValueBuilder &to, ValueRange of) {
  return to.truth(to.create<gc::EqualOp>(of[0], of[1]));
}

Value isNil(ValueBuilder &to, ValueRange of) { return to.truth(to.create<gc::IsNullOp>(of[0])); }
Value cons(ValueBuilder &to, ValueRange of) { return to.cons(of[0], of[1]); }
Value car(ValueBuilder &to, ValueRange of) { return to.partOf(of[0], "car"); }
Value cdr(ValueBuilder &to, ValueRange of) { return to.partOf(of[0], "cdr"); }

Primitive inLibrary(size_t arity, StringRef symbol) {
  return {arity, [symbol](ValueBuilder &to, ValueRange of) { return to.callLibrary(symbol, of); }};
}

}  // namespace

const Primitive *findPrimitive(StringRef name) {
  static const llvm::StringMap<Primitive> kPrimitives = {
      {"+", {2, arithmetic<arith::AddIOp>}},
      {"-", {2, arithmetic<arith::SubIOp>}},
      {"*", {2, arithmetic<arith::MulIOp>}},
      {"=", {2, compare<arith::CmpIPredicate::eq>}},
      {"<", {2, compare<arith::CmpIPredicate::slt>}},
      {">", {2, compare<arith::CmpIPredicate::sgt>}},
      {"eq?", {2, isSame}},
      {"not", {1, isNil}},
      {"cons", {2, cons}},
      {"car", {1, car}},
      {"cdr", {1, cdr}},
      {"print", inLibrary(1, "sprig_print")},
      {"error", inLibrary(1, "sprig_error")},
      {"collect", inLibrary(0, "sprig_collect")},
      {"pair?", inLibrary(1, "sprig_is_pair")},
      {"quotient", inLibrary(2, "sprig_quotient")},
      {"remainder", inLibrary(2, "sprig_remainder")},
      {"number->string", inLibrary(1, "sprig_number_to_string")},
      {"string-length", inLibrary(1, "sprig_string_length")},
      {"string-append", inLibrary(2, "sprig_string_append")},
      {"substring", inLibrary(3, "sprig_substring")},
      {"string=?", inLibrary(2, "sprig_string_equal")},
      {"make-vector", inLibrary(2, "sprig_make_vector")},
      {"vector-length", inLibrary(1, "sprig_vector_length")},
      {"vector-ref", inLibrary(2, "sprig_vector_ref")},
      {"vector-set!", inLibrary(3, "sprig_vector_set")},
  };
  auto found = kPrimitives.find(name);
  return found == kPrimitives.end() ? nullptr : &found->second;
}

}  // namespace sprig
