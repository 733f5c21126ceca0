// Only reads the clock, for as many milliseconds as it is told. Its stalls are the machine's.

#include <stdlib.h>

#include "stalls.h"

int main(int argc, char **argv) {
  long now = nanoseconds(), end = now + 1000000 * (argc > 1 ? strtol(argv[1], NULL, 10) : 1000);
  while (now < end) now = recordSince(now);
  printStalls();
}
