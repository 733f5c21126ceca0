#include <tenure.h>

TENURE_GC int main(void) {
  TENURE_REF(long) volatile number = TENURE_NEW(long);
  *number = 7;
  tenure_collect();
  return *number != 7;
}
