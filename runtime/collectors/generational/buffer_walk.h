// Finds the objects in a buffer that threads have allocated from, which keeps no record of them.

#ifndef TENURE_RUNTIME_COLLECTORS_GENERATIONAL_BUFFER_WALK_H_
#define TENURE_RUNTIME_COLLECTORS_GENERATIONAL_BUFFER_WALK_H_

#include "runtime/heap/bitmap.h"
#include "runtime/object/object.h"

namespace tenure {

// Sets the bit of each header from `position`, which is not inside an object, to `until`. Returns
// where it stopped.
inline Word markHeaders(const Bitmap &headers, Word position, Word until) {
  while (position <= until) {
    // Zeros are padding or unallocated. A header follows each count.
    Word word = *wordsAt(position);
    if (word == 0 || (word & TENURE_COUNT_TAG)) {
      position += kWordSize;
      continue;
    }
    headers.set(position);
    position = Object(position + kWordSize).cell().end();
  }
  return position;
}

}  // namespace tenure

#endif  // TENURE_RUNTIME_COLLECTORS_GENERATIONAL_BUFFER_WALK_H_
