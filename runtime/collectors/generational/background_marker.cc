#include "runtime/collectors/generational/background_marker.h"

#include <sched.h>

#include "runtime/platform/helper_thread.h"

namespace tenure {

BackgroundMarker::Hold::Hold(BackgroundMarker &owner) : owner_(owner) {
  pthread_mutex_lock(&owner.turnstile_);
  takeSoon(owner.batch_);
}

BackgroundMarker::Hold::~Hold() {
  pthread_mutex_unlock(&owner_.batch_);
  pthread_mutex_unlock(&owner_.turnstile_);
}

bool BackgroundMarker::markBatch() {
  pthread_mutex_lock(&turnstile_);
  pthread_mutex_lock(&batch_);
  pthread_mutex_unlock(&turnstile_);
  size_t before = marker_.markedBytes();
  bool goesOn = isWanted_ && marker_.advanceBesideProgram();
  markedBytes_.fetch_add(marker_.markedBytes() - before, std::memory_order_relaxed);
  if (!goesOn) isRunning_.store(false, std::memory_order_release);
  pthread_mutex_unlock(&batch_);
  return goesOn;
}

// If the system puts it on a processor with one of the program's threads, that one comes first.
void BackgroundMarker::run() {
  neverPreemptOthers();
  while (markBatch()) sched_yield();
}

void BackgroundMarker::setWanted(const Hold & /*hold*/, bool isWanted) {
  isWanted_ = isWanted;
  if (!isWanted) return;
  if (!isRunning()) start();
  if (isRunning()) keepApart(thread_, avoidedProcessor_);
}

void BackgroundMarker::start() {
  avoidedProcessor_ = -1;
  auto routine = [](void *self) -> void * {
    static_cast<BackgroundMarker *>(self)->run();
    return nullptr;
  };
  if (!startHelperThread(thread_, routine, this, kWorkerStackSize)) return;
  detachHelperThread(thread_);
  isRunning_.store(true, std::memory_order_relaxed);
}

// The thread says that it has ended before it lets go of the marker, so the last look is in a Hold.
void BackgroundMarker::stop() {
  for (;; sched_yield()) {
    Hold hold(*this);
    isWanted_ = false;
    if (!isRunning()) return;
  }
}

}  // namespace tenure
