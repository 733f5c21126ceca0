// A plain C union of a reference and numbers, with no annotation.

#include <stdbool.h>
#include <tenure.h>

TENURE_GC_FILE;

struct Pair;

typedef struct {
  enum { kNumber, kFlag, kObject } kind;
  union {
    TENURE_REF(struct Pair) object;
    long number;
    bool flag;
  } as;
} Value;

static Value number(long n) { return (Value){kNumber, {.number = n}}; }
static Value object(TENURE_REF(struct Pair) pair) { return (Value){kObject, {.object = pair}}; }
static bool is_object(Value value) { return value.kind == kObject; }
static long as_number(Value value) { return value.kind == kFlag ? value.as.flag : value.as.number; }
static TENURE_REF(struct Pair) as_object(Value value) { return value.as.object; }

static void assign(TENURE_REF(Value) to, Value value) {
  to->as = value.as;
  to->kind = value.kind;
}

#include "workload.h"
