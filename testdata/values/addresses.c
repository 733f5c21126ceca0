// An object whose address leaves as a number keeps that address.

#include <stdint.h>
#include <stdio.h>
#include <tenure.h>

TENURE_GC_FILE;

#define APART __attribute__((noinline))

typedef TENURE_REF(long) Cell;

static Cell table[1021];
static void *user_data;

APART static Cell cell(long n) {
  Cell made = TENURE_NEW(long);
  *made = n;
  return made;
}

APART static void churn(void) {
  tenure_collect();
  for (int i = 0; i < 20; i++) TENURE_KEEP_ALIVE(cell(-1));
}

static size_t slot_of(Cell key) { return ((uintptr_t)key >> 3) % 1021; }
APART static uintptr_t bits_of(Cell key) { return (uintptr_t)key; }
APART static long recall(void) { return *(Cell)(uintptr_t)user_data; }

APART static Cell same(Cell key) {
  churn();
  return key;
}

int main(void) {
  Cell hashed = cell(1);
  table[slot_of(hashed)] = hashed;
  churn();
  printf("hashed: %d\n", table[slot_of(hashed)] == hashed);

  Cell compared = cell(2);
  uintptr_t before = (uintptr_t)compared;
  printf("compared: %d\n", before == (uintptr_t)same(compared));

  TENURE_REF(uintptr_t) holder = TENURE_NEW(uintptr_t);
  Cell stored = cell(3);
  *holder = (uintptr_t)stored;
  churn();
  printf("stored: %d\n", *holder == (uintptr_t)stored);

  Cell low = cell(4), high = cell(5);
  int order = (uintptr_t)low < (uintptr_t)high;
  churn();
  printf("ordered: %d\n", order == ((uintptr_t)low < (uintptr_t)high));

  Cell recalled = cell(42);
  user_data = (void *)bits_of(recalled);
  churn();
  printf("recalled: %ld\n", recall());
  TENURE_KEEP_ALIVE(recalled);
}
