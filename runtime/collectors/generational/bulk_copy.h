// Copying memory that may hold references, with the barrier of the `tenure` collector.

#ifndef TENURE_RUNTIME_COLLECTORS_GENERATIONAL_BULK_COPY_H_
#define TENURE_RUNTIME_COLLECTORS_GENERATIONAL_BULK_COPY_H_

#include "runtime/collectors/generational/spaces.h"

namespace tenure {

// memmove, which also remembers each slot of an old object that receives a young reference.
void copyWithBarrier(Spaces &spaces, Word to, Word from, size_t size);

}  // namespace tenure

#endif  // TENURE_RUNTIME_COLLECTORS_GENERATIONAL_BULK_COPY_H_
