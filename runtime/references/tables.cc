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
void finishTrace(Tracer &tracer) {
  traceTables(tracer);
  updateWeakHandles(tracer);
  clearWeakReferences(tracer);
  queueFinalizers(tracer);
  tracer.settle();
  tracer.forgetWaiters();
  updateWeakObjects(tracer);
  updateHookedObjects(tracer);
  updateHashes(tracer);
}

}  // namespace tenure
