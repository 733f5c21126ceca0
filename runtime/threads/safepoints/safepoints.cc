#include "runtime/threads/safepoints/safepoints.h"

#include <pthread.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>

#include "runtime/base/assertions.h"
#include "runtime/base/fatal.h"
#include "runtime/base/no_cancellation.h"
#include "runtime/object/globals.h"
#include "runtime/platform/process.h"
#include "runtime/platform/processor.h"
#include "runtime/platform/publication.h"
#include "runtime/threads/safepoints/handshake.h"
#include "runtime/threads/safepoints/stacks.h"

// Before glibc 2.34 this is in libpthread, which a program with one thread should not need.
#pragma weak pthread_mutex_trylock

namespace tenure {
namespace {

constexpr size_t kStoreLogLength = 128;

pthread_mutex_t worldMutex = PTHREAD_MUTEX_INITIALIZER;
constinit Vector<Mutator *> allMutators;
constinit Vector<TenureGlobalRoot> allThreadLocals;
constinit std::atomic<size_t> epoch;
size_t unusedByExitedThreads = 0;
bool isWorldStopped = false;
std::atomic<bool> hasProcessorsForAll;  // If not, a thread that spins keeps another from running.

void countProcessors() {
  hasProcessorsForAll = allMutators.size() > 1 && allMutators.size() <= availableProcessors();
}

// Only a thread itself can find its copies.
void addThreadLocalRoots() {
  if (!currentMutator.thread || currentMutator.epochSeen == threadLocalEpoch()) return;
  while (currentMutator.threadLocalRoots.size() < allThreadLocals.size()) {
    TenureGlobalRoot root = allThreadLocals[currentMutator.threadLocalRoots.size()];
    root.address = ownCopyOf(root);
    currentMutator.threadLocalRoots.push(root);
  }
  currentMutator.epochSeen = threadLocalEpoch();
  std::atomic_ref(tenure_thread.stop_requested).store(0, std::memory_order_relaxed);
}

// Sleeping and waking take longer than most waits for the lock, those for a minor collection too.
template <typename Condition>
bool spinUntil(Condition &&condition) {
  constexpr uint64_t kMaxCycles = 200'000;
  if (condition()) return true;
  if (!hasProcessorsForAll.load(std::memory_order_relaxed)) return false;
  for (uint64_t start = cycleCount(); cycleCount() - start < kMaxCycles;) {
    for (int pause = 0; pause < 4; ++pause) pauseInSpin();
    if (condition()) return true;
  }
  return false;
}

// Whether a thread that has been asked to stop comes for the lock, which the caller holds.
bool comesForLock(Mutator &mutator) {
  spinUntil([&] { return Handshake::exitFrameOf(*mutator.thread) != 0; });
  return Handshake::waitsForLock(mutator);
}

// A signal handler may start or end at any time, so this reads again if one has.
[[gnu::no_sanitize_address]] StackTop topOf(Mutator &mutator) {
  for (;;) {
    unsigned changes = mutator.interruptionChanges;
    Interruption *handler = mutator.interruption;
    Word frame = handler ? Publication::load(handler->outermost.exitFrame)
                         : Handshake::exitFrameOf(*mutator.thread);
    if (frame == 0) return {};
    StackTop top = {frame,
                    Publication::load(handler ? handler->outermost.entry : mutator.thread->entry)};
    if (changes == mutator.interruptionChanges) return top;
  }
}

void nap(unsigned attempt) { attempt < 1000 ? sched_yield() : usleep(100); }

StackTop waitUntilStopped(Mutator &mutator) {
  for (unsigned attempt = 0;; ++attempt) {
    if (StackTop top = topOf(mutator); top.exitFrame != 0) return top;
    nap(attempt);
  }
}

// Only a handler that has interrupted native code finds the heap in order.
Word exitFrameUnder(const Interruption &handler) {
  if (handler.outermost.exitFrame != 0 && !CriticalSection::isActive())
    return handler.outermost.exitFrame;
  fatal(
      "a signal handler has called the runtime; set a flag in the handler, and act on it outside");
}

void takeWorldMutex() {
  if (&pthread_mutex_trylock == nullptr ||
      !spinUntil([] { return pthread_mutex_trylock(&worldMutex) == 0; })) {
    pthread_mutex_lock(&worldMutex);
  }
}

// A thread that has yet to see some thread-locals keeps its request, and so comes for the lock. The
// caller gets none of its own, since a fork handler may enter managed code while the world is
// stopped.
void requestStop(bool isForOthers) {
  for (Mutator *mutator : allMutators) {
    bool requested =
        (isForOthers && mutator != &currentMutator) || mutator->epochSeen != threadLocalEpoch();
    Handshake::setRequest(*mutator->thread, requested);
  }
}

}  // namespace

// The exit frame is set first, so that the stack can be walked if it overflows here.
Word Safepoints::lockWorld(const void *frame, int &cancelStateBefore) const {
  std::atomic_ref exitFrame(tenure_thread.exit_frame);
  Word before = exitFrame.load(std::memory_order_relaxed);
  Word top = before ? before : addressOf(frame);
  Handshake::leave(tenure_thread, top);
  if (Interruption *handler = currentMutator.interruption.load(std::memory_order_relaxed))
    top = exitFrameUnder(*handler);
  if (currentMutator.holdsLock) {
    fatal(
        "the runtime is called in the middle of a collection or a fork; a trace function, a "
        "collector's function and a fork handler from before the runtime started can neither "
        "allocate nor collect");
  }
  CriticalSection::enter();
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancelStateBefore);
  Handshake::announceWait(currentMutator);
  if (!currentMutator.isInVfork) takeWorldMutex();
  currentMutator.holdsLock = true;
  currentMutator.waitsForLock.store(false, std::memory_order_relaxed);
  exitFrame.store(before, std::memory_order_relaxed);
  takeWorkAtPoll();
  addThreadLocalRoots();
  return top;
}

void Safepoints::unlockWorld() const {
  TENURE_ASSERT(currentMutator.holdsLock && !isWorldStopped);
  currentMutator.holdsLock = false;
  if (!currentMutator.isInVfork) pthread_mutex_unlock(&worldMutex);
  CriticalSection::leave();
}

StoppedWorld::StoppedWorld(const WorldLock &lock) {
  TENURE_ASSERT(currentMutator.holdsLock && !isWorldStopped);
  auto isOther = [](Mutator *mutator) { return mutator->thread != &tenure_thread; };
  requestStop(true);
  Handshake::publishRequests(
      allMutators, [&](Mutator *mutator) { return !isOther(mutator) || comesForLock(*mutator); });
  for (Mutator *mutator : allMutators) {
    bool isOwnFrame = !isOther(mutator) && !mutator->interruption;
    mutator->stopped =
        isOwnFrame ? StackTop{lock.frame(), tenure_thread.entry} : waitUntilStopped(*mutator);
    mutator->isStopped.store(true, std::memory_order_relaxed);
  }
  tableMutex.lock();
  isWorldStopped = true;
}

StoppedWorld::~StoppedWorld() {
  isWorldStopped = false;
  tableMutex.unlock();
  for (Mutator *mutator : allMutators) Publication::store(mutator->isStopped, false);
  requestStop(false);
}

// This thread stays in managed code throughout, so no other walks its stack.
Glance glanceAtWorld(void (*look)(void *), void *context) {
  constexpr unsigned kMaxNaps = 20'000;  // About two seconds.
  if (currentMutator.holdsLock || currentMutator.isInVfork || isInSignalHandler())
    return Glance::kBusy;
  ScopedCriticalSection section;
  NoCancellation noCancellation;
  if (&pthread_mutex_trylock == nullptr) pthread_mutex_lock(&worldMutex);
  while (&pthread_mutex_trylock != nullptr && pthread_mutex_trylock(&worldMutex) != 0) {
    if (Publication::load(tenure_thread.stop_requested)) return Glance::kBusy;
    sched_yield();
  }
  currentMutator.holdsLock = true;
  requestStop(true);
  Handshake::publishRequests(allMutators, [](Mutator *each) { return each == &currentMutator; });
  unsigned naps = 0;
  for (Mutator *mutator : allMutators) {
    if (mutator == &currentMutator) continue;
    while ((mutator->stopped = topOf(*mutator)).exitFrame == 0 && ++naps < kMaxNaps) nap(naps);
    mutator->isStopped.store(true, std::memory_order_relaxed);
  }
  isWorldStopped = true;
  if (naps < kMaxNaps) look(context);
  isWorldStopped = false;
  for (Mutator *mutator : allMutators) Publication::store(mutator->isStopped, false);
  requestStop(false);
  currentMutator.holdsLock = false;
  pthread_mutex_unlock(&worldMutex);
  return naps < kMaxNaps ? Glance::kTaken : Glance::kStuck;
}

void endAllocationBuffers() { unusedByExitedThreads = retireAllocationBuffers(); }

bool hasStoppedWorld() { return currentMutator.holdsLock && isWorldStopped; }

// A thread that is in managed code could call into the image without entering it. After a stop,
// each takes the lock before it goes on.
void Safepoints::announceImage(const WorldLock &lock, const TenureImage &image) const {
  size_t known = allThreadLocals.size();
  for (const TenureGlobalRoot &root : globalRoots(image)) {
    if (root.is_thread_local) allThreadLocals.push(root);
  }
  epoch.store(1 + allThreadLocals.size(), std::memory_order_relaxed);
  if (allThreadLocals.size() != known) {
    StoppedWorld world(lock);
  }
}

// A collection holds the lock.
void Safepoints::withdrawImage(const WorldLock & /*lock*/, const TenureImage & /*image*/) const {}

size_t threadLocalEpoch() { return epoch.load(std::memory_order_relaxed); }

const Vector<Mutator *> &mutators() {
  TENURE_ASSERT(currentMutator.holdsLock);
  return allMutators;
}

void addCurrentMutator() {
  TENURE_ASSERT(currentMutator.holdsLock && !currentMutator.thread);
  currentMutator.thread = &tenure_thread;
  currentMutator.id = pthread_self();
  currentMutator.knownRoots = tenure_known_roots;
  currentMutator.storeLog.reserve(kStoreLogLength);
  allMutators.push(&currentMutator);
  countProcessors();
  addThreadLocalRoots();
}

void removeMutator(Mutator &mutator) {
  TENURE_ASSERT(currentMutator.holdsLock);
  unusedByExitedThreads += retireBuffer(*mutator.thread);
  allMutators.removeUnordered(std::ranges::find(allMutators, &mutator));
  countProcessors();
  abandonOwnStack(mutator);
  mutator.threadLocalRoots.release();
  mutator.held.release();
  collectorHooks.emptyStoreLog(mutator.storeLog);
  mutator.storeLog.release();
  mutator.thread = nullptr;
  mutator.epochSeen = 0;
  // The process's last thread runs the exit handlers, and that must be one of the program's.
  if (allMutators.empty() && !isWorldStopped) collectorHooks.endBackgroundWork();
}

size_t retireBuffer(TenureThread &thread) {
  TENURE_ASSERT(&thread == &tenure_thread || hasStoppedWorld());
  TENURE_ASSERT(thread.cursor <= thread.limit);
  size_t unused = thread.limit - thread.cursor;
  thread.cursor = thread.limit = 0;
  return unused;
}

size_t retireAllocationBuffers() {
  TENURE_ASSERT(hasStoppedWorld());
  size_t unused = std::exchange(unusedByExitedThreads, 0);
  for (Mutator *mutator : allMutators) unused += retireBuffer(*mutator->thread);
  return unused;
}

}  // namespace tenure

using namespace tenure;

// The lock outlasts this, and the critical section does not: the child must not put off signals.
void tenure_begin_vfork() {
  if (currentMutator.interruption) return;  // No collection reads what a signal handler changes.
  WorldLock lock(__builtin_frame_address(0));
  currentMutator.isInVfork = true;
}

void tenure_end_vfork(int result) {
  if (result != 0 && std::exchange(currentMutator.isInVfork, false))
    pthread_mutex_unlock(&worldMutex);
}
