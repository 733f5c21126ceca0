// The slots that a thread has stored references in, and has yet to run the barrier for.
//
// The barrier reads marks and sets bits that are rarely in the cache. For a batch of slots those
// misses overlap. It then sees each slot's latest value, which is the only one that matters. Every
// pause begins by emptying all the logs, so the invariants of write_barrier.h hold there.

#ifndef TENURE_RUNTIME_COLLECTORS_GENERATIONAL_STORE_LOG_H_
#define TENURE_RUNTIME_COLLECTORS_GENERATIONAL_STORE_LOG_H_

#include "runtime/collectors/generational/spaces.h"

namespace tenure {

// Runs the barrier for each of `slots`, and leaves none.
void emptyStoreLog(Spaces &spaces, Vector<Word> &slots);

// The same for the log of every thread. The world must be stopped.
void emptyStoreLogs(Spaces &spaces);

}  // namespace tenure

#endif  // TENURE_RUNTIME_COLLECTORS_GENERATIONAL_STORE_LOG_H_
