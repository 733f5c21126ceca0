// A collection only queues finalizers. The queue keeps their objects alive until the program runs
// them.

#include "runtime/services/aged.h"
#include "runtime/services/tables.h"
#include "runtime/support/no_unwinding.h"
#include "runtime/tenure_references.h"
#include "runtime/threads/world.h"

namespace tenure {
namespace {

struct Finalizer {
  Word object;
  TenureFinalizer *function;
  void *context;
};

constinit AgedList<Finalizer> waiting;
constinit Vector<Finalizer> queue;

void keepQueued(Tracer &tracer, size_t first) {
  for (Finalizer &each : std::span(queue.begin(), queue.end()).subspan(first)) {
    each.object = tracer.keep(each.object, {"the queue of finalizers"});
  }
}

bool takeQueued(Finalizer &finalizer) {
  TableLock lock;
  if (queue.empty()) return false;
  finalizer = queue.pop();
  return true;
}

}  // namespace

void traceQueuedFinalizers(Tracer &tracer) {
  tracer.addWork(queue.size());
  keepQueued(tracer, 0);
}

// All are found before any is kept, so objects that refer to each other are finalized together.
void queueFinalizers(Tracer &tracer) {
  size_t first = queue.size();
  waiting.update(tracer, [&](Finalizer &each) {
    if (!tracer.isLive(each.object)) {
      queue.push(each);
      return Age::kDead;
    }
    each.object = tracer.follow(each.object);
    return tracer.isYoung(each.object) ? Age::kYoung : Age::kOld;
  });
  keepQueued(tracer, first);
}

}  // namespace tenure

using namespace tenure;

void tenure_add_finalizer(TenureRef object, TenureFinalizer *finalizer, void *context) {
  TableLock lock;
  waiting.add({addressOf(object), finalizer, context});
}

// This is an entry wrapper: the thread is in managed code from taking an object to passing it on.
[[gnu::noinline]] size_t tenure_run_finalizers() {
  TENURE_REFUSE_UNWINDING();
  if (tenure_thread.exit_frame == 0) {
    fatal("tenure_run_finalizers may collect, so its call cannot be a leaf");
  }
  TenureEntry entry;
  tenure_enter(&entry, addressOf(__builtin_frame_address(0)));
  size_t count = 0;
  for (Finalizer next; takeQueued(next); ++count) {
    next.function(wordsAt(next.object), next.context);
    // A finalizer need have no poll of its own.
    tenure_leave();
    tenure_enter(&entry, addressOf(__builtin_frame_address(0)));
  }
  tenure_leave();
  return count;
}
