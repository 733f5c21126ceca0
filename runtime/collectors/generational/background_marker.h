// A thread that marks beside the program, on a processor that the program leaves free.
//
// It only saves the program the slices: a marking still begins and ends in pauses, and the pacer
// has the program mark too if this thread falls behind. The thread ends when it runs out of work,
// and a later pause may start another.
//
// The system may take it off its processor for many milliseconds, so only a full collection waits
// for it. It runs on through minor collections, which is safe because:
// - A promoted or new object is whole, and known to `find`, before any slot points to it.
// - No old object moves or is freed during a marking.
// - It checks that a value names an object. A young one may have died since it read the slot.
// write_barrier.h says why it loses nothing to the program's stores.

#ifndef TENURE_RUNTIME_COLLECTORS_GENERATIONAL_BACKGROUND_MARKER_H_
#define TENURE_RUNTIME_COLLECTORS_GENERATIONAL_BACKGROUND_MARKER_H_

#include <pthread.h>

#include <atomic>

#include "runtime/collectors/generational/marker.h"
#include "runtime/platform/publication.h"

namespace tenure {

// Its functions need the world's lock.
class BackgroundMarker {
 public:
  constexpr explicit BackgroundMarker(Marker &marker) : marker_(marker) {}

  // How long to wait for the thread to end its batch.
  enum class Patience { kNone, kBrief, kEndless };

  // If it converts to true, the marker is the holder's, and any thread waits between two batches.
  class Hold {
   public:
    Hold(BackgroundMarker &owner, Patience patience);
    Hold(const Hold &) = delete;
    ~Hold();

    explicit operator bool() const { return isHeld_; }

   private:
    friend class BackgroundMarker;
    void lock();

    BackgroundMarker &owner_;
    bool isLocked_ = false;
    bool isHeld_ = true;
  };

  // Says whether the thread goes on after the Hold, or is started.
  void setWanted(Hold &hold, bool isWanted);

  // Ends the thread, and waits for that.
  void stop();

  // For the end of the program, so that no sanitizer reports a leaked thread. It needs no lock.
  void detach();

  // Once it is false, the caller sees all that the thread has marked.
  bool isRunning() const { return Publication::load(isRunning_); }

  // What it has marked since the last call.
  size_t takeMarkedBytes() { return markedBytes_.exchange(0, std::memory_order_relaxed); }

 private:
  bool tryToLock();
  void start(Hold &hold);
  void run();
  bool markBatch();

  Marker &marker_;
  pthread_mutex_t batch_ = PTHREAD_MUTEX_INITIALIZER;
  // A Hold takes this first, so that the thread cannot start one batch after another meanwhile.
  pthread_mutex_t turnstile_ = PTHREAD_MUTEX_INITIALIZER;
  bool isWanted_ = false;
  pthread_t thread_ = {};
  int avoidedProcessor_ = -1;
  size_t stuckAt_ = SIZE_MAX;  // The count of batches when a brief wait last failed.
  std::atomic<size_t> batches_ = 0;
  std::atomic<bool> isJoinable_ = false;
  std::atomic<bool> isRunning_ = false;
  std::atomic<size_t> markedBytes_ = 0;
};

}  // namespace tenure

#endif  // TENURE_RUNTIME_COLLECTORS_GENERATIONAL_BACKGROUND_MARKER_H_
