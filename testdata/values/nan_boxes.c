// A value is a double, or a reference inside a NaN.

#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <tenure.h>

TENURE_GC_FILE;

#define OBJECT 0xfffc000000000000u

struct Pair;
typedef TENURE_BOXED(OBJECT, OBJECT) Value;

// A subnormal number has the bits of its integer, so it can look like an address.
static Value number(long n) {
  double subnormal = (double)n * 0x1p-1074;
  Value value;
  memcpy(&value, &subnormal, sizeof value);
  return value;
}

static long as_number(Value value) {
  double subnormal;
  memcpy(&subnormal, &value, sizeof value);
  return (long)(subnormal * 0x1p537 * 0x1p537);
}

static Value object(TENURE_REF(struct Pair) pair) { return OBJECT | (uintptr_t)pair; }
static bool is_object(Value value) { return (value & OBJECT) == OBJECT; }
static TenureRef as_object(Value value) { return (TenureRef)(uintptr_t)(value & ~OBJECT); }
static void assign(TENURE_REF(Value) to, Value value) { *to = value; }

#include "workload.h"
