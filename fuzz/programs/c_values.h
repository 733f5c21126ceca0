// The ways in which a generated C program may represent a value that is an object or a number.

#ifndef TENURE_FUZZ_PROGRAMS_C_VALUES_H_
#define TENURE_FUZZ_PROGRAMS_C_VALUES_H_

#include <string_view>

namespace tenure::fuzz {

struct CValue {
  std::string_view type;      // Of Value. All zeros is a number.
  std::string_view ofObject;  // An expression of `node`.
  std::string_view ofNumber;  // Of `n`, which is small.
  std::string_view toAny;     // Of `value`.
};

inline constexpr CValue kCValues[] = {
    {"struct { int kind; union { Int n; Node node TENURE_WHEN(kind, 1, 3); } as; }",
     "(Value){node->n & 1 ? 1 : 3, {.node = node}}", "(Value){2, {.n = n}}",
     "value.kind & 1 ? value.as.node : TENURE_TAG(Object, value.as.n)"},
    {"struct { char kind; union { Int n[2]; struct { Int n; Node node; } pair TENURE_WHEN(kind, "
     "1); } as; }",
     "(Value){1, {.pair = {5, node}}}", "(Value){0, {.n = {1, n}}}",
     "value.kind ? value.as.pair.node : TENURE_TAG(Object, value.as.n[1])"},
    {"struct { int kind; union { double n; Node node; const char *name; } as; }",
     "(Value){1, {.node = node}}", "(Value){0, {.n = n}}",
     "value.kind ? value.as.node : TENURE_TAG(Object, (Int)value.as.n)"},
    {"TENURE_BOXED(0xfffcul << 48, 0xfffcul << 48)", "(Value)(0xfffcul << 48 | (Int)node)",
     "(Value)n", "value >> 63 ? (Any)(value & ~(0xfffcul << 48)) : TENURE_TAG(Object, (Int)value)"},
    {"TENURE_AMBIGUOUS", "(Value)(1ul << 62 | (Int)node)", "(Value)n",
     "value >> 62 ? (Any)(value & ~(1ul << 62)) : TENURE_TAG(Object, (Int)value)"},
};

// It takes the last three members of a CValue.
inline constexpr std::string_view kCValueFunctions = R"(
static Value pack_number(Int n) { return $1; }
static Value pack(Any node) {
  if (!node || TENURE_IS_IMMEDIATE(node)) return pack_number(node ? TENURE_UNTAG(node) & 255 : 0);
  return $0;
}
static Any unpack(Value value) { return $2; }
__attribute__((noinline)) Value same_value(Value value) {
  tenure_collect();
  return value;
}
)";

}  // namespace tenure::fuzz

#endif  // TENURE_FUZZ_PROGRAMS_C_VALUES_H_
