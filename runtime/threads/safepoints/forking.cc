// The world is stopped across a fork, so the child sees no store without its barrier, and no lock
// that is held by a thread which it does not have.

#include "runtime/threads/safepoints/safepoints.h"

#include <pthread.h>

#include <memory>

namespace tenure {
namespace {

struct NoBackgroundWork {
  NoBackgroundWork() { collectorHooks.endBackgroundWork(); }
};

struct Stillness {
  WorldLock lock{__builtin_frame_address(0)};
  NoBackgroundWork noBackgroundWork;
  StoppedWorld world{lock};
  MutexLock pins{pinMutex};
  MutexLock blocks{blockMutex};
};

// Guarded by the lock that it holds.
Stillness *stillness;

// A signal handler cannot stop the world. Its child may only run another program, or end.
void prepare() {
  if (!isInSignalHandler()) stillness = std::construct_at(allocateZeroed<Stillness>());
}

void resume() {
  if (isInSignalHandler()) return;
  KeepErrno keepErrno;
  Stillness *own = stillness;
  std::destroy_at(own);
  free(own);
}

void resumeAlone() {
  if (isInSignalHandler()) return;
  for (size_t index = mutators().size(); index-- != 0;) {
    if (mutators()[index] != &currentMutator) removeMutator(*mutators()[index]);
  }
  resume();
}

}  // namespace

void Safepoints::watchForForks() const {
  if (pthread_atfork(prepare, resume, resumeAlone) != 0) fatal("out of memory for a fork handler");
}

}  // namespace tenure
