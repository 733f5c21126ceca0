// A library's function is inlined, so its result needs no memory in the heap.

#include <tenure.h>

TenureRef push(TenureRef list, long value);
long sum(TenureRef list);

TENURE_GC int main(void) {
  long total = sum(push(0, 7));
  TenureStatistics now;
  tenure_get_statistics(&now, sizeof now);
  return total != 7 || (now.allocated_bytes == 0) != INLINES;
}
