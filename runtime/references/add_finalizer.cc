// tenure_add_finalizer, and the refusal to link a program that would never run its finalizers.
//
// It is alone in its file, so that only a program which calls it takes it from the archive.

#include "runtime/platform/link_check.h"
#include "runtime/references/finalizers.h"
#include "runtime/references/trace_functions.h"

using namespace tenure;

void tenure_add_finalizer(TenureRef object, TenureFinalizer *finalizer, void *context) {
  TENURE_LINK_REQUIRES(tenure_add_finalizer, TENURE_RUNNER_SECTION,
                       "this program adds finalizers and nothing runs them: call "
                       "tenure_run_finalizers or tenure_start_finalizer_thread");
  if (!finalizer) fatal("tenure_add_finalizer is given no function");
  ApiLock lock;
  addFinalizer({addressOf(object), finalizer, context});
}
