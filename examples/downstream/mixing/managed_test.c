// An object of the test's own lives through the library's collections.

#include <tenure.h>

#include "mixing/list.h"

static TENURE_REF(long) volatile expected;

TENURE_GC int main(void) {
  expected = TENURE_NEW(long);
  *expected = EXPECTED;
  long sum = sum_of_squares();
  return sum != *expected;
}
