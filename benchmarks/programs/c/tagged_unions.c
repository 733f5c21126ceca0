// A tree-walking interpreter for a small Lisp, whose values are a tag and a union. With UNDECLARED,
// the union does not say which tag goes with its reference.
//
// The interpreted program sorts a list, maps a closure over it, and keeps the last few results.

#include "suite.h"

MANAGED_FILE;

#if defined(ALLOCATE) || defined(UNDECLARED)
#define WHEN(...)
#else
#define WHEN(...) TENURE_WHEN(__VA_ARGS__)
#endif

typedef REF(struct Cell) Cell;

typedef struct {
  enum { kNil, kInteger, kPair, kClosure } tag;
  union {
    long integer;
    Cell cell WHEN(tag, kPair, kClosure);
  } as;
} Value;

// A pair; or a closure's function and environment; or one variable of an environment and the rest.
struct Cell {
  Value first, second;
};

typedef enum {
  kConstant,
  kEmpty,
  kVariable,
  kIf,
  kIsPair,
  kLess,
  kAdd,
  kCons,
  kFirst,
  kSecond,
  kLambda,
  kApply,
  kCall,
} Operation;

typedef struct Node {
  Operation operation;
  long number;
  const struct Node *operands[3];
} Node;

enum { kMerge, kEvens, kSort, kMap, kAddToAll, kAdder, kSum, kFunctionCount };
static const Node *functions[kFunctionCount];

static const Value nil = {kNil};

static Value integer(long number) { return (Value){kInteger, {.integer = number}}; }

static Value cons(Value first, Value second) {
  Cell cell = NEW(struct Cell);
  cell->first = first;
  cell->second = second;
  return (Value){kPair, {.cell = cell}};
}

static Value evaluate(const Node *node, Value environment) {
  for (;;) {
    const Node *const *operands = node->operands;
    Value left = nil, right;
    if (operands[0]) left = evaluate(operands[0], environment);
    switch (node->operation) {
      case kConstant:
        return integer(node->number);
      case kEmpty:
        return nil;
      case kVariable:
        for (long depth = node->number; depth > 0; depth--)
          environment = environment.as.cell->second;
        return environment.as.cell->first;
      case kIf:
        node = operands[left.as.integer ? 1 : 2];
        continue;
      case kIsPair:
        return integer(left.tag == kPair);
      case kLess:
        return integer(left.as.integer < evaluate(operands[1], environment).as.integer);
      case kAdd:
        return integer(left.as.integer + evaluate(operands[1], environment).as.integer);
      case kCons:
        return cons(left, evaluate(operands[1], environment));
      case kFirst:
        return left.as.cell->first;
      case kSecond:
        return left.as.cell->second;
      case kLambda:
        return (Value){kClosure, {.cell = cons(integer(node->number), environment).as.cell}};
      case kApply:
        right = evaluate(operands[1], environment);
        node = functions[left.as.cell->first.as.integer];
        environment = cons(right, left.as.cell->second);
        continue;
      case kCall:
        right = operands[1] ? cons(evaluate(operands[1], environment), nil) : nil;
        environment = cons(left, right);
        node = functions[node->number];
        continue;
    }
  }
}

static const Node *make(Operation operation, long number, const Node *a, const Node *b,
                        const Node *c) {
  static Node nodes[200];
  static int count;
  nodes[count] = (Node){operation, number, {a, b, c}};
  return &nodes[count++];
}

#define VARIABLE(depth) make(kVariable, depth, 0, 0, 0)
#define IF(test, yes, no) make(kIf, 0, test, yes, no)
#define UNARY(operation, a) make(operation, 0, a, 0, 0)
#define BINARY(operation, a, b) make(operation, 0, a, b, 0)
#define CALL(function, a, b) make(kCall, function, a, b, 0)

static void defineFunctions(void) {
  const Node *a = VARIABLE(0), *b = VARIABLE(1);
  const Node *headA = UNARY(kFirst, a), *headB = UNARY(kFirst, b);
  const Node *tailA = UNARY(kSecond, a), *tailB = UNARY(kSecond, b);
  const Node *hasA = UNARY(kIsPair, a), *hasTwo = UNARY(kIsPair, tailA);
  functions[kMerge] =
      IF(hasA,
         IF(UNARY(kIsPair, b),
            IF(BINARY(kLess, headA, headB), BINARY(kCons, headA, CALL(kMerge, tailA, b)),
               BINARY(kCons, headB, CALL(kMerge, a, tailB))),
            a),
         b);
  functions[kEvens] =
      IF(hasA, IF(hasTwo, BINARY(kCons, headA, CALL(kEvens, UNARY(kSecond, tailA), 0)), a), a);
  functions[kSort] = IF(
      hasA,
      IF(hasTwo,
         CALL(kMerge, CALL(kSort, CALL(kEvens, a, 0), 0), CALL(kSort, CALL(kEvens, tailA, 0), 0)),
         a),
      a);
  functions[kMap] = IF(hasA, BINARY(kCons, BINARY(kApply, b, headA), CALL(kMap, tailA, b)),
                       make(kEmpty, 0, 0, 0, 0));
  functions[kAdder] = BINARY(kAdd, a, VARIABLE(2));
  functions[kAddToAll] = CALL(kMap, CALL(kSort, a, 0), make(kLambda, kAdder, 0, 0, 0));
  functions[kSum] = IF(hasA, CALL(kSum, tailA, BINARY(kAdd, headA, b)), b);
}

int main(int argc, char **argv) {
  enum { kLength = 200, kKept = 2000 };
  long rounds = argumentAt(1, argc, argv, 5000), random = 1, total = 0;
  defineFunctions();
  REF(Value) kept = NEW_NULLS(Value, kKept);
  for (long round = 0; round < rounds; round++) {
    Value list = nil;
    for (int i = 0; i < kLength; i++) list = cons(integer(nextRandom(&random)), list);
    Value result = evaluate(functions[kAddToAll], cons(list, cons(integer(round), nil)));
    Value old = kept[round % kKept];
    kept[round % kKept] = result;
    total += evaluate(functions[kSum], cons(old, cons(result.as.cell->first, nil))).as.integer;
  }
  printf("%ld\n", total);
}
