// Variants inside variants, with several tags for a member, a box in a payload, and a tail.

#include <stdint.h>
#include <stdio.h>
#include <tenure.h>

TENURE_GC_FILE;

#define BOX 0x7ff9000000000000u

typedef TENURE_REF(long) Cell;
typedef TENURE_BOXED(0xffff000000000000u, BOX) Boxed;

typedef struct {
  union {
    double real;
    Cell cell TENURE_WHEN(tag, -1, 7);
  };
  int16_t unused;
  int8_t tag;
} Inner;

typedef struct {
  Cell always;
  enum { kNothing, kInner, kTwo, kBoxed } kind;
  union {
    long numbers[3];
    Inner inner TENURE_WHEN(kind, kInner);
    Cell two[2] TENURE_WHEN(kind, kTwo);
    Boxed boxed TENURE_WHEN(kind, kBoxed);
  } as;
  Inner rest[];
} Outer;

static Cell cell(long n) {
  Cell made = TENURE_NEW(long);
  *made = n;
  return made;
}

static TENURE_REF(Outer) outer(int kind) {
  TENURE_REF(Outer) made = TENURE_NEW_FLEXIBLE(Outer, 2);
  Cell first = cell(1), second = cell(20), third = cell(300), fourth = cell(4000);
  made->always = first;
  made->rest[1] = (Inner){.cell = fourth, .tag = 7};
  made->kind = kind;
  if (kind == kInner) made->as.inner = (Inner){.cell = second, .tag = -1};
  if (kind == kTwo) made->as.two[0] = second, made->as.two[1] = third;
  if (kind == kBoxed) made->as.boxed = BOX | (uintptr_t)third;
  return made;
}

int main(void) {
  TENURE_REF(TENURE_REF(Outer)) all = TENURE_NEW_ARRAY(TENURE_REF(Outer), 4);
  for (int kind = kNothing; kind <= kBoxed; kind++) {
    TENURE_REF(Outer) made = outer(kind);
    all[kind] = made;
  }
  tenure_collect();
  for (int i = 0; i < 100; i++) TENURE_KEEP_ALIVE(cell(-1));
  printf("%ld %ld\n", *all[kNothing]->always, *all[kNothing]->rest[1].cell);
  printf("%ld\n", *all[kInner]->as.inner.cell);
  printf("%ld %ld\n", *all[kTwo]->as.two[0], *all[kTwo]->as.two[1]);
  printf("%ld\n", *(Cell)(all[kBoxed]->as.boxed - BOX));
}
