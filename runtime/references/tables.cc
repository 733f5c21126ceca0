#include "runtime/references/tables.h"
#include "runtime/base/assertions.h"
#include "runtime/references/purge.h"
#include "runtime/threads/locks.h"

namespace tenure {

constinit std::atomic<IsDead *> purgeTest;

void traceTables(Tracer &tracer) {
  TENURE_ASSERT(tableMutex.isHeld());
  traceHandles(tracer);
  traceQueuedFinalizers(tracer);
  traceRootCallbacks(tracer);
  tracer.drain();
  traceHookedObjects(tracer);
  traceEphemerons(tracer);
  tracer.settle();
}

// Weak references are cleared before finalizers bring objects back, so that only a finalizer sees
// its object again. Ephemerons are cleared after, so that it can still look the object up.
bool finishTrace(Tracer &tracer) {
  TENURE_ASSERT(!tracer.collectsOld() || !isPurging());
  traceTables(tracer);
  // The program must not run between the steps below.
  if (!tracer.tryToSeal()) {
    tracer.forgetWaiters();
    return false;
  }
  IsDead *test = tracer.testForPurge();
  Reach reach = test ? Reach::kOldLater : reachOf(tracer);
  size_t queued = queueFinalizers(tracer);
  // A purge could not tell the objects that come back from those that have stayed alive.
  Reach weakReach = queued == 0 ? reach : reachOf(tracer);
  updateWeakHandles(tracer, weakReach);
  if (queued != 0) clearWeakReferences(tracer, weakReach);  // Otherwise nothing comes back.
  keepNewlyQueued(tracer, queued);
  tracer.settle();
  tracer.forgetWaiters();
  updateWeakObjects(tracer, weakReach);
  updateHookedObjects(tracer);
  updateHashes(tracer, reach);
  if (test) purgeTest.store(test, std::memory_order_relaxed);
  return true;
}

void purgeTables(size_t entries) {
  TENURE_ASSERT(tableMutex.isHeld());
  for (size_t done = 0; done < entries && isPurging();) {
    size_t taken = purgeWeakHandles() + purgeWeakReferences() + purgeHashes();
    if (taken == 0) Publication::store(purgeTest, nullptr);
    done += taken;
  }
}

bool areTablesLarge() { return handleCapacity() + weakReferenceCount() + hashCount() > 16384; }

}  // namespace tenure
