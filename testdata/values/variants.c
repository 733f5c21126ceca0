// A union that declares its tag.

#include <stdbool.h>
#include <tenure.h>

TENURE_GC_FILE;

struct Pair;

typedef struct {
  enum { kNumber, kFlag, kObject } kind;
  union {
    bool flag;
    long number;
    TENURE_REF(struct Pair) object TENURE_WHEN(kind, kObject);
  } as;
} Value;

static Value number(long n) { return (Value){kNumber, {.number = n}}; }
static Value object(TENURE_REF(struct Pair) pair) { return (Value){kObject, {.object = pair}}; }
static bool is_object(Value value) { return value.kind == kObject; }
static long as_number(Value value) { return value.kind == kFlag ? value.as.flag : value.as.number; }
static TENURE_REF(struct Pair) as_object(Value value) { return value.as.object; }

// A collection may come between a tag and the payload that follows it.
static void assign(TENURE_REF(Value) to, Value value) {
  to->kind = value.kind;
  TENURE_KEEP_ALIVE(TENURE_NEW(long));
  to->as = value.as;
}

#include "workload.h"
