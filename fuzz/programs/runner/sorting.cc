// AddressSanitizer's qsort takes the place of the runtime's, and would lose the references that it
// copies. Both are weak, so this one wins.

#include "collector/abi.h"

#if __has_feature(address_sanitizer)
extern "C" void qsort(void *elements, size_t count, size_t size,
                      int (*compare)(const void *, const void *)) {
  tenure_sort_(elements, count, size, compare);
}
#endif
