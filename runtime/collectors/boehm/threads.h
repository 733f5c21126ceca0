// The threads that have run managed code on Boehm's collector, and their stacks.
//
// That collector stops a thread with a signal, at any instruction. It holds `tableMutex` from
// before that until afterwards, so what that lock guards is always whole.

#ifndef TENURE_RUNTIME_COLLECTORS_BOEHM_THREADS_H_
#define TENURE_RUNTIME_COLLECTORS_BOEHM_THREADS_H_

#include "runtime/base/address_map.h"
#include "runtime/base/vector.h"
#include "runtime/tenure.h"
#include "runtime/threads/world.h"

// The frames that it holds while it is suspended.
struct TenureStack {
  tenure::Range frames;
  const void *thread;  // That suspended it, and may have ended since. Otherwise null.
  // The word at `stampAt` is `stamp`, for as long as the program has not used that memory again.
  tenure::Word stampAt, stamp;
  void *fakeStack;
  size_t index;  // In `boehm::stacks`.
};

namespace tenure::boehm {

inline constexpr size_t kGranule = 16;
inline constexpr size_t kSizeClasses = 25;

struct Thread {
  // Unused cells, by their size in granules, and linked by their first words. These are roots.
  void *freeCells[kSizeClasses] = {};

  Range ownStack;  // Empty until it has joined.
  // Where the managed frames end, on the stack that it runs on. Zero: there have been none.
  Word top = 0;
  Word *knownFrames = nullptr;  // Its copy of tenure_known_frames.
  Vector<TenureGlobalRoot> threadLocalRoots;
  size_t threadLocalsSeen = 0;
  void *fakeStack = nullptr;  // AddressSanitizer's, for the stack that it runs on.
  bool mustUnregister = false;
  bool hasInterruptedRuntime = false;  // It is in the handler of a signal that could not wait.
};

[[gnu::tls_model("initial-exec")]] extern constinit thread_local Thread ownThread;

// These need `tableMutex`.
extern AddressMap threads;  // From a pthread_t to its Thread.
extern Vector<TenureStack *> stacks;
extern Vector<const TenureImage *> scannedImages;

inline Thread &threadAt(Word address) { return *reinterpret_cast<Thread *>(address); }

// Brings the calling thread's `fakeStack` up to date. It is safe in a signal handler.
void noteFakeStack();

// For a thread that has gone. It needs `tableMutex` too.
void forget(pthread_t id);

// Call it on the thread that has started the library.
void startThreads();

[[noreturn]] void reportUnknownStack();

}  // namespace tenure::boehm

#endif  // TENURE_RUNTIME_COLLECTORS_BOEHM_THREADS_H_
