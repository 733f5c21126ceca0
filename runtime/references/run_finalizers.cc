// tenure_run_finalizers. It is an entry wrapper: the thread is in managed code from taking an
// object to passing it on.

#include "runtime/platform/link_check.h"
#include "runtime/platform/no_unwinding.h"
#include "runtime/references/finalizers.h"
#include "runtime/references/trace_functions.h"

namespace tenure {
namespace {

bool takeNext(Finalizer &finalizer) {
  TableLock lock;
  return takeQueuedFinalizer(finalizer);
}

}  // namespace

TENURE_DEFINE_PERSONALITY(leaveFinalizer, stopProtocol.leave())

}  // namespace tenure

using namespace tenure;

TENURE_OWN_SECTION(tenure_run_finalizers) size_t tenure_run_finalizers() {
  TENURE_USE_PERSONALITY(leaveFinalizer);
  TENURE_LINK_PROVIDES(tenure_run_finalizers, TENURE_RUNNER_SECTION);
  refuseInTraceFunction();
  if (tenure_thread.exit_frame == 0) {
    fatal("tenure_run_finalizers may collect, so its call cannot be a leaf");
  }
  TenureEntry entry;
  stopProtocol.enter(&entry, addressOf(__builtin_frame_address(0)));
  size_t count = 0;
  for (Finalizer next; takeNext(next); ++count) {
    next.function(wordsAt(next.object), next.context);
    // A finalizer need have no poll of its own.
    stopProtocol.leave();
    stopProtocol.enter(&entry, addressOf(__builtin_frame_address(0)));
  }
  stopProtocol.leave();
  return count;
}
