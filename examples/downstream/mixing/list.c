#include "mixing/list.h"

#include <tenure.h>

#include "mixing/square.h"

TenureRef push(TenureRef list, long value);
long sum(TenureRef list);

TENURE_GC long sum_of_squares(void) {
  TenureRef list = 0;
  for (long number = 1; number <= COUNT; number++) list = push(list, square(number));
  return sum(list);
}
