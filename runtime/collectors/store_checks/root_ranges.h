// Finds the root that an address lies in. Each function gives a range around the slot, which a
// thread may take for roots until the next collection, or else an empty one.

#ifndef TENURE_RUNTIME_COLLECTORS_STORE_CHECKS_ROOT_RANGES_H_
#define TENURE_RUNTIME_COLLECTORS_STORE_CHECKS_ROOT_RANGES_H_

#include "runtime/base/address.h"

namespace tenure {

// In the calling thread's managed frames.
Range findInOwnFrames(Word slot);

// In globals, blocks, the calling thread's thread-locals, and the stack that it started on.
Range findInTables(Word slot);

// In any thread's stacks or thread-locals. This is for glanceAtWorld.
Range findInAllThreads(Word slot);

}  // namespace tenure

#endif  // TENURE_RUNTIME_COLLECTORS_STORE_CHECKS_ROOT_RANGES_H_
