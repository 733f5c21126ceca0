// The locks of the tables that a collection reads, in the order in which they are taken. The
// world's lock comes before them all, and a fork holds every one.
//
// Waiting for the world's lock is a safepoint, and waiting for one of these is not: no thread stops
// for a collection while it holds one. So a leaf function may take them.

#ifndef TENURE_RUNTIME_THREADS_LOCKS_H_
#define TENURE_RUNTIME_THREADS_LOCKS_H_

#include "runtime/base/keep_errno.h"
#include "runtime/base/mutex.h"

namespace tenure {

// Handles, weak references and the like. A collection holds it throughout.
extern Mutex tableMutex;

// roots/pins.h and roots/blocks.h. Native code may unpin and free during a collection.
extern Mutex pinMutex;
extern Mutex blockMutex;

// For a change to a table outside a collection.
struct TableLock {
  KeepErrno keepErrno;
  MutexLock lock{tableMutex};
};

}  // namespace tenure

#endif  // TENURE_RUNTIME_THREADS_LOCKS_H_
