#include "runtime/threads/world.h"

#include <linux/membarrier.h>
#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>

#include "runtime/roots/images.h"
#include "runtime/threads/stacks.h"

// Before glibc 2.34 this is in libpthread, which a program with one thread should not need.
#pragma weak pthread_mutex_trylock

[[gnu::tls_model("initial-exec")]] __thread TenureThread tenure_thread = {
    .exit_frame = TENURE_NO_MANAGED_FRAMES};

namespace tenure {
namespace {

pthread_mutex_t worldMutex = PTHREAD_MUTEX_INITIALIZER;
constinit Vector<Mutator *> allMutators;
constinit Vector<TenureGlobalRoot> allThreadLocals;
constinit std::atomic<size_t> epoch;
size_t unusedByExitedThreads = 0;
std::atomic<bool> hasProcessorsForAll;  // If not, a thread that spins keeps another from running.
[[gnu::tls_model("initial-exec")]] constinit thread_local Mutator ownMutator;

void countProcessors() {
  cpu_set_t allowed;
  hasProcessorsForAll = allMutators.size() > 1 &&
                        sched_getaffinity(0, sizeof allowed, &allowed) == 0 &&
                        allMutators.size() <= static_cast<size_t>(CPU_COUNT(&allowed));
}

// Only a thread itself can find its copies.
void addThreadLocalRoots() {
  if (!ownMutator.thread || ownMutator.epochSeen == threadLocalEpoch()) return;
  while (ownMutator.threadLocalRoots.size() < allThreadLocals.size()) {
    TenureGlobalRoot root = allThreadLocals[ownMutator.threadLocalRoots.size()];
    root.address = ownCopyOf(root);
    ownMutator.threadLocalRoots.push(root);
  }
  ownMutator.epochSeen = threadLocalEpoch();
  std::atomic_ref(tenure_thread.stop_requested).store(0, std::memory_order_relaxed);
}

// Runs a memory fence on every thread of the process.
void fenceAllThreads() {
  auto membarrier = [](int command) { return syscall(SYS_membarrier, command, 0) == 0; };
  if (membarrier(MEMBARRIER_CMD_PRIVATE_EXPEDITED)) return;
  if (membarrier(MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED) &&
      membarrier(MEMBARRIER_CMD_PRIVATE_EXPEDITED)) {
    return;
  }
  // Where a sandbox hides that call: write-protecting a dirty page interrupts the same processors.
  static char *page = nullptr;
  if (!page) page = reserveArray<char>(kPageSize);
  mprotect(page, kPageSize, PROT_READ | PROT_WRITE);
  std::atomic_ref(*page).fetch_add(1);
  mprotect(page, kPageSize, PROT_NONE);
}

// Sleeping and waking take longer than most waits for the lock, those for a minor collection too.
template <typename Condition>
bool spinUntil(Condition &&condition) {
  constexpr uint64_t kMaxCycles = 200'000;
  if (condition()) return true;
  if (!hasProcessorsForAll.load(std::memory_order_relaxed)) return false;
  for (uint64_t start = __builtin_ia32_rdtsc(); __builtin_ia32_rdtsc() - start < kMaxCycles;) {
    for (int pause = 0; pause < 4; ++pause) __builtin_ia32_pause();
    if (condition()) return true;
  }
  return false;
}

// Whether a thread that has been asked to stop comes for the lock, which the caller holds.
bool comesForLock(Mutator &mutator) {
  spinUntil([&] {
    return std::atomic_ref(mutator.thread->exit_frame).load(std::memory_order_acquire) != 0;
  });
  return mutator.waitsForLock.load(std::memory_order_acquire);
}

Word waitUntilStopped(TenureThread &thread) {
  for (unsigned attempt = 0;; ++attempt) {
    if (Word frame = std::atomic_ref(thread.exit_frame).load(std::memory_order_acquire)) {
      return frame;
    }
    attempt < 1000 ? sched_yield() : usleep(100);
  }
}

// A thread that has yet to see some thread-locals keeps its request, and so comes for the lock. The
// caller gets none of its own, since a fork handler may enter managed code while the world is
// stopped.
void requestStop(bool isForOthers) {
  for (Mutator *mutator : allMutators) {
    bool requested =
        (isForOthers && mutator != &ownMutator) || mutator->epochSeen != threadLocalEpoch();
    std::atomic_ref(mutator->thread->stop_requested).store(requested, std::memory_order_release);
  }
}

}  // namespace

constinit Mutex tableMutex;

Mutator &currentMutator() { return ownMutator; }

WorldLock::WorldLock(const void *frame) {
  std::atomic_ref exitFrame(tenure_thread.exit_frame);
  Word before = exitFrame.load(std::memory_order_relaxed);
  frame_ = before ? before : addressOf(frame);
  exitFrame.store(frame_, std::memory_order_release);
  ownMutator.waitsForLock.store(true, std::memory_order_release);
  if (&pthread_mutex_trylock == nullptr ||
      !spinUntil([] { return pthread_mutex_trylock(&worldMutex) == 0; })) {
    pthread_mutex_lock(&worldMutex);
  }
  ownMutator.waitsForLock.store(false, std::memory_order_relaxed);
  exitFrame.store(before, std::memory_order_relaxed);
  addThreadLocalRoots();
}

WorldLock::~WorldLock() { pthread_mutex_unlock(&worldMutex); }

StoppedWorld::StoppedWorld(const WorldLock &lock) {
  auto isOther = [](Mutator *mutator) { return mutator->thread != &tenure_thread; };
  requestStop(true);
  auto mayRunOn = [&](Mutator *mutator) { return isOther(mutator) && !comesForLock(*mutator); };
  if (std::ranges::any_of(allMutators, mayRunOn)) fenceAllThreads();
  for (Mutator *mutator : allMutators) {
    mutator->stoppedFrame = isOther(mutator) ? waitUntilStopped(*mutator->thread) : lock.frame();
  }
  tableMutex.lock();
}

StoppedWorld::~StoppedWorld() {
  tableMutex.unlock();
  requestStop(false);
}

// A thread that is in managed code could call into the image without entering it. After a stop,
// each takes the lock before it goes on.
void announceImage(const WorldLock &lock, const TenureImage &image) {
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
void withdrawImage(const WorldLock & /*lock*/, const TenureImage & /*image*/) {}

size_t threadLocalEpoch() { return epoch.load(std::memory_order_relaxed); }

const Vector<Mutator *> &mutators() { return allMutators; }

void addCurrentMutator() {
  ownMutator.thread = &tenure_thread;
  allMutators.push(&ownMutator);
  countProcessors();
  addThreadLocalRoots();
}

void removeMutator(Mutator &mutator) {
  unusedByExitedThreads += retireBuffer(*mutator.thread);
  allMutators.removeUnordered(std::ranges::find(allMutators, &mutator));
  countProcessors();
  abandonStacksOf(*mutator.thread);
  mutator.threadLocalRoots.release();
  mutator.held.release();
  mutator.thread = nullptr;
  mutator.epochSeen = 0;
}

size_t retireBuffer(TenureThread &thread) {
  size_t unused = thread.limit - thread.cursor;
  thread.cursor = thread.limit = 0;
  return unused;
}

size_t retireAllocationBuffers() {
  size_t unused = std::exchange(unusedByExitedThreads, 0);
  for (Mutator *mutator : allMutators) unused += retireBuffer(*mutator->thread);
  return unused;
}

}  // namespace tenure
