#include "runtime/references/tables.h"
#include "runtime/base/assertions.h"
#include "runtime/threads/locks.h"

namespace tenure {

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
  traceTables(tracer);
  // The program must not run between the steps below.
  if (!tracer.hasFinished()) {
    tracer.forgetWaiters();
    return false;
  }
  updateWeakHandles(tracer);
  clearWeakReferences(tracer);
  queueFinalizers(tracer);
  tracer.settle();
  tracer.forgetWaiters();
  updateWeakObjects(tracer);
  updateHookedObjects(tracer);
  updateHashes(tracer);
  return true;
}

}  // namespace tenure
