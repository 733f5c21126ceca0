#include "runtime/collectors/generational/background_marker.h"

#include <sched.h>

#include "runtime/platform/helper_thread.h"

namespace tenure {

BackgroundMarker::Hold::Hold(BackgroundMarker &owner, Patience patience) : owner_(owner) {
  if (!owner.isRunning()) return;
  isHeld_ = isLocked_ = patience != Patience::kNone && owner.tryToLock();
  if (!isHeld_ && patience == Patience::kEndless) lock();
}

void BackgroundMarker::Hold::lock() {
  pthread_mutex_lock(&owner_.turnstile_);
  pthread_mutex_lock(&owner_.batch_);
  isHeld_ = isLocked_ = true;
}

BackgroundMarker::Hold::~Hold() {
  if (!isLocked_) return;
  pthread_mutex_unlock(&owner_.batch_);
  pthread_mutex_unlock(&owner_.turnstile_);
}

bool BackgroundMarker::tryToLock() {
  size_t batches = batches_.load(std::memory_order_relaxed);
  if (batches != stuckAt_ && tryToLockSoon(turnstile_)) {
    if (tryToLockSoon(batch_)) return true;
    pthread_mutex_unlock(&turnstile_);
  }
  stuckAt_ = batches;
  return false;
}

bool BackgroundMarker::markBatch() {
  pthread_mutex_lock(&turnstile_);
  pthread_mutex_lock(&batch_);
  pthread_mutex_unlock(&turnstile_);
  bool goesOn = isWanted_;
  if (goesOn) {
    size_t before = marker_.markedBytes();
    goesOn = marker_.advanceBesideProgram();
    markedBytes_.fetch_add(marker_.markedBytes() - before, std::memory_order_relaxed);
  }
  if (!goesOn) Publication::store(isRunning_, false);
  pthread_mutex_unlock(&batch_);
  batches_.fetch_add(1, std::memory_order_relaxed);
  return goesOn;
}

// If the system puts it on a processor with one of the program's threads, that one comes first.
void BackgroundMarker::run() {
  neverPreemptOthers();
  while (markBatch()) sched_yield();
}

void BackgroundMarker::setWanted(Hold &hold, bool isWanted) {
  isWanted_ = isWanted;
  if (isWanted && !isRunning()) start(hold);
  // It cannot exit while it is locked out.
  if (isWanted && isRunning()) keepApart(thread_, avoidedProcessor_);
}

// If the last thread has yet to exit, a later pause tries again.
void BackgroundMarker::start(Hold &hold) {
  if (isJoinable_.exchange(false) && !tryToJoinHelperThread(thread_)) {
    isJoinable_ = true;
    return;
  }
  auto routine = [](void *self) -> void * {
    static_cast<BackgroundMarker *>(self)->run();
    return nullptr;
  };
  if (!hold.isLocked_) hold.lock();
  avoidedProcessor_ = -1;
  isRunning_ = true;
  if (startHelperThread(thread_, routine, this, kWorkerStackSize)) {
    isJoinable_ = true;
  } else {
    isRunning_ = false;
  }
}

void BackgroundMarker::stop() {
  if (Hold hold(*this, Patience::kEndless); hold) setWanted(hold, false);
  if (isJoinable_.exchange(false)) joinHelperThread(thread_);
}

void BackgroundMarker::detach() {
  if (isJoinable_.exchange(false)) detachHelperThread(thread_);
}

}  // namespace tenure
