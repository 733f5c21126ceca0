// Objects of one type, told apart by the words of their layouts.

#include <stdio.h>
#include <tenure.h>

TENURE_GC_FILE;

typedef struct {
  TenureRef first, second;
} Pair;

static const char name[] = "named";

static long twice(long number) { return 2 * number; }

int main(void) {
  TENURE_REF(Pair) numbered = TENURE_NEW_WITH_WORD(Pair, 7, 0);
  numbered->first = TENURE_NEW_WITH_WORD(Pair, name, 0);
  numbered->second = TENURE_NEW_WITH_WORD(TenureRef[], twice, 3);
  ((TENURE_REF(TenureRef))numbered->second)[2] = TENURE_NEW(Pair);
  tenure_collect();
  printf("%ld %s\n", (long)TENURE_WORD(numbered), (const char *)TENURE_WORD(numbered->first));
  TENURE_REF(TenureRef) array = numbered->second;
  printf("%ld\n", ((long (*)(long))TENURE_WORD(array))(TENURE_LENGTH(array)));
  printf("%ld\n", (long)TENURE_WORD(array[2]));
}
