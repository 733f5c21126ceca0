// What the shared parts of the runtime ask of threads. Boehm's collector stops them itself, in
// native and managed code alike, so there is no state to change between the two.

#include "runtime/threads/world.h"

#include <pthread.h>

#include "runtime/collectors/boehm/collection.h"
#include "runtime/collectors/boehm/library.h"
#include "runtime/collectors/boehm/stand_ins.h"
#include "runtime/collectors/boehm/threads.h"
#include "runtime/threads/forking.h"
#include "runtime/threads/safepoints/transitions.h"

[[gnu::tls_model("initial-exec")]] __thread TenureThread tenure_thread = {
    .exit_frame = TENURE_NO_MANAGED_FRAMES};

namespace tenure {
namespace {

// A collection does not take it.
constinit Mutex worldMutex;
[[gnu::tls_model("initial-exec")]] constinit thread_local Mutator ownMutator;

// Looked up beforehand, since that takes the loader's lock.
void (*prepareLibrary)(), (*resumeParentLibrary)(), (*resumeChildLibrary)();

void prepareFork() {
  worldMutex.lock();
  prepareLibrary();
  boehm::lockTables();
}

void resumeParent() {
  boehm::unlockTables();
  resumeParentLibrary();
  worldMutex.unlock();
}

void resumeChild() {
  Vector<Word> others;
  boehm::threads.forEach([&](Word id, Word /*thread*/) {
    if (id != pthread_self()) others.push(id);
  });
  for (Word id : others) boehm::forget(id);
  others.release();
  boehm::unlockTables();
  resumeChildLibrary();
  worldMutex.unlock();
}

}  // namespace

constinit Mutex tableMutex;

Mutator &currentMutator() { return ownMutator; }

WorldLock::WorldLock(const void *frame) : frame_(addressOf(frame)) {
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancelState_);
  worldMutex.lock();
}

WorldLock::~WorldLock() {
  worldMutex.unlock();
  pthread_setcancelstate(cancelState_, nullptr);
}

Word becomeManaged() { return TENURE_NO_MANAGED_FRAMES; }
void becomeNative(Word /*exitFrame*/) {}

void abandonFramesBelow(Word target) { ownMutator.abandonCallsBelow(target); }

// The library starts before the first image does, and each asks.
void watchForForks() {
  if (prepareLibrary) return;
  prepareLibrary = TENURE_BOEHMS_OWN(GC_atfork_prepare);
  resumeParentLibrary = TENURE_BOEHMS_OWN(GC_atfork_parent);
  resumeChildLibrary = TENURE_BOEHMS_OWN(GC_atfork_child);
  if (pthread_atfork(prepareFork, resumeParent, resumeChild) != 0) {
    fatal("out of memory for a fork handler");
  }
}

}  // namespace tenure

void tenure_enter(TenureEntry * /*entry*/, uintptr_t frame) {
  if (frame > tenure_known_frames) tenure_join(frame);
}

void tenure_leave() {}
