// The queue of finalizers, for the functions that fill and empty it.
//
// Each of those is in a file of its own, so that the linker can tell which a program uses.
// platform/link_check.h says how.

#ifndef TENURE_RUNTIME_REFERENCES_FINALIZERS_H_
#define TENURE_RUNTIME_REFERENCES_FINALIZERS_H_

#include <atomic>

#include "runtime/base/address.h"
#include "runtime/tenure_references.h"

// A program has a section of this name only if it links tenure_run_finalizers.
#define TENURE_RUNNER_SECTION "tenure_runs_finalizers"

namespace tenure {

struct Finalizer {
  Word object;
  TenureFinalizer *function;
  void *context;
};

// These need `tableMutex`.
void addFinalizer(Finalizer finalizer);
bool takeQueuedFinalizer(Finalizer &finalizer);
size_t queuedFinalizers();
uint64_t takenFinalizers();  // Since the program started.

// What the rest of the runtime asks of the thread that runs finalizers.
struct FinalizerThread {
  // For the end of a collection, once the other threads run again.
  void (*wake)();

  // Waits until the queue is empty, or the thread seems stuck. Returns takenFinalizers(). The
  // caller must be outside managed code, and hold no lock.
  uint64_t (*await)();
};

// Null until the program calls tenure_start_finalizer_thread.
extern std::atomic<const FinalizerThread *> finalizerThread;

}  // namespace tenure

#endif  // TENURE_RUNTIME_REFERENCES_FINALIZERS_H_
