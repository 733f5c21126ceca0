// A switch that picks a constant static object, which the optimizer makes a table of references.

#include <stdio.h>
#include <tenure.h>

TENURE_GC_FILE;

static TENURE_STATIC const long one = 1, two = 20, three = 300, four = 4000;
static TENURE_REF(const long) const table[] = {&four, &three, &two, &one};

__attribute__((noinline)) TENURE_REF(const long) by_switch(int index) {
  switch (index) {
    case 0:
      return &one;
    case 1:
      return &two;
    case 2:
      return &three;
    default:
      __builtin_unreachable();
    case 3:
      return &four;
  }
}

__attribute__((noinline)) TENURE_REF(const long) by_table(long index) { return table[index]; }

int main(void) {
  for (int index = 0; index < 4; index++) printf("%ld\n", *by_switch(index) + *by_table(index));
}
