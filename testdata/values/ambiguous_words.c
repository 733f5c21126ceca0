// A value is a word that the collector cannot tell from a number.

#include <stdbool.h>
#include <stdint.h>
#include <tenure.h>

TENURE_GC_FILE;

struct Pair;
typedef TENURE_AMBIGUOUS Value;

static Value number(long n) { return (uint64_t)n << 1; }
static Value object(TENURE_REF(struct Pair) pair) { return (uintptr_t)pair + 1; }
static bool is_object(Value value) { return value & 1; }
static long as_number(Value value) { return (long)value >> 1; }
static TenureRef as_object(Value value) { return (TenureRef)(uintptr_t)(value - 1); }
static void assign(TENURE_REF(Value) to, Value value) { *to = value; }

#include "workload.h"
