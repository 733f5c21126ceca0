// A collection only queues finalizers. The queue keeps their objects alive until the program runs
// them.

#include "runtime/references/finalizers.h"

#include "runtime/base/assertions.h"
#include "runtime/references/aged.h"
#include "runtime/references/tables.h"
#include "runtime/threads/locks.h"

namespace tenure {
namespace {

constinit AgedList<Finalizer> waiting;
constinit Vector<Finalizer> queue;
uint64_t taken = 0;

void keepQueued(Tracer &tracer, size_t first) {
  for (Finalizer &each : std::span(queue.begin(), queue.end()).subspan(first)) {
    each.object = tracer.keep(each.object, {"the queue of finalizers"});
  }
}

}  // namespace

constinit std::atomic<const FinalizerThread *> finalizerThread;

void addFinalizer(Finalizer finalizer) {
  TENURE_ASSERT(tableMutex.isHeld());
  waiting.add(finalizer);
}

bool takeQueuedFinalizer(Finalizer &finalizer) {
  TENURE_ASSERT(tableMutex.isHeld());
  if (queue.empty()) return false;
  finalizer = queue.pop();
  ++taken;
  return true;
}

size_t queuedFinalizers() { return queue.size(); }
uint64_t takenFinalizers() { return taken; }

void traceQueuedFinalizers(Tracer &tracer) {
  tracer.addWork(queue.size());
  keepQueued(tracer, 0);
}

// All are found before any is kept, so objects that refer to each other are finalized together.
size_t queueFinalizers(Tracer &tracer) {
  size_t first = queue.size();
  waiting.update(reachOf(tracer), [&](Finalizer &each) {
    if (!tracer.isLive(each.object)) {
      queue.push(each);
      return Age::kDead;
    }
    each.object = tracer.follow(each.object);
    return tracer.isYoung(each.object) ? Age::kYoung : Age::kOld;
  });
  return queue.size() - first;
}

void keepNewlyQueued(Tracer &tracer, size_t count) { keepQueued(tracer, queue.size() - count); }

}  // namespace tenure
