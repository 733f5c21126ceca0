// Objects in Boehm's heap. Each is one of its cells, with the same header as on the other
// collectors.

#ifndef TENURE_RUNTIME_COLLECTORS_BOEHM_HEAP_H_
#define TENURE_RUNTIME_COLLECTORS_BOEHM_HEAP_H_

#include "runtime/base/address.h"

namespace tenure::boehm {

// The first call must be on the main thread. Later ones do nothing.
void startLibrary();

// What a word of a root or a cell may point to: it without its tag. Zero if that is far from the
// heap.
Word candidateIn(Word value);

}  // namespace tenure::boehm

#endif  // TENURE_RUNTIME_COLLECTORS_BOEHM_HEAP_H_
