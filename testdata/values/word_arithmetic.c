// Words stay roots, and get their barriers, however a program takes them apart and joins them.

#include <stdint.h>
#include <stdio.h>
#include <tenure.h>

TENURE_GC_FILE;

#define OBJECT 0xfffc000000000000u
#define APART __attribute__((noinline))

typedef TENURE_BOXED(OBJECT, OBJECT) Value;
typedef TENURE_REF(long) Cells;

APART Cells cells(long n) {
  Cells made = TENURE_NEW_ARRAY(long, 3);
  made[0] = made[1] = made[2] = n;
  return made;
}

APART void reuseNursery(void) {
  for (int i = 0; i < 3; i++) cells(-1);
  tenure_collect();
  for (int i = 0; i < 20; i++) cells(-1);
}

APART Value box(long n) { return OBJECT | (uintptr_t)cells(n); }
static Cells unbox(Value value) { return (Cells)(value & ~OBJECT); }

APART long sumByShifts(int rounds) {
  Value value = box(42);
  long sum = 0;
  do {
    reuseNursery();
    sum += *(Cells)((int64_t)(value << 16) >> 16);
  } while (--rounds);
  return sum;
}

APART long sumByOffsets(int count) {
  Value value = box(42);
  long sum = 0;
  for (long i = 0; i < count; i++) {
    reuseNursery();
    sum += *(Cells)((value & ~OBJECT) + 8 * i);
  }
  return sum;
}

APART void addTag(TENURE_REF(Value) slot, uint64_t tag) { *slot = tag + (uintptr_t)cells(1); }
APART void retag(TENURE_REF(Value) slot, uint64_t tag) { *slot = (box(2) & ~OBJECT) + tag; }
APART void shiftTag(TENURE_REF(Value) slot, uint64_t tag) {
  *slot = tag << 48 | (uintptr_t)cells(3);
}
APART void storeAtomically(TENURE_REF(Value) slot) {
  __atomic_store_n(slot, box(4), __ATOMIC_SEQ_CST);
}

// A list whose payload is also a raw pointer.
typedef struct {
  int kind;
  union {
    TENURE_REF(struct Pair) pair;
    const char *symbol;
    long number;
  } as;
} Atom;
struct Pair {
  Atom first, rest;
};

APART Atom itemOf(Atom list, int index) {
  while (index--) list = list.as.pair->rest;
  return list.as.pair->first;
}

int main(int argc, char **argv) {
  printf("%ld %ld\n", sumByShifts(argc + 2), sumByOffsets(argc + 2));

  TENURE_REF(Value) old = TENURE_NEW_ARRAY(Value, 4);
  tenure_collect();
  addTag(old, OBJECT * argc);
  retag(old + 1, OBJECT * argc);
  shiftTag(old + 2, (OBJECT >> 48) * argc);
  storeAtomically(old + 3);
  reuseNursery();
  printf("%ld %ld %ld %ld\n", *unbox(old[0]), *unbox(old[1]), *unbox(old[2]),
         *unbox(__atomic_load_n(old + 3, __ATOMIC_SEQ_CST)));

  Atom list = {};
  for (long i = 0; i < 5; i++) {
    TENURE_REF(struct Pair) pair = TENURE_NEW(struct Pair);
    pair->first = (Atom){0, {.number = i}};
    pair->rest = list;
    list = (Atom){1, {.pair = pair}};
  }
  printf("%ld\n", itemOf(list, argc).as.number);
}
