#include "runtime/collectors/boehm/stop_signals.h"

#include <pthread.h>

#include "runtime/collectors/boehm/collection.h"
#include "runtime/collectors/boehm/library.h"
#include "runtime/collectors/boehm/stand_ins.h"
#include "runtime/collectors/boehm/threads.h"

namespace tenure::boehm {
namespace {

// A collection does not take it.
constinit Mutex worldMutex;

// Looked up beforehand, since that takes the loader's lock.
void (*prepareLibrary)(), (*resumeParentLibrary)(), (*resumeChildLibrary)();

void prepareFork() {
  worldMutex.lock();
  prepareLibrary();
  lockTables();
}

void resumeParent() {
  unlockTables();
  resumeParentLibrary();
  worldMutex.unlock();
}

void resumeChild() {
  Vector<Word> others;
  threads.forEach([&](Word id, Word /*thread*/) {
    if (id != pthread_self()) others.push(id);
  });
  for (Word id : others) forget(id);
  others.release();
  unlockTables();
  resumeChildLibrary();
  worldMutex.unlock();
}

}  // namespace

Word StopSignals::lockWorld(const void *frame, int &cancelStateBefore) const {
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancelStateBefore);
  worldMutex.lock();
  currentMutator.holdsLock = true;
  return addressOf(frame);
}

void StopSignals::unlockWorld() const {
  currentMutator.holdsLock = false;
  worldMutex.unlock();
}

void StopSignals::enter(TenureEntry * /*entry*/, Word frame) const {
  if (frame > tenure_known_frames) tenure_join(frame);
}

void StopSignals::leave() const {}
Word StopSignals::becomeManaged() const { return TENURE_NO_MANAGED_FRAMES; }
void StopSignals::becomeNative(Word /*exitFrame*/) const {}

void StopSignals::abandonFramesBelow(Word target) const {
  currentMutator.abandonCallsBelow(target);
}

// The library starts before the first image does, and each asks.
void StopSignals::watchForForks() const {
  if (prepareLibrary) return;
  prepareLibrary = TENURE_BOEHMS_OWN(GC_atfork_prepare);
  resumeParentLibrary = TENURE_BOEHMS_OWN(GC_atfork_parent);
  resumeChildLibrary = TENURE_BOEHMS_OWN(GC_atfork_child);
  if (pthread_atfork(prepareFork, resumeParent, resumeChild) != 0) {
    fatal("out of memory for a fork handler");
  }
}

}  // namespace tenure::boehm
