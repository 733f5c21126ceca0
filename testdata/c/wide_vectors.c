// Vectors that are passed on the stack need it aligned to 32 bytes, and no managed frame is.

#include <stdio.h>
#include <tenure.h>

typedef long Wide __attribute__((vector_size(32)));
#define WITH_AVX __attribute__((target("avx2"), noinline))
#define NINE Wide a, Wide b, Wide c, Wide d, Wide e, Wide f, Wide g, Wide h, Wide i

WITH_AVX long native(NINE) { return (a + b + c + d + e + f + g + h + i)[3]; }

TENURE_GC WITH_AVX long managed(NINE) {
  TENURE_REF(long) volatile last = TENURE_NEW(long);
  *last = i[3];
  return (a + b + c + d + e + f + g + h)[3] + *last;
}

TENURE_GC WITH_AVX long both(long number) {
  Wide v = {0, 0, 0, number};
  return native(v, v, v, v, v, v, v, v, v + v) + managed(v, v, v, v, v, v, v, v, v + v);
}

__attribute__((noinline)) long at_depth(long bytes) {
  volatile char padding[bytes];
  padding[0] = 1;
  return both(padding[0]);
}

int main(void) {
  for (volatile long bytes = 16; bytes <= 64; bytes += 16) {
    printf("%ld\n", __builtin_cpu_supports("avx2") ? at_depth(bytes) : 20);
  }
}
